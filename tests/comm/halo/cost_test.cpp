// What an exchange promises not to do: allocate, or launch more than twice.

#include <gtest/gtest.h>

#include <portolan/comm/halo.hpp>

#include "../allocations.hpp"

namespace portolan::comm {
namespace {

using test::allocations;

int launches = 0;

class Cost : public testing::Test {
 protected:
  using Cube = Kokkos::View<double***>;
  Communicator world{MPI_COMM_WORLD};
  Grid<3> grid{world, {.cells = {8, 8, 8}, .periodic = {true, true, true}}};
  Cube u = make_field<Cube>("u", grid, 1);
  Cube v = make_field<Cube>("v", grid, 1);
};

TEST_F(Cost, AnExchangeAllocatesNothing) {
  if (allocations() == 0) GTEST_SKIP() << "allocations are not counted under the address sanitizer";
  for (const HaloMethod method : {HaloMethod::automatic, HaloMethod::persistent}) {
    const long at_first = allocations();
    Halo halo{grid, {u, v}, {.method = method}};
    halo.exchange(u, v);
    const long planned = allocations();
    halo.exchange(v, u);
    halo.start(u, v).wait();
    halo.accumulate(u, v);
    EXPECT_EQ(allocations() - planned, 0);
    EXPECT_GT(planned, at_first);
  }
}

TEST_F(Cost, DeviceFieldsTakeOnePackAndOneUnpack) {
  std::vector<Field> fields;
  for (const Field& field : {Field{u}, Field{v}}) {
    halo_impl::FieldShape shape = field.shape();
    shape.on_device = true;  // without a GPU, this takes the GPU's path on the CPU
    fields.emplace_back(field.data(), shape);
  }
  Halo halo{grid, fields, {.method = HaloMethod::persistent}};
  namespace tools = Kokkos::Tools::Experimental;
  tools::set_begin_parallel_for_callback(
      [](const char*, std::uint32_t, std::uint64_t*) { ++launches; });
  halo.exchange(fields);
  halo.accumulate(fields);
  tools::set_begin_parallel_for_callback(nullptr);
  EXPECT_EQ(launches, world.size() == 1 ? 2 : 4);
}

}  // namespace
}  // namespace portolan::comm
