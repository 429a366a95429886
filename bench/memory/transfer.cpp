#include <portolan/bench/memory/transfer.hpp>

#include <algorithm>

#include <portolan/bench/harness/sizing.hpp>
#include <portolan/bench/memory/memory.hpp>
#include <portolan/bench/memory/pattern.hpp>
#include <portolan/portable/arch/queue_copy.hpp>

namespace portolan::bench {
namespace {

using Byte = signed char;
using HostBytes = Kokkos::View<Byte*, Kokkos::HostSpace>;

template <class Memory>
Kokkos::View<Byte*, Memory> allocate(std::size_t bytes) {
  return Kokkos::View<Byte*, Memory>{Kokkos::view_alloc(Kokkos::WithoutInitializing, "transfer"),
                                     bytes};
}

template <class HostMemory>
void transfer(State& state, const Copy& copy, std::size_t bytes) {
  const auto storage = allocate<HostMemory>(bytes);
  const HostBytes host{storage.data(), bytes};
  const auto device = allocate<portable::Memory>(bytes);
  const auto expected = [](std::size_t i) { return static_cast<Byte>(pattern(i, 0)); };
  for (std::size_t i = 0; i < bytes; ++i) host(i) = expected(i);
  const bool to_device = state.get<std::string>("direction") == "to_device";
  if (to_device) {
    Kokkos::deep_copy(device, 0);
  } else {
    Kokkos::deep_copy(device, host);
    std::fill_n(host.data(), bytes, 0);
  }

  state.moves_bytes(static_cast<double>(bytes));
  // Each copy is waited for, as a program would: small ones then show the latency.
  state.measure([&] {
    to_device ? copy(device.data(), host.data(), bytes) : copy(host.data(), device.data(), bytes);
    portable::arch::fence(portable::Space{}, "portolan::transfer");
  });

  if (to_device) Kokkos::deep_copy(host, device);
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < bytes; ++i) wrong += host(i) == expected(i) ? 0 : 1;
  state.verify(wrong);
}

}  // namespace

void measure_transfer(State& state, const Copy& copy) {
  const auto bytes = state.get<std::size_t>("bytes");
  state.needs({.device = static_cast<double>(bytes), .host = static_cast<double>(bytes)});
  if (state.get<std::string>("memory") == "pinned") {
    transfer<portable::arch::PinnedMemory>(state, copy, bytes);
  } else {
    transfer<Kokkos::HostSpace>(state, copy, bytes);
  }
}

void add_transfer(Registry& registry) {
  const auto run = [](State& state) {
    state.skip_if(!has_gpu(state.machine()), "needs a GPU");
    measure_transfer(state, [](void* to, const void* from, std::size_t bytes) {
      portable::arch::queue_copy(portable::Space{}, to, from, bytes);
    });
  };
  registry.add({.name = "memory/transfer",
                .summary = "a copy between host and GPU",
                .axes = {{.name = "direction",
                          .kind = Axis::Kind::choice,
                          .help = "which way the bytes go",
                          .choices = {"to_device", "to_host"}},
                         {.name = "memory",
                          .kind = Axis::Kind::choice,
                          .help = "the kind of host memory",
                          .choices = {"pinned", "pageable"}},
                         {.name = "bytes",
                          .help = "the size of the copy",
                          .values = "8,4K,256K,4M,128M",
                          .min = 1}},
                .run = run,
                .scope = Scope::one_rank,
                .survey = {{.axes = {"bytes=8,256K,64M"}, .only_if = has_gpu}}});
}

}  // namespace portolan::bench
