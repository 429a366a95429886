#pragma once

namespace portolan::portable::arch {

/// Tells the CPU that the caller is polling, which frees the core for its sibling thread.
inline void spin_pause() {
#if defined(__x86_64__)
  asm volatile("pause");
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

}  // namespace portolan::portable::arch
