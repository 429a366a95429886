#pragma once

#include <optional>
#include <vector>

#include <portolan/bench/harness/plan.hpp>
#include <portolan/bench/harness/session.hpp>
#include <portolan/bench/results/journal.hpp>

namespace portolan::bench {

/// Collective. Measures one point while the ranks that sit it out sleep. Every rank gets the
/// results: one for each device, or one for the job. An exception in the benchmark fails its
/// result; if it leaves other ranks waiting, the job ends with a message. So it does after a
/// crash, or if a Scope::job benchmark hangs. Each of those leaves a failed result in `journal`.
std::vector<Result> measure_point(Session& session, const Point& point, const Budget& budget,
                                  const std::optional<Journal::Bookmark>& journal = {});

}  // namespace portolan::bench
