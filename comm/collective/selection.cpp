#include <portolan/comm/collective/selection.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include <portolan/comm/collective/library.hpp>

// The thresholds come from the measurements in docs/performance.md.

namespace portolan::comm::collective {
namespace {

using Transport = CollectiveTransport;

constexpr std::size_t kib = 1024;
constexpr std::size_t mib = kib * kib;
constexpr std::size_t as_long_as_fits = std::numeric_limits<std::size_t>::max();

/// Beyond this, tables with a chunk for every rank take too long to write out.
constexpr int most_ranks_with_own_chunks = 256;

std::size_t total_bytes(const Setting& setting, const Task& task) {
  return task.block_bytes * std::max(input_blocks(task.collective, setting.ranks),
                                     output_blocks(task.collective, setting.ranks));
}

/// Mapping a View for one call takes about 55 µs, which beats only a wait for a turn on the GPU.
/// And unmapping it waits for all of the root's streams, which would defeat a request.
bool should_push(const Setting& setting, const Task& task, const CollectiveOptions& options) {
  const bool can = task.collective == Collective::broadcast && setting.device_ipc &&
                   setting.nodes == 1 && setting.ranks > 1 && options.schedule == nullptr &&
                   options.algorithm.value_or(Algorithm::flat) == Algorithm::flat;
  const bool pays = task.form == Form::plan || (task.form == Form::blocking && setting.shared_gpu);
  return can && (options.transport == Transport::single_copy ||
                 (options.transport == Transport::automatic && pays));
}

/// Each hand-over between device rings costs a kernel and a fence. Where ranks share a GPU it also
/// costs a time slice, and copies to and from the host do not.
std::size_t least_unstaged_bytes(const Setting& setting, const Task& task, bool pushes) {
  if (pushes && task.form == Form::plan) return 0;
  if (!setting.shared_gpu) return 256 * kib;
  constexpr std::array<std::size_t, all_collectives.size()> per_rank{512,  640,  768,
                                                                     1280, 1280, 1280};
  return (pushes ? 192 : per_rank.at(static_cast<std::size_t>(task.collective))) * kib *
         std::min(setting.ranks, 8);
}

bool should_stage(const Setting& setting, const Task& task, const CollectiveOptions& options) {
  const Transport transport = options.transport;
  if (transport == Transport::staged) return true;
  if (!task.device) return false;
  if (!setting.device_ipc || transport == Transport::mpi || transport == Transport::messages) {
    return true;
  }
  return transport == Transport::automatic && setting.ranks > 1 &&
         total_bytes(setting, task) <
             least_unstaged_bytes(setting, task, should_push(setting, task, options));
}

bool should_call_library(const Setting& setting, const Task& task) {
  // MPI does not promise the same bits on all ranks.
  const bool needs_schedule =
      task.collective == Collective::allreduce &&
      (task.number == portable::Number::float32 || task.number == portable::Number::float64);
  if (needs_schedule || setting.nodes == 1 ||
      !LibraryCall::can_count(task.collective, task.block_bytes, task.number)) {
    return false;
  }
  if (setting.nodes == setting.ranks || task.collective == Collective::alltoall) return true;
  // Ranks that wait for a core pay for each of the two levels.
  const bool gathers_little =
      task.collective == Collective::allgather && setting.ranks < 2 * setting.nodes;
  if ((task.collective == Collective::reduce_scatter || gathers_little) && setting.crowded &&
      task.block_bytes < 8 * kib) {
    return true;
  }
  // These send each block in a message of its own, where MPI joins them.
  const bool in_blocks = !has_root(task.collective) && task.collective != Collective::allreduce;
  return in_blocks && (setting.ranks > most_ranks_with_own_chunks ||
                       (setting.nodes > 2 && task.block_bytes < 64 * kib));
}

Algorithm between_nodes(int nodes, const Task& task) {
  const std::size_t bytes = task.block_bytes;
  switch (task.collective) {
    case Collective::broadcast:
    case Collective::reduce:
      return bytes >= nodes * mib ? Algorithm::chain : Algorithm::binomial_tree;
    case Collective::allreduce:
      // Between two nodes it sends no more than the others, in half the exchanges.
      if (bytes <= (nodes == 2 ? mib : 63 * kib)) return Algorithm::recursive_doubling;
      return nodes <= 8 ? Algorithm::scatter_allgather : Algorithm::recursive_halving;
    default:
      return Algorithm::flat;
  }
}

Algorithm on_one_device_node(int ranks, const Task& task) {
  const bool in_shares = task.collective == Collective::allreduce && ranks > 4;
  return in_shares ? Algorithm::scatter_allgather : Algorithm::flat;
}

Algorithm on_one_node(const Setting& setting, const Task& task) {
  const std::size_t peers = setting.ranks - 1;
  std::size_t most_flat = as_long_as_fits;
  if (task.collective == Collective::reduce && peers > 4) most_flat = 48 * kib / peers;
  if (task.collective == Collective::allreduce && peers > 1) {
    most_flat = 16 * kib / (peers > 4 ? peers * peers : peers);
  }
  return task.block_bytes <= most_flat ? Algorithm::flat : Algorithm::scatter_allgather;
}

bool single_copy_pays(const Setting& setting, const Task& task) {
  if (setting.quick_rings || setting.threads) return false;
  if (task.collective == Collective::broadcast) {
    return setting.ranks == 2 && setting.nodes == 1 && task.block_bytes >= 128 * kib;
  }
  if (task.collective == Collective::allgather) {
    return setting.ranks <= 4 && setting.nodes == 1 && task.block_bytes >= 256 * kib;
  }
  return task.collective == Collective::alltoall && task.block_bytes >= 64 * kib && !task.in_place;
}

std::size_t chunk_for(const Setting& setting, const Task& task, const CollectiveChoice& choice) {
  if (task.device && !choice.staged) return setting.nodes > 1 ? 4 * mib : as_long_as_fits;
  if (choice.transport == Transport::messages || setting.nodes > 1) {
    // Two messages that MPI sends eagerly beat one that needs a handshake.
    if (choice.algorithm == Algorithm::recursive_doubling && task.block_bytes <= 96 * kib)
      return 48 * kib;
    return has_root(task.collective) ? 512 * kib : mib;
  }
  if (setting.threads && task.block_bytes >= 512 * kib) return as_long_as_fits;
  if (setting.ranks == 1) return 128 * kib;
  if (choice.transport == Transport::single_copy || setting.crowded) return as_long_as_fits;
  // A pipeline of several stages needs short slices to fill.
  if (choice.algorithm == Algorithm::binomial_tree || choice.algorithm == Algorithm::chain) {
    return 8 * kib;
  }
  if (has_root(task.collective))
    return std::clamp(std::bit_floor(task.block_bytes / 8), 32 * kib, 128 * kib);
  return 128 * kib;
}

Transport transport_for(const Setting& setting, const Task& task, const CollectiveOptions& options,
                        bool on_host) {
  const bool is_open =
      options.transport == Transport::automatic || options.transport == Transport::staged;
  if (options.transport == Transport::mpi ||
      (is_open && on_host && !options.algorithm && options.schedule == nullptr &&
       should_call_library(setting, task))) {
    return Transport::mpi;
  }
  if (options.transport == Transport::messages || !setting.shared_memory)
    return Transport::messages;
  if (!on_host)
    return should_push(setting, task, options) ? Transport::single_copy : Transport::shared;
  const bool lends =
      options.transport == Transport::single_copy || (is_open && single_copy_pays(setting, task));
  const bool can_lend = setting.single_copy && !reduces(task.collective);
  return can_lend && lends ? Transport::single_copy : Transport::shared;
}

}  // namespace

CollectiveChoice choose(const Setting& setting, const Task& task,
                        const CollectiveOptions& options) {
  CollectiveChoice choice{.algorithm = options.algorithm,
                          .chunk_bytes = options.chunk_bytes,
                          .staged = should_stage(setting, task, options)};
  if (options.transport == Transport::automatic && task.device &&
      setting.ranks > most_ranks_with_own_chunks && should_call_library(setting, task)) {
    choice.staged = true;
  }
  const bool on_host = !task.device || choice.staged;
  choice.transport = transport_for(setting, task, options, on_host);
  if (choice.transport == Transport::mpi) return choice;

  if (options.schedule == nullptr) {
    if (!choice.algorithm) {
      const int nodes = choice.transport == Transport::messages ? setting.ranks : setting.nodes;
      choice.algorithm = nodes > 1 ? between_nodes(nodes, task)
                         : on_host ? on_one_node(setting, task)
                                   : on_one_device_node(setting.ranks, task);
    }
    choice.shares = default_shares(task.collective, *choice.algorithm, setting.ranks,
                                   task.block_bytes, setting.nodes > 1);
  }
  if (choice.chunk_bytes == 0) choice.chunk_bytes = chunk_for(setting, task, choice);
  return choice;
}

bool should_stream(const Setting& setting, const Task& task) {
  const int writers = task.collective == Collective::reduce ? 1 : setting.ranks / setting.nodes;
  return task.block_bytes * output_blocks(task.collective, setting.ranks) * writers >= 64 * mib;
}

}  // namespace portolan::comm::collective
