#pragma once
// The baseline: the exchange that a competent user writes with Kokkos and MPI.

#include <cstdint>
#include <vector>

#include <portolan/bench/halo/benchmarks.hpp>
#include <portolan/bench/halo/domain.hpp>
#include <portolan/comm/transport/buffer.hpp>
#include <portolan/comm/window/layout.hpp>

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
/// buffers made once. On a GPU it fences once, and packs into pinned memory unless
/// `device_pointers`. That is faster than packing on the device and copying.
template <class T>
class PlainMpi {
 public:
  PlainMpi(const Domain& domain, comm::Neighbours which, const FieldSet<T>& fields,
           bool device_pointers)
      : comm_{domain.grid().communicator().mpi()}, geometry_{domain.geometry()}, fields_{fields} {
    using comm::transport::Place;
    const Place place = device_pointers ? Place::device : Place::pinned;
    for (const Neighbour& neighbour : neighbours_of(domain, which)) {
      const std::size_t bytes = neighbour.rim.size() * fields.count * sizeof(T);
      links_.push_back(
          {neighbour, comm::Layout::of<std::byte>(bytes), {place, bytes}, {place, bytes}});
    }
    requests_.resize(2 * links_.size());
  }

  /// With `sum`, ghosts travel to their owners and are added.
  void exchange(bool sum) {
    MPI_Request* request = requests_.data();
    const auto post_receives = [&] {
      for (const auto& [neighbour, message, out, in] : links_) {
        PORTOLAN_MPI(MPI_Irecv, in.data(), message.count(), message.type(), neighbour.rank,
                     26 - neighbour.direction, comm_, request++);
      }
    };
    const auto send = [&](const Link& link) {
      PORTOLAN_MPI(MPI_Isend, link.out.data(), link.message.count(), link.message.type(),
                   link.neighbour.rank, link.neighbour.direction, comm_, request++);
    };
    if (!portable::arch::on_gpu) post_receives();
    for (const Link& link : links_) {
      transfer<Transfer::pack>(geometry_, fields_, sum ? link.neighbour.ghost : link.neighbour.rim,
                               reinterpret_cast<T*>(link.out.data()));
      if (!portable::arch::on_gpu) send(link);
    }
    if (portable::arch::on_gpu) {
      portable::Space{}.fence();  // only now is the last exchange surely unpacked
      post_receives();
      for (const Link& link : links_) send(link);
    }
    PORTOLAN_MPI(MPI_Waitall, static_cast<int>(requests_.size()), requests_.data(),
                 MPI_STATUSES_IGNORE);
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
  };

  MPI_Comm comm_;
  Domain::Geometry geometry_;
  FieldSet<T> fields_;
  std::vector<Link> links_;
  std::vector<MPI_Request> requests_;
};

}  // namespace portolan::bench::halo
