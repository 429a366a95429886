#pragma once

// Whole files in and out. These functions throw InputError, naming the file and the cause.

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace portolan::bench {

/// A file or a pipe, of at most `most` bytes.
std::string read_file(const std::filesystem::path& path, std::uintmax_t most = UINTMAX_MAX);

/// Readers see the old contents or the new, never a part, even after a power cut. A symbolic link
/// is followed. An old file's permissions are kept, and one that they protect is refused.
void replace_file(const std::filesystem::path& path, std::string_view contents);

/// Flushes, and so also reports what earlier writes lost.
void write_to_stdout(std::string_view text);

}  // namespace portolan::bench
