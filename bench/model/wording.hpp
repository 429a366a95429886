#pragma once
// What the three predict commands read and say alike.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <portolan/bench/model/evidence.hpp>

namespace portolan::bench::model {

/// Every size in a list of sizes and ranges. Throws InputError unless all are from 1 to 2^50.
std::vector<std::int64_t> read_sizes(const std::vector<std::string>& list, const char* option);
std::int64_t read_size(const std::string& text, const char* option);
std::array<double, 3> read_cells(const std::string& text, const char* option);

/// `value` if there is one. Throws InputError, saying how to give it, if not.
template <class T>
T required(const std::optional<T>& value, const char* option) {
  if (!value) throw InputError{"give {}, or a result file that has it; see --help", option};
  return *value;
}

/// An option's nanoseconds as seconds. Throws InputError unless they are from 0 to 1e15.
double read_nanoseconds(double value, const char* option);

/// "fitted to 8 results with a median error of 3.1%", or "as given"
std::string origin(const FitQuality& quality);

/// How far `value` is above `reference`: "+3.1%".
std::string excess(double value, double reference);

}  // namespace portolan::bench::model
