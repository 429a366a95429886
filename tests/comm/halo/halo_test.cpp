// The public interface on typed Views. property_test.cpp covers shapes and methods.
#include <portolan/comm/halo.hpp>

#include <cmath>
#include <stdexcept>

#include <gmock/gmock.h>

namespace portolan::comm {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Line = Kokkos::View<double*>;
using Cube = Kokkos::View<double***>;

template <class View>
auto on_host(const View& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, view);
}

// Four cells a rank on a ring.
class Ring : public testing::Test {
 protected:
  explicit Ring(const CommunicatorOptions& options = {}) : world{MPI_COMM_WORLD, {}, options} {}

  void number(const Line& line) const {
    const auto host = Kokkos::create_mirror_view(line);
    for (int i = 0; i < 6; ++i) host(i) = i == 0 || i == 5 ? -1 : 4 * world.rank() + i - 1;
    Kokkos::deep_copy(line, host);
  }
  void expect_filled(const Line& line) const {
    const auto host = on_host(line);
    EXPECT_EQ(host(0), (4 * (world.rank() + world.size()) - 1) % (4 * world.size()));
    EXPECT_EQ(host(5), 4 * (world.rank() + 1) % (4 * world.size()));
  }

  Communicator world;
  Grid<1> grid{world,
               {.cells = {4 * std::int64_t{world.size()}},
                .periodic = {true},
                .placement = Placement::rank_order}};
  Line u = make_field<Line>("u", grid, 1);
  bool last = world.rank() == world.size() - 1;
};

struct Particle {
  float mass;
  std::int16_t kind;
};

TEST_F(Ring, ExchangesStructsComponentsAndSubviewsTogether) {
  const auto particles =
      make_field<Kokkos::View<Particle* [2], Kokkos::LayoutLeft>>("particles", grid, 1);
  const auto table =
      make_field<Kokkos::View<std::int8_t**, Kokkos::LayoutRight>>("table", grid, 1, 3);
  const auto column = Kokkos::subview(table, Kokkos::ALL, 1);
  const auto me = static_cast<std::int8_t>(world.rank() + 1);
  Kokkos::deep_copy(particles, Particle{0.5F * static_cast<float>(me), me});
  Kokkos::deep_copy(table, me);
  number(u);

  Halo halo{grid, {u, particles, column}};
  halo.exchange(u, particles, column);

  expect_filled(u);
  const int next = grid.neighbour({1}).value_or(-1) + 1;
  EXPECT_EQ(on_host(particles)(5, 1).mass, 0.5F * static_cast<float>(next));
  EXPECT_EQ(on_host(particles)(5, 0).kind, next);
  EXPECT_EQ(on_host(table)(5, 1), next);
  EXPECT_EQ(on_host(table)(5, 2), me);
  EXPECT_THAT([&] { halo.accumulate(u, particles, column); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("ScalarOf")));
}

TEST_F(Ring, SumsComplexAndFloat) {
  const auto z = make_field<Kokkos::View<Kokkos::complex<float>*>>("z", grid, 1);
  Kokkos::deep_copy(z, Kokkos::complex<float>{1.5F, -2.0F});
  Halo{grid, z}.start_accumulate(z).wait();
  EXPECT_EQ(on_host(z)(1), Kokkos::complex<float>(3.0F, -4.0F));
  EXPECT_EQ(on_host(z)(2), Kokkos::complex<float>(1.5F, -2.0F));
}

TEST_F(Ring, PendingExchangeOutlivesItsPlanAndField) {
  number(u);
  const Kokkos::View<double*, Kokkos::MemoryTraits<Kokkos::Unmanaged>> spare = u;
  PendingHalo pending = Halo{grid, u}.start(u);
  EXPECT_EQ(u.use_count(), 2);
  pending.wait();
  EXPECT_EQ(u.use_count(), 1);
  expect_filled(spare);
}

