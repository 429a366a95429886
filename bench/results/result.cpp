#include <portolan/bench/results/result.hpp>

#include <fmt/core.h>

#include <portolan/bench/results/units.hpp>

namespace portolan::bench {

std::optional<double> Result::metric(std::string_view name) const {
  const auto found = metrics.find(name);
  if (found == metrics.end()) return std::nullopt;
  return found->second.value;
}

std::string_view to_string(Status status) {
  if (status == Status::passed) return "passed";
  return status == Status::failed ? "failed" : "skipped";
}

std::string to_string(const Value& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return exact_size(*whole);
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

std::string label(std::string_view benchmark, const Fields& params) {
  std::string text{benchmark};
  for (const auto& [name, value] : params) text += fmt::format(" {}={}", name, to_string(value));
  return text;
}

}  // namespace portolan::bench
