#include <portolan/bench/kernels/route.hpp>

#include <optional>
#include <string_view>

#include <portolan/portable/arch/blas/vendor_blas.hpp>
#include <portolan/portable/arch/kokkos.hpp>

namespace portolan::bench::kernels {
namespace {

namespace arch = portable::arch;

/// Kokkos Kernels tells profilers of a region such as "KokkosBlas::gemm[TPL_BLAS,double]" when it
/// turns to a library. It may still fall back on its own code, which then launches a kernel.
bool reaches_vendor(const std::function<void()>& call) {
  namespace tools = Kokkos::Tools::Experimental;
  static bool turned = false;
  static bool launched = false;
  turned = launched = false;
  const auto on_launch = [](const char*, std::uint32_t, std::uint64_t*) { launched = true; };
  const tools::EventSet users = tools::get_callbacks();
  tools::set_callbacks({});
  tools::set_push_region_callback([](const char* name) {
    turned = turned || std::string_view{name}.find("[TPL") != std::string_view::npos;
  });
  tools::set_begin_parallel_for_callback(on_launch);
  tools::set_begin_parallel_reduce_callback(on_launch);
  call();
  tools::set_callbacks(users);
  return turned && !launched;
}

}  // namespace

Route asked_route(const State& state) {
  const auto method = state.get<std::string>("method");
  if (method == "native") return Route::native;
  state.skip_if(!arch::vendor_blas_name(), "Kokkos Kernels was built without a vendor BLAS");
  return method == "vendor" ? Route::vendor : Route::direct;
}

void measure_route(State& state, Route route, const std::function<void()>& call,
                   const std::function<void()>& reset) {
  std::optional<arch::VendorBlas> cores;
  if (route == Route::vendor) cores.emplace();
  if (route != Route::direct) {
    state.skip_if(reaches_vendor(call) != (route == Route::vendor),
                  route == Route::vendor ? "Kokkos Kernels does not hand this call to the vendor"
                                         : "Kokkos Kernels hands this call to a vendor library");
  }
  state.detail("library",
               route == Route::native ? "Kokkos Kernels" : arch::vendor_blas_name().value_or(""));
  state.measure(call);
  reset();
  call();
  arch::fence(portable::Space{}, "portolan::measure_route");
}

}  // namespace portolan::bench::kernels