TEST_F(Ring, OneExchangeAtATimeAndTheDestructorWaits) {
  number(u);
  Halo halo{grid, u};
  {
    const PendingHalo pending = halo.start(u);
    EXPECT_THAT([&] { halo.exchange(u); },
                ThrowsMessage<std::logic_error>(HasSubstr("not been waited for")));
  }
  expect_filled(u);
}

TEST_F(Ring, AWrongViewIsRefusedAndThePlanStillWorks) {
  number(u);
  Halo halo{grid, u};
  EXPECT_THAT([&] { halo.exchange(Line{"short", 5}); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("has extents 5,")));
  EXPECT_THAT([&] { halo.exchange(u, u); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("given 2 fields")));
  halo.exchange(u);
  expect_filled(u);
}

TEST_F(Ring, PlanningErrorsReachEveryRank) {
  const auto refused = [&](const std::vector<Field>& fields, const HaloOptions<1>& options,
                           const std::string& words) {
    EXPECT_THAT([&] { Halo(grid, fields, options); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(words)));
  };
  refused({Line{"u", last ? 7U : 6U}}, {},
          "on rank " + std::to_string(world.size() - 1) + " has extents 7");
  refused({Line{"u", 14}}, {.width = 5}, "beyond a neighbour's extent of 4");
  refused({u}, {.width = -1}, "negative");
  refused({}, {}, "0 fields");
  refused(std::vector<Field>(65, u), {}, "1 to 64");
  if (world.size() == 1) return;
  refused({u}, {.width = last ? 2 : 1}, "disagree");
  refused({last ? Field{Kokkos::View<std::int64_t*>{"u", 6}} : Field{u}}, {}, "int64");
}

TEST_F(Ring, AMethodThatCannotRunSaysWhy) {
  EXPECT_THAT([&] { Halo(grid, u, {.method = HaloMethod::single_copy}); },
              ThrowsMessage<MethodUnavailable>(HasSubstr("SharedField")));
  const Kokkos::View<double*, Kokkos::HostSpace> host{"host", 6};
  EXPECT_THAT([&] { Halo(grid, host, {.method = HaloMethod::device_mpi}); },
              ThrowsMessage<MethodUnavailable>(HasSubstr("host memory")));
}

TEST_F(Ring, SharedFieldsAreTimedAgainstSlotsAndPlainViewsStillWork) {
  if (world.size() == 1 || world.topology().nodes() > 1) GTEST_SKIP() << "needs ranks on one node";
  const SharedField<Line> shared{grid, 1};
  EXPECT_EQ(shared.refusal(), "");
  const Halo measured{grid, shared.view()};
  EXPECT_GE(measured.trials().size(), 2U);
  EXPECT_EQ(measured.method(), std::ranges::min(measured.trials(), {}, &Trial::seconds).method);

  Halo halo{grid, shared.view(), {.method = HaloMethod::single_copy}};
  for (const Line& line : {shared.view(), u, shared.view()}) {
    number(line);
    halo.exchange(line);
    expect_filled(line);
  }
}

class RingWithoutSharing : public Ring {
 protected:
  RingWithoutSharing()
      : Ring{rank_of(MPI_COMM_WORLD) == 0 ? CommunicatorOptions{0, 0} : CommunicatorOptions{}} {}
};

TEST_F(RingWithoutSharing, AllRanksFallBackToMpi) {
  if (world.topology().nodes() == world.size()) GTEST_SKIP() << "needs ranks that share a node";
  const SharedField<Line> field{grid, 1};
  EXPECT_THAT(field.refusal(), HasSubstr("limit of 0"));
  EXPECT_EQ(on_host(field.view())(2), 0.0);
  number(field.view());
  Halo halo{grid, field.view()};
  halo.exchange(field.view());
  expect_filled(field.view());
  EXPECT_THAT(halo.method(),
              testing::AnyOf(HaloMethod::persistent, HaloMethod::staged, HaloMethod::device_mpi));
  EXPECT_THAT(halo.trials().front().refusal, HasSubstr("limit of 0"));
  EXPECT_THROW(Halo(grid, u, {.method = HaloMethod::shared}), MethodUnavailable);
}

