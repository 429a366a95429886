#include <portolan/bench/harness/crash_note.hpp>

#include <array>
#include <csignal>
#include <tuple>

namespace portolan::bench {
namespace {

constexpr std::array crash_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

std::function<void()> current_note;
std::array<struct sigaction, crash_signals.size()> former;

void restore_handlers() {
  for (std::size_t i = 0; i < former.size(); ++i) sigaction(crash_signals[i], &former[i], nullptr);
}

void on_crash(int signal, siginfo_t* cause, void* /*context*/) {
  current_note();
  restore_handlers();
  // A fault happens again on return, with its address. A signal that was sent does not.
  if (cause->si_code <= 0) std::ignore = std::raise(signal);
}

}  // namespace

CrashNote::CrashNote(std::function<void()> note) {
  current_note = std::move(note);
  struct sigaction action{};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO;
  for (std::size_t i = 0; i < former.size(); ++i) sigaction(crash_signals[i], &action, &former[i]);
}

CrashNote::~CrashNote() { restore_handlers(); }

}  // namespace portolan::bench
