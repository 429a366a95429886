#include <portolan/bench/harness/watchdog.hpp>

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace portolan::bench {

Watchdog::Watchdog(double seconds, std::function<void()> on_hang)
    : thread_{[seconds, on_hang = std::move(on_hang)](const std::stop_token& stop) {
        constexpr int looks = 8;
        const std::chrono::duration<double> nap{seconds / looks};
        std::mutex mutex;
        std::unique_lock lock{mutex};
        std::condition_variable_any alarm;
        for (int hungry = 0; hungry < looks; hungry = fed.exchange(false) ? 0 : hungry + 1) {
          if (alarm.wait_for(lock, stop, nap, [&] { return stop.stop_requested(); })) return;
        }
        on_hang();
      }} {}

}  // namespace portolan::bench
