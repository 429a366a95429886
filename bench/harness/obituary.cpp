#include <portolan/bench/harness/obituary.hpp>

#include <tuple>

#include <fmt/core.h>
#include <unistd.h>

namespace portolan::bench {

Obituary::Obituary(const Result& failed, const std::optional<Journal::Bookmark>& journal)
    : message_{
          fmt::format("\nerror: {} {}\n", label(failed.benchmark, failed.params), failed.reason)} {
  if (journal) result_.emplace(*journal, failed);
}

void Obituary::publish() const noexcept {
  if (result_) result_->save();
  std::ignore = write(STDERR_FILENO, message_.data(), message_.size());
}

}  // namespace portolan::bench
