#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace portolan::comm {

/// Why MPI should not be asked to allocate windows of `bytes` among a node's `ranks`, if it should
/// not.
std::optional<std::string> lack_of_room(std::size_t bytes, std::size_t ranks);

}  // namespace portolan::comm
