#include <portolan/comm/window/room.hpp>

#include <algorithm>
#include <filesystem>

namespace portolan::comm {

// Open MPI hangs when one rank finds no room for the window's file, so we look first. MPI's own
// queues are sparse files there, which end in SIGBUS if they cannot grow: leave them room.
std::optional<std::string> lack_of_room(std::size_t bytes, std::size_t ranks) {
  std::error_code error;
  const std::filesystem::space_info space = std::filesystem::space("/dev/shm", error);
  if (error || ranks == 1) return std::nullopt;
  const std::size_t kept = std::min<std::size_t>(ranks * (4U << 20U), space.capacity / 2);
  if (bytes + bytes / 16 + kept <= space.available) return std::nullopt;
  return "/dev/shm has " + std::to_string(space.available) + " bytes free, too few for " +
         std::to_string(bytes) + " and MPI's own queues";
}

}  // namespace portolan::comm
