#include <portolan/bench/harness/free_memory.hpp>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

#include <fmt/core.h>

#include <portolan/bench/results/units.hpp>
#include <portolan/portable/arch/device.hpp>
#include <portolan/portable/arch/runtime.hpp>

namespace portolan::bench {
namespace {

namespace fs = std::filesystem;

/// The number that follows the word `key` in a file, or with no key the file's first word.
std::optional<std::int64_t> read_number(const fs::path& path, std::string_view key = {}) {
  std::ifstream file{path};
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  std::int64_t number = 0;
  return file >> number ? std::optional{number} : std::nullopt;
}

/// The names under which one version of control groups keeps its memory accounts.
struct Accounts {
  const char* mount;
  const char* limit;
  const char* usage;
  const char* reclaimable;
};
constexpr Accounts version1{"sys/fs/cgroup/memory", "memory.limit_in_bytes",
                            "memory.usage_in_bytes", "total_inactive_file"};
constexpr Accounts version2{"sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"};

/// The least room in `group` and the groups above it.
std::int64_t room_in(const fs::path& root, const Accounts& accounts, fs::path group) {
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  for (;; group = group.parent_path()) {
    const fs::path folder = root / accounts.mount / group;
    if (const auto limit = read_number(folder / accounts.limit)) {
      const std::int64_t used =
          read_number(folder / accounts.usage).value_or(0) -
          read_number(folder / "memory.stat", accounts.reclaimable).value_or(0);
      least = std::min(least, *limit - std::clamp<std::int64_t>(used, 0, *limit));
    }
    if (group.empty()) return least;
  }
}

std::optional<std::string> shortage(double needed, std::int64_t free, std::string_view kind) {
  if (needed <= static_cast<double>(free)) return std::nullopt;
  return fmt::format("needs {} of {} memory, and {} is free", readable_bytes(needed), kind,
                     readable_bytes(static_cast<double>(free)));
}

}  // namespace

std::int64_t free_host_bytes(const fs::path& root) {
  std::int64_t least = 1024 * read_number(root / "proc/meminfo", "MemAvailable:").value_or(0);
  std::ifstream groups{root / "proc/self/cgroup"};
  for (std::string line; std::getline(groups, line);) {
    const auto fields = split(line, ':');  // hierarchy, controllers, path
    if (fields.size() != 3 || !(fields[1].empty() || fields[1] == "memory")) continue;
    const Accounts& accounts = fields[1].empty() ? version2 : version1;
    least = std::min(least, room_in(root, accounts, fs::path{fields[2]}.relative_path()));
  }
  return least;
}

std::optional<std::string> why_it_does_not_fit(Footprint footprint, int node_ranks, int gpu_ranks) {
  namespace arch = portable::arch;
  if (!arch::needs_gpu()) footprint = {.host = footprint.host + footprint.device};
  if (auto reason = shortage(footprint.host * node_ranks, free_host_bytes(), "host")) return reason;
  return shortage(footprint.device * gpu_ranks, arch::free_gpu_bytes(), "GPU");
}

}  // namespace portolan::bench
