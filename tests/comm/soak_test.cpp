// Halo exchanges and collectives at random on one communicator, all checked, in bounded memory.
// PORTOLAN_OPERATIONS says how many.

#include <cstdlib>
#include <iostream>
#include <optional>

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

/// Makes a communicator, a new halo plan now and then, and as many exchanges as collectives.
void run_operations(int count, Random& shared, Random& own) {
  const int group = draw(shared, 0, 1) * (comm::rank_of(MPI_COMM_WORLD) % 2);
  const comm::Communicator world{MPI_COMM_WORLD, {}, {.sharing_group = group}};
  std::optional<Exchanges> exchanges;
  for (int i = 0; i < count; ++i) {
    if (i % 200 == 0) exchanges.emplace(world, shared);
    if (draw(shared, 0, 1) == 0) {
      exchanges.value().run(draw(shared, 0, 3) == 0 ? Direction::sum : Direction::fill, i);
    } else {
      comm::CollectiveTrial{world, shared, own, i % 1000 == 999 ? 1U << 16U : 300U}.finish();
    }
  }
}

std::int64_t most_resident_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return std::int64_t{usage.ru_maxrss} * 1024;
}

TEST(Soak, MixedOperationsAreRightAndMemoryStaysFlat) {
  const char* asked = std::getenv("PORTOLAN_OPERATIONS");
  constexpr int parts = 10;
  const int count = (asked != nullptr ? std::stoi(asked) : 3000) / parts;
  Random shared{1};
  Random own(comm::rank_of(MPI_COMM_WORLD));
  std::vector<std::int64_t> resident;
  std::vector<std::int64_t> free_on_gpu;
  for (int part = 0; part < parts; ++part) {
    run_operations(count, shared, own);
    MPI_Barrier(MPI_COMM_WORLD);
    resident.push_back(most_resident_bytes());
    free_on_gpu.push_back(portable::arch::free_gpu_bytes());
    MPI_Barrier(MPI_COMM_WORLD);
  }
  if (asked == nullptr) return;  // a short run has not yet met its largest call

  std::cout << "peak resident bytes after each tenth: " << testing::PrintToString(resident) << '\n';
  constexpr std::int64_t allowance = 8 << 20;
  EXPECT_LT(resident.back() - resident[1], allowance);
  EXPECT_LT(free_on_gpu[1] - free_on_gpu.back(), allowance);
}

}  // namespace
}  // namespace portolan::test
