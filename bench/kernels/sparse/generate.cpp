#include <portolan/bench/kernels/sparse/generate.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace portolan::bench::sparse {
namespace {

std::int64_t cube_side(std::int64_t cells) {
  return static_cast<std::int64_t>(std::cbrt(static_cast<double>(cells) + 0.5));
}

void add_stencil_row(Matrix& matrix, Family family, std::int64_t side, std::int64_t row) {
  const bool corners = family == Family::twenty_seven_point;
  const std::array at{row / side / side, row / side % side, row % side};
  const auto first = [&](int d) { return at.at(d) > 0 ? -1 : 0; };
  const auto last = [&](int d) { return at.at(d) + 1 < side ? 1 : 0; };
  for (int i = first(0); i <= last(0); ++i) {
    for (int j = first(1); j <= last(1); ++j) {
      for (int k = first(2); k <= last(2); ++k) {
        const int distance = i * i + j * j + k * k;
        if (distance > 1 && !corners) continue;
        matrix.indices.push_back(static_cast<int>(row + (i * side + j) * side + k));
        matrix.values.push_back(distance > 0 ? -1 : corners ? 26 : 6);
      }
    }
  }
}

/// Lengths are the distribution's quantiles in a scattered order, so that their sum is known.
std::int64_t power_law_length(std::int64_t rows, std::int64_t row) {
  constexpr std::int64_t prime = 2654435761;  // beyond any count of rows, so this permutes them
  const double quantile = static_cast<double>(row * prime % rows + 1) / static_cast<double>(rows);
  return std::min(rows, static_cast<std::int64_t>(4 / std::cbrt(quantile * quantile)));
}

/// One random column from each of as many equal bands as the row has entries.
void add_power_law_row(Matrix& matrix, std::int64_t rows, std::int64_t row) {
  const std::uint32_t seed = static_cast<std::uint32_t>(row + 1) * 0x9E3779B1U;
  std::minstd_rand random{seed};
  const std::int64_t length = power_law_length(rows, row);
  for (std::int64_t k = 0; k < length; ++k) {
    const std::int64_t band = rows * k / length;
    const auto width = static_cast<std::uint32_t>(rows * (k + 1) / length - band);
    const auto draw = static_cast<std::uint32_t>(random());
    matrix.indices.push_back(static_cast<int>(band + draw % width));
    matrix.values.push_back(1 + (draw >> 28U));
  }
}

}  // namespace

std::optional<Family> family_named(std::string_view name) {
  if (name == "7-point") return Family::seven_point;
  if (name == "27-point") return Family::twenty_seven_point;
  if (name == "power-law") return Family::power_law;
  return std::nullopt;
}

Shape shape_of(Family family, std::int64_t rows) {
  if (family == Family::power_law) return {rows, rows, 12 * rows};
  const std::int64_t cells = cube_side(rows) * cube_side(rows) * cube_side(rows);
  return {cells, cells, (family == Family::seven_point ? 7 : 27) * cells};
}

Matrix generate(Family family, std::int64_t rows, Part part) {
  const Shape shape = shape_of(family, rows);
  const std::int64_t side = cube_side(rows);
  Matrix matrix{.columns = static_cast<int>(shape.columns)};
  matrix.indices.reserve(shape.entries / part.count);
  matrix.values.reserve(shape.entries / part.count);
  for (std::int64_t row = part.begin(shape.rows); row < part.end(shape.rows); ++row) {
    if (family == Family::power_law) {
      add_power_law_row(matrix, shape.rows, row);
    } else {
      add_stencil_row(matrix, family, side, row);
    }
    matrix.starts.push_back(static_cast<int>(matrix.indices.size()));
  }
  return matrix;
}

}  // namespace portolan::bench::sparse
