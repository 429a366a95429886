// Heat spreading through a periodic cube, on any number of ranks and on any back end.
#include <cmath>
#include <cstdio>

#include <portolan/comm/halo.hpp>

namespace comm = portolan::comm;
using Field = Kokkos::View<double***>;

void update(const comm::Communicator& world, comm::Box<3> box, const Field& u, const Field& next) {
  comm::for_each_cell(
      "heat", world.space(), box, KOKKOS_LAMBDA(long i, long j, long k) {
        const double around = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) +
                              u(i, j, k - 1) + u(i, j, k + 1);
        next(i, j, k) = u(i, j, k) + 0.1 * (around - 6 * u(i, j, k));
      });
}

bool solve(const comm::Communicator& world) {
  const comm::Grid<3> grid{world, {.cells = {32, 32, 32}, .periodic = {true, true, true}}};
  Field u = comm::make_field<Field>("u", grid, 1), next = comm::make_field<Field>("next", grid, 1);
  comm::Halo halo{grid, u, {.width = 1, .neighbours = comm::Neighbours::faces}};

  // One wave along the diagonal, which keeps its shape and fades at a known rate.
  const auto origin = grid.piece().begin;
  const double angle = M_PI / 16, phase = angle * double(origin[0] + origin[1] + origin[2] - 3);
  comm::for_each_cell(
      "wave", world.space(), halo.owned(), KOKKOS_LAMBDA(long i, long j, long k) {
        u(i, j, k) = cos(phase + angle * double(i + j + k));
      });

  const auto boundary = halo.boundary();
  for (int step = 0; step < 100; ++step, std::swap(u, next)) {
    auto pending = halo.start(u);
    update(world, halo.interior(), u, next);
    pending.wait();
    for (const auto& box : boundary) update(world, box, u, next);
  }

  double found = 0;
  const double exact = cos(phase + 3 * angle) * pow(0.4 + 0.6 * cos(angle), 100);
  Kokkos::deep_copy(found, Kokkos::subview(u, 1, 1, 1));
  std::printf("rank %d: %.12f, exactly %.12f\n", world.rank(), found, exact);
  return std::abs(found - exact) < 1e-12;
}

int main(int argc, char** argv) {
  Kokkos::initialize(argc, argv);
  MPI_Init(&argc, &argv);
  const bool right = solve(comm::Communicator{MPI_COMM_WORLD});
  MPI_Finalize();
  Kokkos::finalize();
  return right ? 0 : 1;
}
