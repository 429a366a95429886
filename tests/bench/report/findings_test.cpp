#include <portolan/bench/report/findings/findings.hpp>

#include <algorithm>

#include <gmock/gmock.h>

#include "made_up.hpp"

namespace portolan::bench::report {
namespace {

using testing::HasSubstr;

Finding about(const std::vector<Finding>& findings, const std::string& topic) {
  const auto found = std::ranges::find(findings, topic, &Finding::topic);
  return found == findings.end() ? Finding{.figure = "absent"} : *found;
}

Result broadcast(const char* method, std::int64_t bytes, double seconds) {
  return at_ranks(4,
                  timed("collective/broadcast", {{"method", method}, {"bytes", bytes}}, seconds));
}

TEST(Findings, GiveRoofsAsSharesOfTheNominalPeak) {
  ResultFile file{.results = {kernel("memory/triad", {{"bytes", 1 << 30}}, 3000),
                              kernel("memory/copy", {{"bytes", 1 << 30}}, 2000),
                              kernel("compute/peak", {{"type", "double"}}, 0, 30000)}};
  file.machine.gpu = Processor{.peaks = {.bandwidth = 4000, .fp64 = 60000}};
  const auto findings = node_findings(file);
  EXPECT_EQ(about(findings, "Memory roof").text,
            "The triad kernel moves 3 TB/s, 75.0% of the nominal peak.");
  EXPECT_EQ(
      about(findings, "Compute roof").text,
      "FP64 reaches 30 TFlop/s, 50.0% of the nominal peak. Below 10 FP64 flops a byte, memory "
      "is the limit.");
  EXPECT_EQ(about(findings, "Cache levels").figure, "absent");
}

TEST(Findings, NameTheSlowNode) {
  ResultFile file;
  for (const auto& [node, bandwidth] : {std::pair{"a", 100}, {"b", 60}, {"c", 101}}) {
    file.results.push_back(on_node(node, kernel("memory/triad", {{"bytes", 1 << 30}}, bandwidth)));
  }
  const Finding nodes = about(node_findings(file), "Nodes");
  EXPECT_EQ(nodes.figure, "1 of 3 slow");
  EXPECT_THAT(nodes.text, HasSubstr("b (60% on memory/triad)"));
  EXPECT_EQ(about(node_findings(file), "Memory roof").figure, "100 GB/s");
}

TEST(Findings, GiveTheBestMethodAndItsGeometricMeanGain) {
  const ResultFile file{.results = {broadcast("mpi", 8, 8), broadcast("mpi", 1024, 8),
                                    broadcast("auto", 8, 4), broadcast("auto", 1024, 4),
                                    broadcast("chain", 8, 4), broadcast("chain", 1024, 1),
                                    broadcast("flat", 8, 0.1)}};
  const Finding finding = about(communication_findings(file), "Broadcast");
  EXPECT_EQ(finding.figure, "4.0x plain MPI");
  EXPECT_EQ(finding.text,
            "At 4 ranks, method=chain is 4.0x as fast as plain MPI on average from 8 B to 1 KiB, "
            "and best at 1 KiB with 8.0x.");
}

TEST(Findings, SayWhenTheLibraryLoses) {
  const ResultFile file{.results = {broadcast("mpi", 8, 1), broadcast("auto", 8, 2)}};
  const Finding finding = about(communication_findings(file), "Broadcast");
  EXPECT_THAT(finding.text, HasSubstr("2.0x slower than plain MPI at 8 B"));
  EXPECT_EQ(finding.tone, Finding::Tone::warning);
}

TEST(Findings, SayWhetherGpuAwareMpiHelps) {
  const auto verdict = [](const Result& direct) {
    ResultFile file{.results = {broadcast("mpi", 8, 2), direct}};
    file.machine.gpu.emplace();
    return about(communication_findings(file), "GPU-aware MPI").figure;
  };
  EXPECT_EQ(verdict(broadcast("mpi_device", 8, 1)), "Helps");
  EXPECT_EQ(verdict(broadcast("mpi_device", 8, 20)), "Does not help");
  EXPECT_EQ(verdict(ended(Status::skipped, broadcast("mpi_device", 8, 1))), "Not available");
  EXPECT_EQ(verdict(broadcast("auto", 8, 1)), "absent");
}

TEST(Findings, HoldALinkAgainstThoseOfItsKind) {
  ResultFile file{.results = {at_ranks(4, timed("p2p/matrix", {}, 1))}};
  for (int rank = 0; rank < 4; ++rank) {
    file.machine.bindings.push_back({4, rank, rank < 3 ? "first" : "second"});
  }
  auto& latency = file.results[0].series["latency"].values;
  latency = {0, 1, 1, 9, 1, 0, 1, 9, 1, 1, 0, 9, 9, 9, 9, 0};
  EXPECT_EQ(about(communication_findings(file), "Links").figure, "None slow");
  latency[7] = 27;
  EXPECT_THAT(about(communication_findings(file), "Links").text,
              HasSubstr("1 to 3 (3.0x worse in latency)"));
  latency.pop_back();
  EXPECT_EQ(about(communication_findings(file), "Links").figure, "absent");
}

TEST(Findings, NameWhatFailedOrIsNoisy) {
  const Result good = timed("a/good", {}, 1);
  const ResultFile file{
      .complete = false,
      .results = {good, timed("a/shaky", {}, 1, 0.2), ended(Status::skipped, good),
                  ended(Status::failed, timed("a/wrong", {}, 1))}};
  const Finding finding = checks_finding(file);
  EXPECT_EQ(finding.figure, "1 failed");
  EXPECT_EQ(finding.text,
            "The run ended early. 1 of 3 results failed, in a/wrong. 1 could not run here. 1 is "
            "noisy, with an interval beyond 10%, in a/shaky.");
  EXPECT_EQ(finding.tone, Finding::Tone::warning);
}

}  // namespace
}  // namespace portolan::bench::report
