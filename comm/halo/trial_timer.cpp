#include <portolan/comm/halo/trial_timer.hpp>

#include <algorithm>
#include <stdexcept>

#include <portolan/comm/core/agree.hpp>

namespace portolan::comm::halo_impl {

TrialTimer::TrialTimer(const Communicator& world, const Layout& layout,
                       std::span<const Field> fields)
    : world_{world}, fields_{fields} {
  const auto failure = first_failure(world.mpi(), [&] {
    std::size_t bytes = 0;
    for (const auto& [peer, size] : layout.message_bytes()) bytes += 2 * size;
    saved_ = {layout.on_device() ? transport::Place::device : transport::Place::host, bytes};
    for (const Field& field : fields) bases_.push_back(field.data());
    bases_.push_back(saved_.data());

    Passes passes = stash_passes(layout);
    const MoveTable save{"portolan::Halo::save", layout.walk(), std::move(passes.pack)};
    save.run(world.space(), bases_);
    portable::arch::fence(world.space(), "portolan::Halo::saved");
    restore_ = {"portolan::Halo::restore", layout.walk(), std::move(passes.unpack)};
  });
  if (failure) throw std::runtime_error{"Halo: " + *failure};
}

// Writing the rims too takes them out of the peers' caches, as a real time step would.
void TrialTimer::restore() const {
  restore_.run(world_.space(), bases_);
  portable::arch::fence(world_.space(), "portolan::Halo::restored");
}

double TrialTimer::time(Exchanger& exchanger) const {
  constexpr std::size_t warm_up = 2;  // one round for each of a link's two inboxes
  constexpr std::size_t most = 15;
  constexpr double enough_seconds = 1e-3;
  std::vector<double> samples;
  double spent = 0;
  for (std::size_t round = 0; samples.size() < (spent < enough_seconds ? most : 3); ++round) {
    PORTOLAN_MPI(MPI_Barrier, world_.mpi());
    double seconds = -MPI_Wtime();
    exchanger.start(fields_, Direction::fill);
    exchanger.finish();
    portable::arch::fence(world_.space(), "portolan::Halo::tried");
    seconds += MPI_Wtime();
    PORTOLAN_MPI(MPI_Allreduce, MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, world_.mpi());
    restore();
    if (round < warm_up) continue;
    samples.push_back(seconds);
    spent += seconds;
  }
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

}  // namespace portolan::comm::halo_impl
