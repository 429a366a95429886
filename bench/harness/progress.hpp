#pragma once

#include <cstddef>
#include <string_view>

namespace portolan::bench {

/// One line on stderr that says what is running. It shows only on a terminal.
class Progress {
 public:
  Progress(std::size_t total, bool wanted);
  ~Progress() { clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(std::size_t done, std::string_view text) const;
  void clear() const;

 private:
  std::size_t total_;
  std::size_t columns_ = 0;  ///< 0 if nothing is shown
};

}  // namespace portolan::bench
