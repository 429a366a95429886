#pragma once
// The survey's text for a terminal.

#include <string>

#include <portolan/bench/results/result.hpp>

namespace portolan::bench {

/// The first node's roofs, memory hierarchy and overheads, and which other nodes are slow.
std::string summary_text(const ResultFile& file);

/// How many checks passed, and the first few that failed.
std::string verdict_text(const ResultFile& file);

}  // namespace portolan::bench
