#include <portolan/bench/model/wording.hpp>

#include <portolan/bench/results/option.hpp>
#include <portolan/bench/results/units.hpp>
#include <portolan/bench/results/words.hpp>

namespace portolan::bench::model {
namespace {

std::int64_t in_range(std::int64_t size, const char* option) {
  if (size < 1 || size > std::int64_t{1} << 50) {
    throw InputError{"{} is {}, not a size from 1 to 1024T", option, size};
  }
  return size;
}

}  // namespace

std::vector<std::int64_t> read_sizes(const std::vector<std::string>& list, const char* option) {
  std::vector<std::int64_t> sizes;
  for (const std::string& text : list) {
    for (const std::int64_t size : parse_option(parse_size_range, text, option))
      sizes.push_back(in_range(size, option));
  }
  return sizes;
}

std::int64_t read_size(const std::string& text, const char* option) {
  return in_range(parse_option(parse_size, text, option), option);
}

std::array<double, 3> read_cells(const std::string& text, const char* option) {
  const auto cells = parse_option(parse_extents, text, option);
  if (cells.size() != 3) {
    throw InputError{"{} is '{}', not three extents such as 64x64x64", option, text};
  }
  return {static_cast<double>(cells[0]), static_cast<double>(cells[1]),
          static_cast<double>(cells[2])};
}

double read_nanoseconds(double value, const char* option) {
  if (value >= 0 && value <= 1e15) return value * 1e-9;
  throw InputError{"{} is {}, not a time from 0 to 1e15 ns", option, value};
}

std::string origin(const FitQuality& quality) {
  if (quality.results == 0) return "as given";
  return fmt::format("fitted to {} with a median error of {:.1f}%",
                     counted(static_cast<std::int64_t>(quality.results), "result"),
                     100 * quality.median_error);
}

std::string excess(double value, double reference) {
  return fmt::format("{:+.1f}%", 100 * (value / reference - 1));
}

}  // namespace portolan::bench::model
