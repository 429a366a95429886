#pragma once
// Small pieces of text.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <portolan/bench/results/result.hpp>

namespace portolan::bench {

/// "1 rank", "16 ranks".
std::string counted(std::int64_t count, std::string_view noun);

/// "a, b and c", or "a, b and 7 more" when there are more than `most`.
std::string listed(const std::vector<std::string>& items, std::size_t most);

/// "bytes=1M type=double"
std::string spelled(const Fields& fields);

/// "94%" for 0.94, and "2.5%" for a small share.
std::string percent(double share);

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// `text` with '?' for each control character, so that a file cannot drive the terminal.
std::string printable(std::string text);

}  // namespace portolan::bench
