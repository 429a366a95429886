#pragma once

#include <cstddef>

#include <portolan/comm/halo/move.hpp>

namespace portolan::comm::halo_impl {

/// Runs the chain that starts at `first`, if one does, on the calling thread.
void walk_rows(const Move* first, std::byte* const* bases);

}  // namespace portolan::comm::halo_impl
