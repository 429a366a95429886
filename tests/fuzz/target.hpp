#pragma once

// The readers of users' text, each with what must hold for any input. docs/building.md says how to
// fuzz them.

#include <array>
#include <filesystem>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace portolan::fuzz {

struct Target {
  const char* name;
  /// Returns whether the reader took the text. Throws if a property does not hold, and lets through
  /// any exception but the reader's own refusal.
  bool (*check)(std::string_view text);
  /// Inputs that the reader takes.
  std::vector<std::string> (*seeds)();
};

extern const Target sizes;
extern const Target axes;
extern const Target schedules;
extern const Target matrices;
extern const Target results;
extern const Target predictions;

inline constexpr std::array targets{&sizes, &axes, &schedules, &matrices, &results, &predictions};

inline void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error{std::string{"broken: "} + property};
}

/// What `read()` gives, or nothing if it throws a Refusal.
template <class Refusal, class Read>
auto unless_refused(const Read& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const Refusal& refusal) {
    require(*refusal.what() != '\0', "a refusal has a reason");
    return std::nullopt;
  }
}

/// One change of the kinds that break readers: a number at some limit, or a word, a line or a byte
/// that is lost, repeated or out of place.
void mutate(std::string& text, std::mt19937& random);

/// A file in memory that holds `text` until the next call.
std::filesystem::path as_file(std::string_view text);

}  // namespace portolan::fuzz
