#include <portolan/bench/harness/axis.hpp>

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include <portolan/bench/harness/suggest.hpp>
#include <portolan/bench/results/error.hpp>
#include <portolan/bench/results/units.hpp>

namespace portolan::bench {
namespace {

std::vector<Value> parse_counts(const Axis& axis, std::string_view text) {
  std::vector<Value> values;
  for (const std::int64_t count : parse_size_range(text)) {
    if (count < axis.min || count > axis.max) {
      throw InputError{"{} is outside {} to {}", exact_size(count), exact_size(axis.min),
                       exact_size(axis.max)};
    }
    values.emplace_back(count);
  }
  return values;
}

std::string parse_choice(const Axis& axis, std::string_view text) {
  if (std::ranges::find(axis.choices, text) != axis.choices.end()) return std::string{text};
  throw InputError{"'{}' is not one of {}{}", text, fmt::join(axis.choices, ", "),
                   suggestion(text, axis.choices)};
}

bool parse_flag(std::string_view text) {
  if (text == "true" || text == "1" || text == "yes" || text == "on") return true;
  if (text == "false" || text == "0" || text == "no" || text == "off") return false;
  throw InputError{"'{}' is neither true nor false", text};
}

std::string parse_bounded_extents(const Axis& axis, std::string_view text) {
  const auto extents = parse_extents(text);
  std::int64_t room = axis.max;
  for (const std::int64_t extent : extents) room /= extent;
  if (room == 0) throw InputError{"{} has more than {} cells", text, exact_size(axis.max)};
  return fmt::format("{}", fmt::join(extents, "x"));
}

std::vector<Value> parse_item(const Axis& axis, std::string_view text) {
  if (text.empty()) throw InputError{"a value is empty"};
  switch (axis.kind) {
    case Axis::Kind::count:
      return parse_counts(axis, text);
    case Axis::Kind::choice:
      return {parse_choice(axis, text)};
    case Axis::Kind::flag:
      return {parse_flag(text)};
    case Axis::Kind::extents:
      return {parse_bounded_extents(axis, text)};
    case Axis::Kind::text:
      if (axis.check) axis.check(text);
      break;
  }
  return {std::string{text}};
}

}  // namespace

std::vector<Value> Axis::parse(std::string_view list) const {
  std::vector<Value> parsed;
  std::set<Value> seen;
  try {
    for (const std::string_view item : split(list, ',')) {
      for (Value& value : parse_item(*this, item)) {
        if (seen.insert(value).second) parsed.push_back(std::move(value));
      }
    }
  } catch (const InputError& error) {
    throw InputError{"axis {}: {}", name, error.what()};
  }
  return parsed;
}

std::string Axis::default_text() const {
  if (!values.empty()) return values;
  return kind == Kind::flag ? "false,true" : fmt::format("{}", fmt::join(choices, ","));
}

Axis Axis::with(std::string new_values, std::string new_quick) const {
  Axis changed = *this;
  changed.values = std::move(new_values);
  changed.quick = std::move(new_quick);
  changed.sized = nullptr;
  return changed;
}

Axis choice_axis(std::string name, std::string help, std::vector<std::string> choices) {
  std::string first = choices.front();
  return {.name = std::move(name),
          .kind = Axis::Kind::choice,
          .help = std::move(help),
          .values = std::move(first),
          .choices = std::move(choices)};
}

}  // namespace portolan::bench
