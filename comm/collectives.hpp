#pragma once
// Collectives on host and device Views. docs/collectives.md is the manual.
//
// Each comes in three forms: NAME blocks, start_NAME returns a request, and plan_NAME returns a
// plan that runs any number of times. What holds for all of them:
// - Every rank of `world` makes the same calls, in the same form and order, with the same element
//   type, sizes, layout, root, reduction and options. Only plans are sure to notice if not.
// - Views may be strided or empty. `in` and `out` may overlap in any way, on all ranks or none,
//   and `in` is then undefined afterwards where it is not part of `out`.
// - Device work is ordered after what is queued on `world.space()`, and no other instance is
//   fenced, except on the root of a one-shot `single_copy` broadcast, which `automatic` picks for
//   blocking calls on a shared GPU. On completion the output is ready and the input is free.
// - Bad arguments throw std::invalid_argument before anything is written.

#include <portolan/comm/collective/forms.hpp>
#include <portolan/comm/collective/options.hpp>
#include <portolan/comm/communicator.hpp>

namespace portolan::comm {

/// Copies the root's `view` into every other rank's.
template <CollectiveInput View>
  requires CollectiveOutput<View, View>
void broadcast(const Communicator& world, const View& view, Root root,
               const CollectiveOptions& options = {}) {
  collective::run_on(world, options, Collective::broadcast, view, view, root);
}
template <CollectiveInput View>
  requires CollectiveOutput<View, View>
[[nodiscard]] CollectiveRequest start_broadcast(const Communicator& world, const View& view,
                                                Root root, const CollectiveOptions& options = {}) {
  return collective::start_on(world, options, Collective::broadcast, view, view, root);
}
template <CollectiveInput View>
  requires CollectiveOutput<View, View>
[[nodiscard]] CollectivePlan plan_broadcast(const Communicator& world, const View& view, Root root,
                                            const CollectiveOptions& options = {}) {
  return collective::plan_on(world, options, Collective::broadcast, view, view, root);
}

/// Copies the root's `in` into every rank's `out`. The other ranks' `in` is ignored.
template <CollectiveInput In, CollectiveOutput<In> Out>
void broadcast(const Communicator& world, const In& in, const Out& out, Root root,
               const CollectiveOptions& options = {}) {
  collective::run_on(world, options, Collective::broadcast, in, out, root);
}
template <CollectiveInput In, CollectiveOutput<In> Out>
[[nodiscard]] CollectiveRequest start_broadcast(const Communicator& world, const In& in,
                                                const Out& out, Root root,
                                                const CollectiveOptions& options = {}) {
  return collective::start_on(world, options, Collective::broadcast, in, out, root);
}
template <CollectiveInput In, CollectiveOutput<In> Out>
[[nodiscard]] CollectivePlan plan_broadcast(const Communicator& world, const In& in, const Out& out,
                                            Root root, const CollectiveOptions& options = {}) {
  return collective::plan_on(world, options, Collective::broadcast, in, out, root);
}

/// Reduces all ranks' `in`, element by element, into the root's `out`. The others' is ignored.
template <ReductionInput In, CollectiveOutput<In> Out>
void reduce(const Communicator& world, const In& in, const Out& out, Reduction reduction, Root root,
            const CollectiveOptions& options = {}) {
  collective::run_on(world, options, Collective::reduce, in, out, root, reduction);
}
template <ReductionInput In, CollectiveOutput<In> Out>
[[nodiscard]] CollectiveRequest start_reduce(const Communicator& world, const In& in,
                                             const Out& out, Reduction reduction, Root root,
                                             const CollectiveOptions& options = {}) {
  return collective::start_on(world, options, Collective::reduce, in, out, root, reduction);
}
template <ReductionInput In, CollectiveOutput<In> Out>
[[nodiscard]] CollectivePlan plan_reduce(const Communicator& world, const In& in, const Out& out,
                                         Reduction reduction, Root root,
                                         const CollectiveOptions& options = {}) {
  return collective::plan_on(world, options, Collective::reduce, in, out, root, reduction);
}

/// Reduces all ranks' `in`, element by element, into every rank's `out`. Unless transport `mpi` is
/// forced, floating-point results have the same bits on every rank and in every repetition.
template <ReductionInput In, CollectiveOutput<In> Out>
void allreduce(const Communicator& world, const In& in, const Out& out, Reduction reduction,
               const CollectiveOptions& options = {}) {
  collective::run_on(world, options, Collective::allreduce, in, out, Root{0}, reduction);
}
template <ReductionInput In, CollectiveOutput<In> Out>
[[nodiscard]] CollectiveRequest start_allreduce(const Communicator& world, const In& in,
                                                const Out& out, Reduction reduction,
                                                const CollectiveOptions& options = {}) {
  return collective::start_on(world, options, Collective::allreduce, in, out, Root{0}, reduction);
}
template <ReductionInput In, CollectiveOutput<In> Out>
[[nodiscard]] CollectivePlan plan_allreduce(const Communicator& world, const In& in, const Out& out,
                                            Reduction reduction,
                                            const CollectiveOptions& options = {}) {
  return collective::plan_on(world, options, Collective::allreduce, in, out, Root{0}, reduction);
}

/// The same for one number on the host.
template <portable::Reducible T>
[[nodiscard]] T allreduce(const Communicator& world, T value, Reduction reduction,
                          const CollectiveOptions& options = {}) {
  const Kokkos::View<T, Kokkos::HostSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>> view{&value};
  allreduce(world, view, view, reduction, options);
  return value;
}

// The rest deal in blocks, one for each rank. They count a View's elements with the last index
// fastest, whatever its layout, so that its first index is the one that is split between the ranks.

/// Copies rank r's `in` into block r of every rank's `out`.
template <CollectiveInput In, CollectiveOutput<In> Out>
void allgather(const Communicator& world, const In& in, const Out& out,
               const CollectiveOptions& options = {}) {
  collective::run_on(world, options, Collective::allgather, in, out);
}
template <CollectiveInput In, CollectiveOutput<In> Out>
[[nodiscard]] CollectiveRequest start_allgather(const Communicator& world, const In& in,
                                                const Out& out,
                                                const CollectiveOptions& options = {}) {
  return collective::start_on(world, options, Collective::allgather, in, out);
}
template <CollectiveInput In, CollectiveOutput<In> Out>
[[nodiscard]] CollectivePlan plan_allgather(const Communicator& world, const In& in, const Out& out,
                                            const CollectiveOptions& options = {}) {
  return collective::plan_on(world, options, Collective::allgather, in, out);
}

/// Reduces block r of all ranks' `in`, element by element, into rank r's `out`.
template <ReductionInput In, CollectiveOutput<In> Out>
void reduce_scatter(const Communicator& world, const In& in, const Out& out, Reduction reduction,
                    const CollectiveOptions& options = {}) {
  collective::run_on(world, options, Collective::reduce_scatter, in, out, Root{0}, reduction);
}
template <ReductionInput In, CollectiveOutput<In> Out>
[[nodiscard]] CollectiveRequest start_reduce_scatter(const Communicator& world, const In& in,
                                                     const Out& out, Reduction reduction,
                                                     const CollectiveOptions& options = {}) {
  return collective::start_on(world, options, Collective::reduce_scatter, in, out, Root{0},
                              reduction);
}
template <ReductionInput In, CollectiveOutput<In> Out>
[[nodiscard]] CollectivePlan plan_reduce_scatter(const Communicator& world, const In& in,
                                                 const Out& out, Reduction reduction,
                                                 const CollectiveOptions& options = {}) {
  return collective::plan_on(world, options, Collective::reduce_scatter, in, out, Root{0},
                             reduction);
}

/// Copies block r of rank s's `in` into block s of rank r's `out`.
template <CollectiveInput In, CollectiveOutput<In> Out>
void alltoall(const Communicator& world, const In& in, const Out& out,
              const CollectiveOptions& options = {}) {
  collective::run_on(world, options, Collective::alltoall, in, out);
}
template <CollectiveInput In, CollectiveOutput<In> Out>
[[nodiscard]] CollectiveRequest start_alltoall(const Communicator& world, const In& in,
                                               const Out& out,
                                               const CollectiveOptions& options = {}) {
  return collective::start_on(world, options, Collective::alltoall, in, out);
}
template <CollectiveInput In, CollectiveOutput<In> Out>
[[nodiscard]] CollectivePlan plan_alltoall(const Communicator& world, const In& in, const Out& out,
                                           const CollectiveOptions& options = {}) {
  return collective::plan_on(world, options, Collective::alltoall, in, out);
}

}  // namespace portolan::comm
