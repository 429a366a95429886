#include <portolan/bench/harness/measure_point.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <thread>

#include <portolan/bench/harness/crash_note.hpp>
#include <portolan/bench/harness/obituary.hpp>
#include <portolan/bench/harness/watchdog.hpp>
#include <portolan/bench/results/error.hpp>
#include <portolan/bench/results/json.hpp>

namespace portolan::bench {
namespace {

/// How long a rank that threw waits to learn whether the others left the benchmark too.
constexpr double patience_seconds = 10;

/// A barrier that leaves the core to the ranks at work. Returns false after `seconds`.
bool sleep_at_barrier(MPI_Comm comm, double seconds) {
  MPI_Request request = MPI_REQUEST_NULL;
  PORTOLAN_MPI(MPI_Ibarrier, comm, &request);
  const double began = now();
  for (int done = 0;;) {
    PORTOLAN_MPI(MPI_Test, &request, &done, MPI_STATUS_IGNORE);
    if (done != 0) return true;
    const double waited = now() - began;
    if (waited > seconds) return false;
    // Ranks that finish together spin for a moment; a long wait wakes ever more rarely.
    if (waited > 1e-4) {
      std::this_thread::sleep_for(std::chrono::duration<double>{std::min(waited / 16, 2e-3)});
    }
  }
}

std::optional<std::string> why_it_cannot_run(const Benchmark& benchmark, const Session& session,
                                             int ranks) {
  if (ranks < benchmark.min_ranks) {
    return fmt::format("needs {} ranks and has {}", benchmark.min_ranks, ranks);
  }
  if (benchmark.thread_multiple && !session.has_thread_multiple()) {
    return "needs MPI_THREAD_MULTIPLE, which only a run of it alone asks MPI for";
  }
  return std::nullopt;
}

/// Runs beside a thread that is stuck in MPI, so it may not call MPI, nor run any destructor.
[[noreturn]] void end_hung_run(const Obituary& obituary, int rank) {
  // The other ranks end only themselves, and only if the launcher has not done it by then.
  if (rank != 0) std::this_thread::sleep_for(std::chrono::duration<double>{patience_seconds});
  obituary.publish();
  std::fflush(stdout);
  std::_Exit(static_cast<int>(ExitStatus::failed));
}

Result measure_in_crew(const Session& session, const Crew& crew, const Point& point,
                       const Budget& budget, const std::optional<Journal::Bookmark>& journal) {
  const Benchmark& benchmark = *point.benchmark;
  const int rank = comm::rank_of(session.world());
  const auto blank = [&](Status status, std::string reason) {
    return Result{.benchmark = benchmark.name,
                  .params = point.params,
                  .status = status,
                  .reason = std::move(reason),
                  .node = benchmark.scope == Scope::job ? "" : session.device_name(),
                  .ranks = comm::size_of(crew.comm)};
  };
  const auto obituary = [&](std::string reason) {
    return Obituary{blank(Status::failed, std::move(reason)), journal};
  };
  if (auto reason = why_it_cannot_run(benchmark, session, comm::size_of(crew.comm))) {
    return blank(Status::skipped, std::move(*reason));
  }

  const CrashNote note{
      std::bind_front(&Obituary::publish, obituary(fmt::format("crashed on rank {}", rank)))};
  // A kernel on one device cannot deadlock, and may take as long as the user asks.
  std::optional<Watchdog> watchdog;
  if (benchmark.scope == Scope::job) {
    const auto reason = fmt::format("hung: no sample finished in {} s", budget.hang_seconds);
    watchdog.emplace(budget.hang_seconds, std::bind_front(end_hung_run, obituary(reason), rank));
  }

  // Made beforehand, so that ranks which threw can meet whatever the others are waiting in.
  const auto meeting = comm::OwnedComm::duplicate(crew.comm);
  Result result;
  std::optional<std::string> thrown;
  try {
    result = State{blank(Status::passed, ""), session.machine(), crew, budget}.run(benchmark.run);
  } catch (const std::exception& error) {
    thrown = error.what();
  }
  if (!sleep_at_barrier(meeting.get(), thrown ? patience_seconds : HUGE_VAL)) {
    obituary(fmt::format("on rank {}: {}", rank, thrown.value_or(""))).publish();
    MPI_Abort(MPI_COMM_WORLD, static_cast<int>(ExitStatus::failed));
  }
  auto reason = comm::first_message(meeting.get(), thrown);
  return reason ? blank(Status::failed, std::move(*reason)) : result;
}

}  // namespace

std::vector<Result> measure_point(Session& session, const Point& point, const Budget& budget,
                                  const std::optional<Journal::Bookmark>& journal) {
  std::string mine;
  if (const auto crew = session.crew(point.benchmark->scope, point.max_ranks)) {
    const Result result = measure_in_crew(session, *crew, point, budget, journal);
    if (comm::rank_of(crew->comm) == 0) mine = to_json(result);
  }
  sleep_at_barrier(session.world(), HUGE_VAL);
  std::vector<Result> results;
  for (const std::string& text : comm::all_gather_text(session.world(), mine)) {
    if (!text.empty()) results.push_back(parse_result(text));
  }
  return results;
}

}  // namespace portolan::bench
