#include <portolan/bench/model/fit.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include <portolan/bench/results/statistics.hpp>

namespace portolan::bench::model {
namespace {

using Vector = std::vector<double>;
using Residuals = std::function<Vector(const Vector&)>;

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Solves a x = b for a positive definite a.
Vector solve(std::vector<Vector> a, Vector b) {
  for (std::size_t pivot = 0; pivot < b.size(); ++pivot) {
    for (std::size_t row = 0; row < b.size(); ++row) {
      const double factor = row == pivot ? 0 : a[row][pivot] / a[pivot][pivot];
      for (std::size_t k = 0; k < b.size(); ++k) a[row][k] -= factor * a[pivot][k];
      b[row] -= factor * b[pivot];
    }
  }
  for (std::size_t row = 0; row < b.size(); ++row) b[row] /= a[row][row];
  return b;
}

/// The residuals' derivatives, one vector for each unknown.
std::vector<Vector> slopes(const Residuals& residuals, const Vector& x, const Vector& at_x) {
  constexpr double nudge = 1e-4;
  std::vector<Vector> columns;
  for (std::size_t j = 0; j < x.size(); ++j) {
    Vector moved = x;
    moved[j] += nudge;
    Vector& column = columns.emplace_back(residuals(moved));
    for (std::size_t i = 0; i < column.size(); ++i) column[i] = (column[i] - at_x[i]) / nudge;
  }
  return columns;
}

/// Levenberg and Marquardt's descent from `x`. Returns the sum of squares that it reached.
double descend(const Residuals& residuals, Vector& x) {
  Vector at_x = residuals(x);
  double damping = 0.1;
  for (int step = 0; step < 60; ++step) {
    const std::vector<Vector> columns = slopes(residuals, x, at_x);
    const double before = dot(at_x, at_x);
    while (damping < 1e6 && dot(at_x, at_x) >= before) {
      std::vector<Vector> normal(x.size());
      Vector downhill;
      for (std::size_t j = 0; j < x.size(); ++j) {
        for (const Vector& column : columns) normal[j].push_back(dot(columns[j], column));
        normal[j][j] += damping;
        downhill.push_back(-dot(columns[j], at_x));
      }
      Vector tried = solve(normal, downhill);
      for (std::size_t j = 0; j < x.size(); ++j) tried[j] = x[j] + std::clamp(tried[j], -1.0, 1.0);
      if (Vector there = residuals(tried); dot(there, there) < before) {
        x = std::move(tried);
        at_x = std::move(there);
      }
      damping *= 4;
    }
    damping /= 16;
    if (dot(at_x, at_x) > (1 - 1e-4) * before) break;
  }
  return dot(at_x, at_x);
}

}  // namespace

double fit(const std::vector<double*>& unknowns, std::span<const double> measured,
           const std::function<double(std::size_t)>& predict, std::span<const double> weights) {
  Vector guess;
  for (const double* unknown : unknowns) guess.push_back(*unknown);
  // The unknowns are logarithms of factors on the guesses, so costs stay positive.
  const Residuals residuals = [&](const Vector& x) {
    constexpr double outlier = 0.2;
    constexpr double pull_to_guess = 0.003;
    for (std::size_t j = 0; j < x.size(); ++j) *unknowns[j] = guess[j] * std::exp(x[j]);
    Vector all;
    for (std::size_t i = 0; i < measured.size(); ++i) {
      const double error = std::log(predict(i) / measured[i]);
      all.push_back((weights.empty() ? 1 : weights[i]) * error /
                    std::sqrt(std::hypot(1, error / outlier)));
    }
    for (const double each : x) all.push_back(pull_to_guess * each);
    return all;
  };

  // A time that is the larger of two terms has local minima, so start from several places.
  Vector best(guess.size());
  double least = descend(residuals, best);
  std::minstd_rand random;
  for (int start = 0; start < 3; ++start) {
    Vector x = best;
    for (double& each : x) each += static_cast<double>(random() % 5) - 2;
    if (const double reached = descend(residuals, x); reached < 0.98 * least) {
      least = reached;
      best = x;
    }
  }
  residuals(best);
  Vector errors;
  for (std::size_t i = 0; i < measured.size(); ++i) {
    errors.push_back(std::abs(predict(i) / measured[i] - 1));
  }
  return median(errors);
}

}  // namespace portolan::bench::model
