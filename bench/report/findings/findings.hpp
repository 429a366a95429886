#pragma once
// What a result file says, in plain words. A finding is left out if its benchmarks did not run.

#include <string>
#include <vector>

#include <portolan/bench/results/result.hpp>

namespace portolan::bench::report {

struct Finding {
  enum class Tone { plain, warning };

  std::string section;  ///< the id of the report's section that shows the evidence
  std::string topic;    ///< "Broadcast"
  std::string figure;   ///< "3.1x MPI"
  std::string text;     ///< whole sentences, which do not lean on `figure`
  Tone tone = Tone::plain;
};

/// The roofs, the cache levels, the kernels' share of the roofs, and slow nodes.
std::vector<Finding> node_findings(const ResultFile& file);

/// Gains over plain MPI, GPU-aware MPI, one-sided synchronisation and progress, and slow links.
std::vector<Finding> communication_findings(const ResultFile& file);

/// Failed, skipped and noisy results, and whether the run ended early.
Finding checks_finding(const ResultFile& file);

/// Whether the 95% interval of its median reaches more than a tenth to either side.
bool is_noisy(const Result& result);

/// For a terminal: each topic, with its text wrapped beside it.
std::string findings_text(const std::vector<Finding>& findings);

}  // namespace portolan::bench::report
