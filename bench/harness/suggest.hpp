#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace portolan::bench {

/// "; did you mean 'X'?" for the name in `known` that `typed` is a slip for, or "".
/// A name's part after its slash counts too, so "triad" finds "memory/triad".
std::string suggestion(std::string_view typed, const std::vector<std::string>& known);

}  // namespace portolan::bench
