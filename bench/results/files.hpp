#pragma once
// Whole files in and out. Both functions throw InputError, naming the file and the cause.

#include <filesystem>
#include <string>
#include <string_view>

namespace portolan::bench {

std::string read_file(const std::filesystem::path& path);

/// Readers see the old contents or the new, never a part. A symbolic link is followed.
void replace_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace portolan::bench
