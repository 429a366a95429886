#pragma once
// Result data as JSON text.

#include <filesystem>
#include <string>
#include <string_view>

#include <portolan/bench/results/result.hpp>

namespace portolan::bench {

/// How the text of every result file ends. Results stand one to a line just before it.
inline constexpr std::string_view result_file_end = "\n]}\n";

std::string to_json(const Result& result);
std::string to_json(const ResultFile& file);

/// Reads what `to_json` made of a result.
Result parse_result(std::string_view text);

/// Throws InputError with the cause if `text` is not a result file that this version reads.
ResultFile parse_result_file(std::string_view text);

/// The same for a file, which the error names.
ResultFile load_result_file(const std::filesystem::path& path);

}  // namespace portolan::bench
