#include <portolan/comm/communicator.hpp>

#include <stdexcept>

#include <portolan/comm/transport/device_probe.hpp>

namespace portolan::comm {
namespace {

OwnedComm duplicate_checked(MPI_Comm parent, const CommunicatorOptions& options) {
  int started = 0;
  PORTOLAN_MPI(MPI_Initialized, &started);
  if (started == 0) throw std::logic_error{"Communicator: call MPI_Init first"};
  if (parent == MPI_COMM_NULL) throw std::invalid_argument{"Communicator: given MPI_COMM_NULL"};
  OwnedComm comm = OwnedComm::duplicate(parent);
  if (!all_of(comm.get(), options.sharing_group >= 0)) {
    throw std::invalid_argument{"Communicator: sharing_group must not be negative"};
  }
  return comm;
}

}  // namespace

Communicator::State::State(MPI_Comm parent, const portable::Space& instance,
                           const CommunicatorOptions& limits)
    : comm{duplicate_checked(parent, limits)},
      rank{rank_of(comm.get())},
      size{size_of(comm.get())},
      space{instance},
      options{limits},
      topology{comm.get(), limits.sharing_group},
      waiter{comm.get(), topology.crowded()} {}

Communicator::Communicator(MPI_Comm parent, const portable::Space& space,
                           const CommunicatorOptions& options)
    : state_{std::make_shared<State>(parent, space, options)} {}

bool Communicator::mpi_takes_device_pointers() const {
  std::optional<bool>& known = state_->device_pointers;
  if (!known) {
    known =
        all_of(mpi(), state_->options.allow_device_mpi) && transport::probe_device_pointers(mpi());
  }
  return *known;
}

transport::Segment Communicator::share(transport::Place place, std::size_t bytes) const {
  const CommunicatorOptions& options = state_->options;
  return {
      topology().node_comm(), place, bytes,
      place == transport::Place::device ? options.device_ipc_limit : options.shared_memory_limit};
}

transport::Segment Communicator::share_everywhere(transport::Place place, std::size_t bytes) const {
  transport::Segment segment = share(place, bytes);
  if (topology().nodes() == 1) return segment;
  const auto refusal =
      first_message(mpi(), segment ? std::nullopt : std::optional{segment.refusal()});
  return refusal ? transport::Segment::refused(*refusal) : std::move(segment);
}

}  // namespace portolan::comm
