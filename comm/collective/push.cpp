#include <portolan/comm/collective/push.hpp>

#include <optional>

#include <portolan/portable/arch/allocation.hpp>

namespace portolan::comm::collective {
namespace {

namespace arch = portable::arch;

struct Offer {
  bool exists = false;
  arch::IpcHandle allocation{};
  std::ptrdiff_t offset = 0;
};

Offer offer(const Side& output) {
  std::byte* start = output.strides.contiguous() ? arch::start_of_allocation(output.data) : nullptr;
  const auto handle = start != nullptr ? arch::export_device(start) : std::nullopt;
  return handle ? Offer{true, *handle, output.data - start} : Offer{};
}

/// The outputs of all ranks but the root, or none.
template <class OfferOf>
std::vector<MappedOutput> map_all(int ranks, int root, OfferOf offer_of) {
  std::vector<MappedOutput> outputs;
  for (int peer = 0; peer < ranks; ++peer) {
    if (peer == root) continue;
    const auto [exists, allocation, offset] = offer_of(peer);
    arch::Block mapping = exists ? arch::import_device(allocation) : arch::no_block();
    if (!mapping) return {};
    std::byte* data = mapping.get() + offset;
    outputs.push_back({std::move(mapping), data});
  }
  return outputs;
}

}  // namespace

bool keep_mappings(MPI_Comm node, Operation& operation) {
  const bool is_root = rank_of(node) == operation.root;
  const auto offers = all_gather(node, is_root ? Offer{} : offer(operation.operands.output));
  if (is_root) {
    operation.mappings =
        map_all(size_of(node), operation.root, [&](int peer) { return offers[peer]; });
  }
  return operation.keeps_mappings = all_of(node, !is_root || !operation.mappings.empty());
}

Push::Push(const Operation& operation, const std::byte* input, std::byte* output, Rings& rings,
           portable::FoldRunner& folds)
    : operation_{&operation}, input_{input}, output_{output}, rings_{&rings}, folds_{&folds} {
  rings.open_round(1, 0, operation.job.signature);
}

Push::Progress Push::advance() {
  if (!rings_->may_write()) return Progress::waiting;
  const Progress progress = rings_->me() == operation_->root ? advance_root() : advance_other();
  if (progress != Progress::waiting) rings_->close_round();
  return progress;
}

Push::Progress Push::advance_other() {
  if (!std::exchange(has_offered_, true)) {
    if (!operation_->keeps_mappings) {
      rings_->line(rings_->me(), 0).put(offer(operation_->operands.output));
    }
    folds_->finish();  // earlier kernels may be using the output
    rings_->raise(0);
  }
  const int root = operation_->root;
  return rings_->raised(root, 0) ? rings_->line(root, 0).get<Progress>() : Progress::waiting;
}

Push::Progress Push::advance_root() {
  const int root = operation_->root;
  const int ranks = static_cast<int>(rings_->ranks());
  for (int peer = 0; peer < ranks; ++peer) {
    if (peer != root && !rings_->raised(peer, 0)) return Progress::waiting;
  }
  Progress answer = Progress::done;
  if (operation_->keeps_mappings) {
    write(operation_->mappings);
  } else {
    // These end before the answer goes out, for after it the others may free their outputs.
    const auto mappings =
        map_all(ranks, root, [this](int peer) { return rings_->line(peer, 0).get<Offer>(); });
    if (mappings.empty()) {
      answer = Progress::refused;
    } else {
      write(mappings);
    }
  }
  rings_->line(root, 0).put(answer);
  rings_->raise(0);
  return answer;
}

void Push::write(const std::vector<MappedOutput>& others) {
  portable::Fold copy{
      .bytes = operation_->operands.block_bytes, .source_count = 1, .sources = {input_}};
  if (output_ != input_) copy.targets[copy.target_count++] = output_;
  for (const MappedOutput& other : others) {
    copy.targets[copy.target_count++] = other.data;
    if (copy.target_count == portable::Fold::max_targets || &other == &others.back()) {
      folds_->run(copy);
      copy.target_count = 0;
    }
  }
  folds_->finish();
}

}  // namespace portolan::comm::collective
