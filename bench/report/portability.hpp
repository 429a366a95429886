#pragma once
// Efficiencies across platforms, and the performance-portability metric of Pennycook, Sewall and
// Lee. docs/report.md gives the definitions.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <portolan/bench/report/source.hpp>

namespace portolan::bench::report {

/// An implementation on one platform. Where it did not pass there, all three are 0.
struct PlatformRun {
  double speed = 0;                         ///< bandwidth if it is sized in bytes, else its rate
  double application = 0;                   ///< over the platform's best implementation
  std::optional<double> architectural = 0;  ///< over its roofline, if that was measured
};

struct Implementation {
  std::string benchmark;
  std::string problem;      ///< the benchmark and its settings, but for size and implementation
  std::string application;  ///< the settings that choose among implementations, or "default"
  std::vector<PlatformRun> runs;  ///< one for each platform
};

struct Portability {
  std::vector<std::string> platforms;  ///< files with one platform count as one, at its best
  std::vector<Implementation> implementations;
};

Portability portability_of(Sources sources);

enum class Efficiency { application, architectural };

/// One for each platform, from 0 to 1; or none at all if one is unknown.
std::vector<double> efficiencies(const Implementation& code, Efficiency kind);

/// The harmonic mean, which is 0 if any efficiency is. Needs at least one.
double performance_portability(std::span<const double> efficiencies);

}  // namespace portolan::bench::report
