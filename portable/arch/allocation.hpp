#pragma once
// This header needs no Kokkos.

#include <cstddef>

namespace portolan::portable::arch {

/// The start of the device allocation that holds `address`, or null if there is none.
std::byte* start_of_allocation(std::byte* address);

}  // namespace portolan::portable::arch
