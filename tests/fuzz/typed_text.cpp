// What users type on the command line.

#include <algorithm>
#include <cmath>
#include <regex>
#include <set>

#include <fmt/format.h>

#include <portolan/bench/harness/plan.hpp>
#include <portolan/bench/results/error.hpp>
#include <portolan/bench/results/units.hpp>
#include <portolan/tests/fuzz/target.hpp>

namespace portolan::fuzz {
namespace {

using namespace bench;

/// The size that a short text stands for, by whole-number arithmetic.
std::optional<std::int64_t> plain_size(const std::string& text) {
  static const std::regex form{R"((?=\.?\d)(\d*)(?:\.(\d*))?(?:([KMGT])(?:I?B)?|B)?)",
                               std::regex::icase};
  std::smatch parts;
  if (!std::regex_match(text, parts, form)) return std::nullopt;
  __extension__ __int128 value = std::stoll(parts.str(1) + parts.str(2));
  if (parts[3].matched) value <<= 10 * (std::string{"KkMmGgTt"}.find(parts.str(3)) / 2 + 1);
  const auto scale = std::llround(std::pow(10, parts.length(2)));
  if (value % scale != 0 || value / scale > INT64_MAX) return std::nullopt;
  return static_cast<std::int64_t>(value / scale);
}

bool check_sizes(std::string_view text) {
  const auto size = unless_refused<InputError>([&] { return parse_size(text); });
  if (text.size() <= 12) require(size == plain_size(std::string{text}), "a size is exact");

  const auto range = unless_refused<InputError>([&] { return parse_size_range(text); });
  require(!size || range == std::vector{*size}, "a size is a range of one");
  if (range) {
    const auto ends = split(text, ':');
    require(range->front() == parse_size(ends.front()), "a range starts where it says");
    require(range->back() <= parse_size(ends.back()), "a range stays within its end");
    require(range->back() >= parse_size(ends.back()) / 2, "a range goes as far as it can");
    for (std::size_t i = 0; i < range->size(); ++i) {
      const std::int64_t each = range->at(i);
      require(parse_size(exact_size(each)) == each, "a size reads back");
      require(i == 0 || each == std::max<std::int64_t>(2 * range->at(i - 1), 1), "a range doubles");
    }
  }

  const auto extents = unless_refused<InputError>([&] { return parse_extents(text); });
  if (extents) {
    require(extents->size() <= 3 && std::ranges::min(*extents) > 0, "extents are positive and few");
    require(parse_extents(fmt::format("{}", fmt::join(*extents, "x"))) == *extents,
            "extents read back");
  }
  return range || extents;
}

const Registry& every_kind_of_axis() {
  static const Registry registry = [] {
    using enum Axis::Kind;
    Registry made;
    made.add({.name = "memory/triad",
              .axes = {{.name = "bytes", .values = "8:32", .min = 1},
                       {.name = "steps", .values = "1", .max = 1000},
                       {.name = "type", .kind = choice, .choices = {"double", "float"}}}});
    made.add({.name = "halo/exchange",
              .axes = {{.name = "cells", .kind = extents, .values = "4x4", .max = 1 << 20},
                       {.name = "wrap", .kind = flag},
                       {.name = "file", .kind = text, .values = "a.mtx"}}});
    return made;
  }();
  return registry;
}

void check_value(const Axis& axis, const Value& value) {
  require(axis.parse(to_string(value)) == std::vector{value}, "a point's label reads back");
  if (axis.kind == Axis::Kind::count) {
    const auto count = std::get<std::int64_t>(value);
    require(count >= axis.min && count <= axis.max, "a count is within its limits");
  } else if (axis.kind == Axis::Kind::extents) {
    double cells = 1;
    for (const auto extent : parse_extents(std::get<std::string>(value))) {
      cells *= static_cast<double>(extent);
    }
    require(cells <= static_cast<double>(axis.max), "extents are within their limit");
  }
}

/// The first line is a pattern, and each further one a setting.
bool check_axes(std::string_view text) {
  const auto lines = split(text, '\n');
  const auto points = unless_refused<InputError>([&] {
    const auto benchmarks = every_kind_of_axis().match({std::string{lines.front()}});
    return expand(select(benchmarks, {lines.begin() + 1, lines.end()}), {}, Depth::full);
  });
  if (!points) return false;
  require(!points->empty() && points->size() <= max_points, "there are points, and not too many");
  std::set<Fields> distinct;
  for (const Point& point : *points) {
    require(distinct.insert(point.params).second, "no point is repeated");
    for (const Axis& axis : point.benchmark->axes) check_value(axis, point.params.at(axis.name));
  }
  return true;
}

}  // namespace

const Target sizes{"sizes", check_sizes, [] {
                     return std::vector<std::string>{"4096", "1.5GiB", "0:4", "8k:64MB", "6x32x16"};
                   }};

const Target axes{"axes", check_axes, [] {
                    return std::vector<std::string>{
                        "memory\nbytes=1K,8:64\nsteps=0:4\ntype=float",
                        "*/e[wx]*\ncells=8x9x10,7\nwrap=on,0\nfile=b c.mtx", "*\nbytes=1\nwrap=no"};
                  }};

}  // namespace portolan::fuzz
