#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <portolan/comm/collective/executor.hpp>
#include <portolan/comm/collective/operands.hpp>

namespace portolan::comm::collective {

/// Another rank's output, for as long as the mapping of its allocation lives.
struct MappedOutput {
  portable::arch::Block mapping;
  std::byte* data;
};

/// A call with every decision made. Running it does not change it.
struct Operation {
  Operation(const Call& call, int rank, int ranks)
      : collective{call.collective},
        root{call.root},
        device{call.device},
        operands{call, rank, ranks},
        job{.arithmetic = call.arithmetic} {}

  Collective collective;
  int root;
  bool device;
  Operands operands;
  CollectiveChoice choice;
  Job job;  ///< It has no program if the MPI library does the work, or if there is none.

  /// Where the data lies while the ranks exchange it, and which sides are copied there for that.
  transport::Place place = transport::Place::host;
  bool packs_input = false;
  bool packs_output = false;
  bool packs_into_one_buffer = false;

  /// Whether all there is to do is to copy the input's bytes, if any, to the output.
  bool is_local = false;

  /// Whether the root tries a Push, which leaves the job to run only if it is refused.
  bool pushes = false;
  bool keeps_mappings = false;
  std::vector<MappedOutput> mappings;  ///< The root's, if it keeps them.

  std::unique_ptr<const Program> own_program;
  std::shared_ptr<const void> views;  ///< Keeps them alive where the caller might not.
};

}  // namespace portolan::comm::collective
