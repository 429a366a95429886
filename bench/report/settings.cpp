#include <portolan/bench/report/settings.hpp>

#include <cmath>

#include <portolan/bench/results/error.hpp>
#include <portolan/bench/results/units.hpp>

namespace portolan::bench::report {
namespace {

std::optional<double> product_of(std::string_view extents) try {
  double product = 1;
  for (const std::int64_t extent : parse_extents(extents)) product *= static_cast<double>(extent);
  return product;
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace

std::string Size::text() const {
  if (axis == "bytes") return readable_bytes(value);
  const double edge = std::round(std::cbrt(value));
  if (axis == "cells" && edge * edge * edge == value) return fmt::format("{:.0f}^3 cells", edge);
  return fmt::format("{}={:.0f}", axis, value);
}

std::optional<Size> size_of(const Result& result) {
  for (const std::string_view axis : {"bytes", "cells", "n", "rows"}) {
    if (const auto count = field<std::int64_t>(result.params, axis)) {
      return Size{axis, static_cast<double>(*count)};
    }
    if (const auto extents = field<std::string>(result.params, axis)) {
      if (const auto cells = product_of(*extents)) return Size{axis, *cells};
    }
  }
  return std::nullopt;
}

Fields params_without_size(const Result& result, std::initializer_list<const char*> others) {
  Fields params = result.params;
  if (const auto size = size_of(result)) params.erase(std::string{size->axis});
  for (const char* other : others) params.erase(other);
  return params;
}

void VariedSettings::add(std::string_view benchmark, const Fields& settings) {
  for (const auto& [name, value] : settings) seen_[{benchmark, name}].insert(value);
}

Fields VariedSettings::of(std::string_view benchmark, Fields settings) const {
  std::erase_if(settings,
                [&](const auto& entry) { return seen_.at({benchmark, entry.first}).size() == 1; });
  return settings;
}

}  // namespace portolan::bench::report
