#pragma once
// A device broadcast on one node, in a single copy: the root maps the other ranks' outputs by IPC
// and writes them itself. No other rank runs a kernel, so ranks that share a GPU wait for no time
// slice. A mapping must not outlive its View, so only plans keep theirs from call to call.

#include <cstdint>
#include <vector>

#include <portolan/comm/collective/operation.hpp>
#include <portolan/comm/core/mpi.hpp>

namespace portolan::comm::collective {

/// Collective over `node`, which has all ranks. Gives the root's `operation` its mappings for good,
/// unless some rank's output is strided or cannot be mapped. All ranks fare alike.
bool keep_mappings(MPI_Comm node, Operation& operation);

/// One push on its way. It takes a round of `rings`, in which each rank has one flag: the others
/// offer their outputs beside theirs, and the root answers whether it has written them.
class Push {
 public:
  enum class Progress : std::uint8_t { waiting, done, refused };

  /// `input` and `output` are packed, and like the rest must last until the push has ended.
  Push(const Operation& operation, const std::byte* input, std::byte* output, Rings& rings,
       portable::FoldRunner& folds);

  /// Does what needs no waiting for other ranks. All of them end alike, and a refusal writes
  /// nothing.
  Progress advance();

 private:
  Progress advance_root();
  Progress advance_other();
  void write(const std::vector<MappedOutput>& others);

  const Operation* operation_;
  const std::byte* input_;
  std::byte* output_;
  Rings* rings_;
  portable::FoldRunner* folds_;
  bool has_offered_ = false;
};

}  // namespace portolan::comm::collective
