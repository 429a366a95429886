#include <chrono>
#include <cstdlib>
#include <string>
#include <thread>

#include <gmock/gmock.h>

#include <portolan/portable/arch/instance.hpp>

#include "specimen.hpp"

namespace portolan::test {
namespace {

using namespace comm;
using enum HaloMethod;
using halo_impl::Direction;

// PORTOLAN_TEST_EFFORT is a percentage of the usual number of cases and rounds.
int scaled(int usual) {
  const char* effort = std::getenv("PORTOLAN_TEST_EFFORT");
  return std::max(1, usual * (effort != nullptr ? std::stoi(effort) : 100) / 100);
}

class Methods : public testing::TestWithParam<HaloMethod> {
 protected:
  void SetUp() override {
    const bool possible = GetParam() == device_mpi ? world.mpi_takes_device_pointers()
                                                   : GetParam() != ipc || portable::arch::on_gpu;
    if (!possible) GTEST_SKIP() << "not on this machine";
  }

  // Prepares `setting` for the method under test.
  static void fit(Setting& setting, Random& random) {
    const HaloMethod method = setting.options.method = GetParam();
    setting.on_device = draw(random, 0, 2) >= (portable::arch::on_gpu ? 1 : 2) || method == ipc ||
                        method == device_mpi;
    setting.shared = draw(random, 0, 3) == 0 || method == single_copy;
    if (method == single_copy && !portable::arch::on_gpu) setting.on_device = false;
  }

  static std::vector<Field> fields_of(const std::vector<Specimen>& specimens) {
    std::vector<Field> fields;
    fields.reserve(specimens.size());
    for (const Specimen& specimen : specimens) fields.push_back(specimen.field());
    return fields;
  }

  portable::arch::Instance instance;
  Communicator world{MPI_COMM_WORLD, instance.space()};
};

TEST_P(Methods, FillAndSumRandomCases) {
  const Communicator two_nodes{
      MPI_COMM_WORLD, {}, {.sharing_group = world.rank() % 3 == 1 ? 1 : 0}};
  for (int seed = 0; seed < scaled(24); ++seed) {
    Random random(seed * 1000 + world.size() * 16 + static_cast<int>(GetParam()));
    Setting setting = draw_setting(seed % 3 == 0 ? two_nodes : world, random, 300);
    fit(setting, random);
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + describe(setting.grid->spec()));

    // Two sets of one shape, as a solver has for its old and new values.
    std::array<std::vector<Specimen>, 2> sets;
    const int count = draw(random, 1, 3);
    for (std::vector<Specimen>& set : sets) {
      Random same = random;
      for (int f = 0; f < count; ++f) set.emplace_back(setting, same).write(-1);
    }
    halo_impl::Plan plan{setting.world, *setting.grid, fields_of(sets[0]), setting.options};
    for (const Specimen& specimen : sets[0]) EXPECT_EQ(specimen.changed(), 0U) << "by planning";
    for (const Route& route : plan.routes()) {
      const bool reachable = setting.world.topology().shares_node(route.rank) || GetParam() > ipc;
      EXPECT_EQ(route.method == self, route.rank == world.rank());
      if (route.method != self && GetParam() != automatic) {
        EXPECT_EQ(route.method == GetParam(), reachable);
      }
    }

    for (int round = 0; round < 4; ++round) {
      std::vector<Specimen>& set = sets[draw(random, 0, 1)];
      const Direction direction = round == 2 ? Direction::sum : Direction::fill;
      for (Specimen& specimen : set) specimen.write(round);
      plan.start(fields_of(set), direction);
      plan.finish();
      for (const Specimen& specimen : set) {
        EXPECT_EQ(specimen.wrong_after(direction, round), 0U) << "in round " << round;
      }
    }
  }
}

// Nothing but the exchanges keeps the ranks in step here.
TEST_P(Methods, SurviveRandomDelays) {
  Random random(7);
  const bool wide = GetParam() == single_copy;  // only long runs are read directly
  const comm::detail::GridSpec spec{.dimensions = 2,
                                    .cells = {2 * std::int64_t{world.size()}, wide ? 64 : 3, 1},
                                    .periodic = {true, true, false},
                                    .ranks = {world.size(), 1, 1}};
  Setting setting{world, comm::detail::decompose(world, spec), {{1, 1, 0}}};
  fit(setting, random);
  setting.on_device = portable::arch::on_gpu;
  Specimen specimen{setting, random};
  const Field field = specimen.field();
  halo_impl::Plan plan{world, *setting.grid, {&field, 1}, setting.options};

  Random own(world.rank());
  const auto dawdle = [&] {
    if (draw(own, 0, 99) == 0)
      std::this_thread::sleep_for(std::chrono::microseconds{draw(own, 1, 100)});
  };
  // Ranks that outnumber a small machine's cores are slow, and so is a network.
  const bool quick = world.size() <= 3 && world.topology().nodes() == 1;
  const int rounds = scaled(quick ? 10000 : 500);
  std::size_t wrong = 0;
  for (int round = 0; round < rounds; ++round) {
    const Direction direction = draw(random, 0, 19) == 0 ? Direction::sum : Direction::fill;
    specimen.write(round);
    dawdle();
    plan.start({&field, 1}, direction);
    dawdle();
    plan.finish();
    wrong += specimen.wrong_after(direction, round);
  }
  EXPECT_EQ(wrong, 0U);
}

INSTANTIATE_TEST_SUITE_P(Halo, Methods, testing::ValuesIn(halo_methods),
                         [](const auto& test) { return std::string{name(test.param)}; });

}  // namespace
}  // namespace portolan::test
