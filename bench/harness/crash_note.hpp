#pragma once

#include <functional>

namespace portolan::bench {

/// While it lives, a crash of this process first calls `note`, which must be safe in a signal
/// handler, and then takes the course that it would have taken. One may live at a time.
class CrashNote {
 public:
  explicit CrashNote(std::function<void()> note);
  ~CrashNote();
  CrashNote(const CrashNote&) = delete;
  CrashNote& operator=(const CrashNote&) = delete;
};

}  // namespace portolan::bench
