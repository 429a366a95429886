// Halo exchanges and collectives at random on one communicator, all checked, in bounded memory.
// PORTOLAN_OPERATIONS says how many.

#include <cstdlib>
#include <iostream>
#include <optional>

#include <malloc.h>
#include <sys/resource.h>

#include <portolan/portable/arch/device.hpp>

#include "collective/trial.hpp"
#include "halo/specimen.hpp"

namespace portolan::test {
namespace {

using comm::halo_impl::Direction;

/// A halo plan and its field.
class Exchanges {
 public:
  Exchanges(const comm::Communicator& world, Random& random)
      : setting_{placed(draw_setting(world, random, 8), random)},
        specimen_{setting_, random},
        fields_{specimen_.field()},
        plan_{world, *setting_.grid, fields_, setting_.options} {}

  void run(Direction direction, int round) {
    specimen_.write(round);
    plan_.start(fields_, direction);
    plan_.finish();
    EXPECT_EQ(specimen_.wrong_after(direction, round), 0U) << describe(setting_.grid->spec());
  }

 private:
  static Setting placed(Setting setting, Random& random) {
    setting.on_device = portable::arch::on_gpu && draw(random, 0, 1) == 0;
    setting.shared = draw(random, 0, 3) == 0;
    if (draw(random, 0, 3) == 0) setting.options.method = comm::HaloMethod::persistent;
    return setting;
  }

  Setting setting_;
  Specimen specimen_;
  std::vector<comm::Field> fields_;
  comm::halo_impl::Plan plan_;
};

/// As many exchanges as collectives, with a new halo plan now and then.
void run_operations(const comm::Communicator& world, int count, Random& shared, Random& own) {
  std::optional<Exchanges> exchanges;
  for (int i = 0; i < count; ++i) {
    if (i % 200 == 0) exchanges.emplace(world, shared);
    if (draw(shared, 0, 1) == 0) {
      exchanges.value().run(draw(shared, 0, 3) == 0 ? Direction::sum : Direction::fill, i);
    } else {
      comm::CollectiveTrial{world, shared, own, i % 100 == 99 ? 10'000U : 300U}.finish();
    }
  }
}

/// Bytes, after each tenth of the run.
struct Memory {
  std::vector<std::int64_t> heap;
  std::vector<std::int64_t> peak_resident;
  std::vector<std::int64_t> free_on_gpu;

  /// Collective, as ranks may share the GPU.
  void note() {
    MPI_Barrier(MPI_COMM_WORLD);
    const auto allocator = mallinfo2();
    heap.push_back(static_cast<std::int64_t>(allocator.uordblks + allocator.hblkhd));
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    peak_resident.push_back(std::int64_t{usage.ru_maxrss} * 1024);
    free_on_gpu.push_back(portable::arch::free_gpu_bytes());
    MPI_Barrier(MPI_COMM_WORLD);
  }
};

TEST(Soak, MixedOperationsAreRightAndMemoryStaysFlat) {
  const char* asked = std::getenv("PORTOLAN_OPERATIONS");
  const int twentieth = (asked != nullptr ? std::stoi(asked) : 4000) / 20;
  const comm::Communicator lasting{MPI_COMM_WORLD};
  Random shared{1};
  Random own(lasting.rank());
  Memory memory;
  for (int tenth = 0; tenth < 10; ++tenth) {
    run_operations(lasting, twentieth, shared, own);
    run_operations(comm::Communicator{MPI_COMM_WORLD, {}, {.sharing_group = lasting.rank() % 2}},
                   twentieth, shared, own);
    memory.note();
  }
  if (asked == nullptr) return;  // a short run has not yet met its largest call

  std::cout << "heap " << testing::PrintToString(memory.heap) << ", peak resident "
            << testing::PrintToString(memory.peak_resident) << '\n';
  EXPECT_LT(memory.heap.back() - memory.heap[1], 1 << 20);
  EXPECT_LT(memory.peak_resident.back() - memory.peak_resident[1], 8 << 20);
  EXPECT_LT(memory.free_on_gpu[1] - memory.free_on_gpu.back(), 8 << 20);
}

}  // namespace
}  // namespace portolan::test
