#pragma once
// The measurements that models are fitted to, and held against.

#include <string>
#include <string_view>
#include <vector>

#include <portolan/bench/results/error.hpp>
#include <portolan/bench/results/result.hpp>

namespace portolan::bench::model {

/// A result that passed. It points into its file.
struct Observation {
  const Result* result;
  const Machine* machine;
  double seconds;

  /// A parameter or a detail. Throws InputError if the result has none of that name and type.
  template <class T>
  [[nodiscard]] T get(std::string_view name) const {
    if (auto param = field<T>(result->params, name)) return *param;
    if (auto detail = field<T>(result->details, name)) return *detail;
    throw InputError{"{} has no usable '{}'", label(result->benchmark, result->params), name};
  }
  /// The same for a whole number, which must be from `least` to `most`.
  [[nodiscard]] std::int64_t count(std::string_view name, std::int64_t least = 1,
                                   std::int64_t most = std::int64_t{1} << 50) const;
  /// The node of each of its ranks, numbered from 0.
  [[nodiscard]] std::vector<int> nodes() const;
};

/// Result files or survey folders. Throws InputError for a broken file, or for files from different
/// kinds of device.
std::vector<ResultFile> load_evidence(const std::vector<std::string>& paths);

/// The results whose benchmark's name starts with `prefix`.
std::vector<Observation> observations(const std::vector<ResultFile>& files,
                                      std::string_view prefix);

/// How well a fit went.
struct FitQuality {
  std::size_t results = 0;
  double median_error = 0;
};

}  // namespace portolan::bench::model