TEST(Halo, WorksOnPartOfTheRanksAndLeavesTheirMessagesAlone) {
  const OwnedComm part = OwnedComm::split(MPI_COMM_WORLD, rank_of(MPI_COMM_WORLD) % 2);
  int note = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  PORTOLAN_MPI(MPI_Irecv, &note, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, part.get(), &request);

  const Communicator world{part.get()};
  const Grid<2> grid{world, {.cells = {5, 7}, .periodic = {true, true}}};
  const auto u = make_field<Kokkos::View<int**>>("u", grid, 1);
  Kokkos::deep_copy(u, world.rank());
  Halo{grid, u, {.method = HaloMethod::persistent}}.exchange(u);
  EXPECT_EQ(on_host(u)(0, 0), grid.neighbour({-1, -1}));

  const int sent = 42;
  PORTOLAN_MPI(MPI_Send, &sent, 1, MPI_INT, world.rank(), 0, part.get());
  PORTOLAN_MPI(MPI_Wait, &request, MPI_STATUS_IGNORE);
  EXPECT_EQ(note, sent);
}

TEST(Grid, RanksThatDisagreeAllThrow) {
  const Communicator world{MPI_COMM_WORLD};
  if (world.size() == 1) GTEST_SKIP() << "needs two ranks";
  const GridOptions<2> options{.cells = {8, world.rank() == 1 ? 9 : 8}};
  EXPECT_THAT([&] { Grid(world, options); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("Rank 1 has 8x9 cells")));
}

TEST(Halo, InteriorAndBoundaryTileTheOwnedCells) {
  const Communicator world{MPI_COMM_WORLD};
  for (const std::int64_t cells : {2, 3, 7}) {
    const Grid<3> grid{world,
                       {.cells = {cells * world.size(), cells, 5},
                        .periodic = {true, true, false},
                        .ranks = {0, 1, 1}}};
    const auto u = make_field<Kokkos::View<int***, Kokkos::HostSpace>>("u", grid, {1, 2, 1});
    const Halo halo{grid, u, {.width = {1, 2, 1}}};
    EXPECT_EQ(halo.owned(), (Box<3>{{1, 2, 1}, {cells + 1, cells + 2, 6}}));
    if (cells == 7) {
      EXPECT_EQ(halo.interior(), (Box<3>{{2, 4, 1}, {7, 7, 6}}));
    }
    const auto add = [&](const Box<3>& box, int amount) {
      for_each_cell("add", Kokkos::DefaultHostExecutionSpace{}, box,
                    [=](auto i, auto j, auto k) { u(i, j, k) += amount; });
    };
    add(halo.interior(), 1);
    for (const Box<3>& box : halo.boundary()) add(box, 1);
    add(halo.owned(), -1);
    EXPECT_EQ(std::count(u.data(), u.data() + u.size(), 0), u.size());
  }
}

// The cube is large enough for threads, and each corner takes seven terms that do not commute.
TEST(Halo, SumsHaveTheSameBitsByEveryMethod) {
  const Communicator world{MPI_COMM_WORLD};
  const Grid<3> grid{world, {.cells = {48, 40, 44}, .periodic = {true, true, true}}};
  const Cube u = make_field<Cube>("u", grid, 2);
  const auto start = Kokkos::create_mirror(u);
  for (std::size_t i = 0; i < start.size(); ++i)
    start.data()[i] = std::sin(static_cast<double>(i + world.rank()));
  std::vector<std::vector<double>> sums;
  for (const HaloMethod method :
       {HaloMethod::automatic, HaloMethod::persistent, HaloMethod::staged}) {
    Kokkos::deep_copy(u, start);
    Halo{grid, u, {.width = 2, .method = method}}.accumulate(u);
    const auto host = on_host(u);
    sums.emplace_back(host.data(), host.data() + host.size());
    EXPECT_NE(host(2, 2, 2), start(2, 2, 2));
    EXPECT_TRUE(sums.back() == sums.front()) << name(method);
  }
}

}  // namespace
}  // namespace portolan::comm
