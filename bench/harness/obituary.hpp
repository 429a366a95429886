#pragma once

#include <optional>
#include <string>

#include <portolan/bench/results/journal.hpp>

namespace portolan::bench {

/// What a rank leaves behind if a point ends the run: a message, and that point as failed in the
/// journal, so that a resumed run goes on after it.
class Obituary {
 public:
  /// `failed` has the reason, which the message gives after the point's label.
  Obituary(const Result& failed, const std::optional<Journal::Bookmark>& journal);

  /// Safe in a signal handler, and beside a thread that is stuck.
  void publish() const noexcept;

 private:
  std::string message_;
  std::optional<LastResult> result_;
};

}  // namespace portolan::bench
