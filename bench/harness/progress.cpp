#include <portolan/bench/harness/progress.hpp>

#include <cstdio>

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace portolan::bench {

Progress::Progress(std::size_t total, bool wanted) : total_{total} {
  winsize window{};
  if (wanted && ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0) {
    columns_ = window.ws_col > 0 ? window.ws_col : 80;
  }
}

void Progress::show(std::size_t done, std::string_view text) const {
  if (columns_ == 0) return;
  // A line that wrapped could not be overwritten.
  fmt::print(stderr, "\r{:.{}}\033[K", fmt::format("[{}/{}] {}", done + 1, total_, text),
             columns_ - 1);
}

void Progress::clear() const {
  if (columns_ > 0) std::fputs("\r\033[K", stderr);
}

}  // namespace portolan::bench
