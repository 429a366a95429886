#pragma once
// Result data as JSON text.

#include <filesystem>
#include <string>
#include <string_view>

#include <portolan/bench/results/result.hpp>

namespace portolan::bench {

/// How the text of every result file ends. Results stand one to a line just before it.
inline constexpr std::string_view result_file_end = "\n]}\n";

/// The name of the result file in a survey's folder.
inline constexpr const char* survey_results = "results.json";

/// `path`, or the result file in it if it is a survey's folder.
std::filesystem::path result_path(const std::filesystem::path& path);

std::string to_json(const Result& result);
std::string to_json(const ResultFile& file);

/// Reads what `to_json` made of a result.
Result parse_result(std::string_view text);

/// Throws InputError with the cause if `text` is not a result file that this version reads.
ResultFile parse_result_file(std::string_view text);

/// The same for a file, which the error names.
ResultFile load_result_file(const std::filesystem::path& path);

}  // namespace portolan::bench
