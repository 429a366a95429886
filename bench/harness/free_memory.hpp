#pragma once

#include <cstdint>
#include <filesystem>

namespace portolan::bench {

/// The bytes that this process can still touch without swapping or being killed: the least of what
/// the kernel has available and what each of its control groups has left. `root` is for tests.
std::int64_t free_host_bytes(const std::filesystem::path& root = "/");

}  // namespace portolan::bench
