#pragma once

#include <string>

#include <portolan/bench/results/error.hpp>

namespace portolan::bench {

/// `parse(text)`, with the option's name in front of a refusal.
auto parse_option(const auto& parse, const std::string& text, const char* option) try {
  return parse(text);
} catch (const InputError& error) {
  throw InputError{"{}: {}", option, error.what()};
}

}  // namespace portolan::bench
