#pragma once
// What `automatic` picks. It depends only on facts that all ranks share, so they all pick alike.

#include <cstddef>

#include <portolan/comm/collective/call.hpp>

namespace portolan::comm::collective {

/// The ranks of a communicator, and what the system lets them do.
struct Setting {
  int ranks = 1;
  int nodes = 1;  ///< As many as ranks where they got no shared memory.
  bool shared_memory = true;
  bool single_copy = false;
  bool quick_rings = false;  ///< Whether two copies through a ring always beat a single one.
  bool device_ipc = true;
  bool shared_gpu = false;  ///< Whether ranks take turns on a GPU anywhere.
  bool threads = false;     ///< Whether every rank has several cores to fold with.
  bool crowded = false;     ///< Whether ranks outnumber cores anywhere.
};

struct Task {
  Collective collective = Collective::broadcast;
  std::size_t block_bytes = 0;
  portable::Number number = portable::Number::uint8;
  bool device = false;
  bool in_place = false;  ///< The ranks of a broadcast or reduce differ in this.
  Form form = Form::blocking;
};

/// Fills in what `options` leave open, and replaces what the setting does not allow. The chunk
/// size is a wish, which the rings may cut down.
CollectiveChoice choose(const Setting& setting, const Task& task, const CollectiveOptions& options);

/// Whether the output is so large that writing it through the caches would only slow things down.
bool should_stream(const Setting& setting, const Task& task);

}  // namespace portolan::comm::collective
