#include <portolan/portable/arch/kokkos.hpp>
