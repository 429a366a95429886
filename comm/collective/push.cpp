#include <portolan/comm/collective/push.hpp>

#include <portolan/portable/arch/allocation.hpp>

namespace portolan::comm::collective {
namespace {

namespace arch = portable::arch;

struct ExportedOutput {
  bool exists = false;
  arch::IpcHandle allocation{};
  std::ptrdiff_t offset = 0;
};

ExportedOutput export_output(const Side& output) {
  std::byte* start = output.strides.contiguous() ? arch::start_of_allocation(output.data) : nullptr;
  const auto handle = start != nullptr ? arch::export_device(start) : std::nullopt;
  return handle ? ExportedOutput{true, *handle, output.data - start} : ExportedOutput{};
}

/// Each rank has one flag. The others' say that their outputs are free, the root's that it is done.
Program push_program(int rank, int ranks, int root) {
  Program program{.stages = {{}}, .flags = 1, .writes_ring = true};
  const Operand input{Operand::Kind::input};
  Stage& stage = program.stages.front();
  if (rank != root) {
    stage.moves.push_back({.sources = {input}, .raises = 0});
    program.stages.push_back({.flags = {{Operand::Kind::slot, 0, root}}});
    return program;
  }
  stage.moves.push_back({.sources = {input}, .targets = {{Operand::Kind::output}}});
  for (int peer = 0; peer < ranks; ++peer) {
    if (peer == root) continue;
    stage.flags.push_back({Operand::Kind::slot, 0, peer});
    if (stage.moves.size() == 1 ||
        stage.moves.back().targets.size() == portable::Fold::max_targets) {
      stage.moves.push_back({.sources = {input}});
    }
    stage.moves.back().targets.push_back({Operand::Kind::mapped, 0, peer});
  }
  stage.moves.back().raises = 0;
  return program;
}

}  // namespace

bool may_push(const Call& call, const CollectiveOptions& options) {
  return call.device && call.collective == Collective::broadcast && options.schedule == nullptr &&
         options.algorithm.value_or(Algorithm::flat) == Algorithm::flat &&
         (options.transport == CollectiveTransport::automatic ||
          options.transport == CollectiveTransport::single_copy);
}

bool try_push(MPI_Comm node, Operation& operation) {
  const int rank = rank_of(node);
  const int root = operation.root;
  const auto outputs =
      all_gather(node, rank == root ? ExportedOutput{} : export_output(operation.operands.output));
  std::vector<arch::Block> mappings;
  std::vector<std::byte*> addresses(outputs.size());
  bool mapped = true;
  for (int peer = 0; rank == root && mapped && peer < std::ssize(outputs); ++peer) {
    if (peer == root) continue;
    const auto& [exists, allocation, offset] = outputs[peer];
    mapped = exists && mappings.emplace_back(arch::import_device(allocation));
    if (mapped) addresses[peer] = mappings.back().get() + offset;
  }
  if (!mapped) mappings.clear();
  if (!all_of(node, mapped)) return false;

  constexpr std::size_t all_at_once = std::size_t{1} << 62U;
  operation.mappings = std::move(mappings);
  operation.own_program = std::make_unique<Program>(push_program(rank, size_of(node), root));
  operation.job.program = operation.own_program.get();
  operation.job.slicing = {operation.operands.block_bytes, 1, all_at_once};
  operation.job.mapped_outputs = std::move(addresses);
  operation.choice.transport = CollectiveTransport::single_copy;
  operation.choice.chunk_bytes = operation.operands.block_bytes;
  return true;
}

}  // namespace portolan::comm::collective
