#pragma once
// Runs any program over any transport, without ever blocking.

#include <cstddef>
#include <cstdint>

#include <portolan/comm/collective/mailbox.hpp>
#include <portolan/comm/collective/peer_memory.hpp>
#include <portolan/comm/collective/program.hpp>
#include <portolan/comm/collective/rings.hpp>
#include <portolan/comm/collective/slicing.hpp>
#include <portolan/portable/fold.hpp>

namespace portolan::comm::collective {

/// A program, and all that it needs except the addresses of its data.
struct Job {
  const Program* program = nullptr;
  Slicing slicing;
  portable::Arithmetic arithmetic;
  bool streams_output = false;
  bool overwrites_input = false;
  std::uint16_t signature = 0;
};

class Executor {
 public:
  /// `peers` may be null if no program lends anything. It and `folds` must outlive this object.
  Executor(Rings rings, portable::FoldRunner& folds, MPI_Comm comm, const PeerMemory* peers);

  /// The longest slice with which two rounds of `program` fit in the rings; 0 if there is none.
  [[nodiscard]] std::size_t longest_slice(const Program& program) const;

  /// All ranks begin the same jobs in the same order, each when their last one is done. `job`
  /// must last until then. `mail` has Mailbox::bytes_for() bytes that MPI and the folds can reach.
  void begin(const Job& job, const std::byte* input, std::byte* output, std::byte* mail);

  /// Does all that can be done without waiting for another rank. True when the job is done.
  bool advance();

  /// Between jobs, all ranks may spend a round on a protocol of their own.
  Rings& rings() { return rings_; }

 private:
  void open_round();
  bool try_round();
  void prepare_next_call();
  bool ready(const Stage& stage);
  void run(const Stage& stage);
  void run(const Move& move);
  void copy_short(const Move& move, std::size_t start, std::size_t bytes) const;
  void fold(const Move& move, std::size_t start, std::size_t bytes);
  void signal(const Move& move);
  [[nodiscard]] const Operand* sent_in_place(const Move& move) const;
  [[nodiscard]] std::byte* address(const Operand& operand, std::size_t start) const;

  Rings rings_;
  portable::FoldRunner* folds_;
  Mailbox mailbox_;
  const PeerMemory* peers_;

  const Job* job_ = nullptr;
  std::byte* input_ = nullptr;
  std::byte* output_ = nullptr;
  bool has_mail_ = false;
  bool in_flag_lines_ = false;  // slices are so short that they travel beside their flags
  bool is_short_ = false;
  std::size_t round_ = 0;
  std::size_t stage_ = 0;
  portable::Fold fold_;
};

}  // namespace portolan::comm::collective
