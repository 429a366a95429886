#pragma once
// The baseline: the exchange that a competent user writes with Kokkos and MPI.

#include <cstdint>
#include <vector>

#include <portolan/bench/halo/benchmarks.hpp>
#include <portolan/bench/halo/domain.hpp>
#include <portolan/comm/transport/buffer.hpp>
#include <portolan/comm/window/layout.hpp>
#include <portolan/portable/arch/queue_copy.hpp>

namespace portolan::bench::halo {

/// Fields without gaps, for kernels.
template <class T>
struct FieldSet {
  Kokkos::Array<T*, max_fields> data;
  int count;
};

/// One neighbour of PlainMpi. A message holds all fields.
struct Neighbour {
  int rank = 0;
  int direction = 0;  ///< 0 to 26, the tag of what is sent; the opposite one is 26 less this
  Cells rim;
  Cells ghost;
};

std::vector<Neighbour> neighbours_of(const Domain& domain, comm::Neighbours which);

enum class Transfer { pack, unpack, add };

/// One kernel for all fields.
template <Transfer What, class T>
void transfer(const Domain::Geometry& geometry, const FieldSet<T>& fields, const Cells& cells,
              T* buffer) {
  visit(
      "transfer", cells, fields.count, KOKKOS_LAMBDA(int f, const Triple& at, std::int64_t index) {
        T& cell = fields.data[f][geometry.offset(at)];
        if (What == Transfer::pack) buffer[index] = cell;
        if (What == Transfer::unpack) cell = buffer[index];
        if (What == Transfer::add) cell += buffer[index];
      });
}

/// Irecv, a pack kernel for each neighbour, Isend, Waitall and an unpack kernel for each, on
/// buffers made once. On a GPU it fences once, and goes through pinned memory unless
/// `device_pointers`.
template <class T>
class PlainMpi {
 public:
  PlainMpi(const Domain& domain, comm::Neighbours which, const FieldSet<T>& fields,
           bool device_pointers)
      : comm_{domain.grid().communicator().mpi()},
        geometry_{domain.geometry()},
        fields_{fields},
        staged_{portable::arch::on_gpu && !device_pointers} {
    using comm::transport::Place;
    for (const Neighbour& neighbour : neighbours_of(domain, which)) {
      const std::size_t bytes = neighbour.rim.size() * fields.count * sizeof(T);
      Link& link = links_.emplace_back(Link{neighbour,
                                            comm::Layout::of<std::byte>(bytes),
                                            {Place::device, bytes},
                                            {Place::device, bytes}});
      if (!staged_) continue;
      link.pinned_out = {Place::pinned, bytes};
      link.pinned_in = {Place::pinned, bytes};
    }
    requests_.resize(2 * links_.size());
  }

  /// With `sum`, ghosts travel to their owners and are added.
  void exchange(bool sum) {
    const portable::Space space;
    MPI_Request* request = requests_.data();
    for (const Link& link : links_) {
      PORTOLAN_MPI(MPI_Irecv, (staged_ ? link.pinned_in : link.in).data(), link.message.count(),
                   link.message.type(), link.neighbour.rank, 26 - link.neighbour.direction, comm_,
                   request++);
    }
    const auto send = [&](const Link& link) {
      PORTOLAN_MPI(MPI_Isend, (staged_ ? link.pinned_out : link.out).data(), link.message.count(),
                   link.message.type(), link.neighbour.rank, link.neighbour.direction, comm_,
                   request++);
    };
    for (const Link& link : links_) {
      transfer<Transfer::pack>(geometry_, fields_, sum ? link.neighbour.ghost : link.neighbour.rim,
                               reinterpret_cast<T*>(link.out.data()));

      if (!portable::arch::on_gpu) send(link);
    }
    if (portable::arch::on_gpu) {
      // Kernels and copies go in groups: ranks that share a GPU switch contexts between the two.
      for (const Link& link : links_) {
        if (staged_)
          portable::arch::queue_copy(space, link.pinned_out.data(), link.out.data(),
                                     link.out.size());
      }
      space.fence();
      for (const Link& link : links_) send(link);
    }
    PORTOLAN_MPI(MPI_Waitall, static_cast<int>(requests_.size()), requests_.data(),
                 MPI_STATUSES_IGNORE);
    for (const Link& link : links_) {
      if (staged_)
        portable::arch::queue_copy(space, link.in.data(), link.pinned_in.data(), link.in.size());
    }
    for (const Link& link : links_) {
      T* const arrived = reinterpret_cast<T*>(link.in.data());
      if (sum) {
        transfer<Transfer::add>(geometry_, fields_, link.neighbour.rim, arrived);
      } else {
        transfer<Transfer::unpack>(geometry_, fields_, link.neighbour.ghost, arrived);
      }
    }
  }

 private:
  struct Link {
    Neighbour neighbour;
    comm::Layout message;
    comm::transport::Buffer out;
    comm::transport::Buffer in;
    comm::transport::Buffer pinned_out;
    comm::transport::Buffer pinned_in;
  };

  MPI_Comm comm_;
  Domain::Geometry geometry_;
  FieldSet<T> fields_;
  bool staged_;
  std::vector<Link> links_;
  std::vector<MPI_Request> requests_;
};

}  // namespace portolan::bench::halo
