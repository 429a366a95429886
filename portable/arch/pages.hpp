#pragma once
// The size of the pages behind host memory. This header needs no Kokkos.

#include <cstddef>

namespace portolan::portable {

enum class Pages { huge, small };

namespace arch {

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

/// Asks that a range, aligned to `huge_page_bytes`, get such pages when it is next touched, and
/// drops its contents. The system may decline.
void request_pages(void* start, std::size_t bytes, Pages pages);

/// The size of the pages that hold most of the mapping at `address`, once it has been touched.
std::size_t page_bytes_at(const void* address);

}  // namespace arch
}  // namespace portolan::portable
