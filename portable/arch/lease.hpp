#pragma once

#include <Kokkos_Core.hpp>

namespace portolan::portable::arch {

/// A share in a View's allocation, whatever the View's type. Copying one allocates nothing.
using Lease = Kokkos::Impl::SharedAllocationTracker;

template <class View>
const Lease& lease_of(const View& view) {
  return view.impl_track();
}

}  // namespace portolan::portable::arch
