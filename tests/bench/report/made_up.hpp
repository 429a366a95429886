#pragma once
// Results with chosen figures, for tests that know the right answer.

#include <string>
#include <utility>

#include <portolan/bench/report/source.hpp>

namespace portolan::bench::report {

/// A passed result whose samples lie within `spread` of `seconds`, as a fraction.
inline Result timed(std::string benchmark, Fields params, double seconds, double spread = 0.002) {
  const double least = seconds * (1 - spread);
  return {.benchmark = std::move(benchmark),
          .params = std::move(params),
          .seconds = Timing{seconds, least, {least, seconds * (1 + spread)}}};
}

/// A node's result, with each of the two figures that is not 0.
inline Result kernel(std::string benchmark, Fields params, double bandwidth, double rate = 0) {
  Result result = timed(std::move(benchmark), std::move(params), 1 / (bandwidth + rate));
  result.node = "node";
  if (bandwidth > 0) result.metrics["bandwidth"] = {bandwidth, "GB/s"};
  if (rate > 0) result.metrics["rate"] = {rate, "GFlop/s"};
  return result;
}

inline Result ended(Status status, const Result& like, std::string reason = "a reason") {
  return {like.benchmark, like.params, status, std::move(reason), like.node, like.ranks};
}

inline Result at_ranks(int ranks, Result result) {
  result.ranks = ranks;
  return result;
}

inline Result on_node(std::string node, Result result) {
  result.node = std::move(node);
  return result;
}

inline Source source_of(const std::string& processor, std::vector<Result> results) {
  const Machine machine{
      .host = "host", .backend = "OpenMP", .cpu = {.name = processor, .cores = 2}};
  return {processor + ".json", processor, {.machine = machine, .results = std::move(results)}};
}

}  // namespace portolan::bench::report
