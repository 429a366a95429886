#include <portolan/bench/memory/latency.hpp>

#include <algorithm>

#include <portolan/bench/harness/sizing.hpp>
#include <portolan/bench/memory/memory.hpp>

namespace portolan::bench {
namespace {

using portable::Link;

constexpr std::size_t steps =
    (portable::arch::on_gpu ? 263 : 523) * portable::chase_block;  // primes

std::size_t line_bytes(const Processor& device) {
  return device.caches.empty() ? 64 : std::max(device.caches.front().line_bytes, 64);
}

/// The largest cache that one thread can use.
std::size_t last_cache_bytes(const Machine& machine) {
  const auto& caches = machine.device().caches;
  return caches.empty() ? cache_bytes(machine) : caches.back().bytes;
}

/// Two sizes an octave, so that a cache's edge is found to within a third.
std::string ring_sizes(const Machine& machine) {
  const auto past_caches = static_cast<std::int64_t>(4 * last_cache_bytes(machine));
  const std::int64_t last =
      within_free_memory(machine, std::max(std::int64_t{512} << 20, past_caches), 1);
  std::string sizes = "512";
  for (std::int64_t size = 512; 2 * size <= last; size *= 2) {
    if (size < past_caches) sizes += ',' + std::to_string(size + size / 2);
    sizes += ',' + std::to_string(2 * size);
  }
  return sizes;
}

}  // namespace

std::size_t count_broken_links(const portable::Ring& ring) {
  const char* const memory = ring.memory().data();
  const std::size_t lines = ring.shape().lines;
  const std::size_t line = ring.shape().line_bytes;  // a power of two
  std::size_t broken = 0;
  Kokkos::parallel_reduce(
      "portolan::check_ring", portable::Range{0, lines},
      KOKKOS_LAMBDA(std::size_t i, std::size_t& sum) {
        const Link link = *reinterpret_cast<const Link*>(memory + i * line);
        const std::uintptr_t offset =
            reinterpret_cast<std::uintptr_t>(link.next) - reinterpret_cast<std::uintptr_t>(memory);
        const bool sound =
            offset < lines * line && (offset & (line - 1)) == 0 && link.position < lines &&
            link.next->position == (link.position + 1 == lines ? 0 : link.position + 1);
        sum += sound ? 0 : 1;
      },
      broken);
  return broken;
}

void measure_latency(State& state, const ChaseKernel& kernel) {
  const Processor& device = state.machine().device();
  const std::size_t line = line_bytes(device);
  const bool small_pages = state.get<std::string>("pages") == "small";
  state.skip_if(small_pages && portable::arch::on_gpu, "a GPU's driver chooses its page size");
  const portable::RingShape shape{
      .lines = (state.get<std::size_t>("bytes") + line - 1) / line,
      .line_bytes = line,
      .stride = state.get<std::size_t>("stride"),
      .pages = small_pages ? portable::Pages::small : portable::Pages::huge};
  state.needs({.device = static_cast<double>(shape.lines * line)});
  const portable::Ring ring{portable::Space{}, shape};
  state.detail("page_bytes", static_cast<std::int64_t>(ring.memory().page_bytes()));
  state.detail("line_bytes", static_cast<std::int64_t>(line));
  const std::size_t broken = count_broken_links(ring);
  state.verify(broken);
  if (broken > 0) return;  // following it could leave the array

  const std::size_t first_cache = device.caches.empty() ? 0 : device.caches.front().bytes;
  portable::Chase chase{.steps = steps, .warm_lines = 3 * last_cache_bytes(state.machine()) / line};
  portable::arch::Ticks last;
  state.takes_steps(1);
  state.measure_rounds(
      [&](Stopwatch& watch) {
        const portable::ChaseOutcome outcome = kernel(ring, chase);
        last = outcome.elapsed;
        watch.add(1e-9 * static_cast<double>(last.nanoseconds));
        chase.from = (chase.from + steps) % shape.lines;
        chase.warm_lines = 4 * first_cache / line;  // the other caches outlast a launch
        state.verify(outcome.position == chase.from ? 0 : 1);
      },
      steps);
  state.metric("cycles", state.seconds() * portable::arch::clock_hz(last), "cycles");
}

void add_latency(Registry& registry) {
  const auto run = [](State& state) {
    measure_latency(state, [](const portable::Ring& ring, const portable::Chase& chase) {
      return ring.chase(portable::Space{}, chase);
    });
  };
  registry.add({.name = "memory/latency",
                .summary = "one dependent load, by working set",
                .axes = {{.name = "bytes",
                          .help = "the size of the ring",
                          .values = "512 to 512M or four times the last cache",
                          .quick = "16K,4M",
                          .min = 1,
                          .max = std::int64_t{1} << 44,
                          .sized = ring_sizes},
                         {.name = "stride",
                          .help = "cache lines from one load to the next; 0 is a random ring",
                          .values = "0",
                          .max = 1 << 24},
                         {.name = "pages",
                          .kind = Axis::Kind::choice,
                          .help = "the page size to ask for",
                          .values = "huge",
                          .choices = {"huge", "small"}}},
                .run = run,
                .scope = Scope::one_rank,
                .survey = {Sweep{}}});
}

}  // namespace portolan::bench
