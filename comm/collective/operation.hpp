#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <portolan/comm/collective/executor.hpp>
#include <portolan/comm/collective/operands.hpp>

namespace portolan::comm::collective {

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

  std::unique_ptr<const Program> own_program;
  std::vector<portable::arch::Block> mappings;  ///< Those behind the job's mapped outputs.
  std::shared_ptr<const void> views;            ///< Keeps them alive where the caller might not.
};

}  // namespace portolan::comm::collective
