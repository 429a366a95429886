#pragma once

#include <string>

namespace portolan::bench {

/// While it lives, a crash of this process first prints `text` on stderr, and then takes the course
/// that it would have taken. One may live at a time.
class CrashNote {
 public:
  explicit CrashNote(std::string text);
  ~CrashNote();
  CrashNote(const CrashNote&) = delete;
  CrashNote& operator=(const CrashNote&) = delete;
};

}  // namespace portolan::bench
