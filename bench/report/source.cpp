#include <portolan/bench/report/source.hpp>

#include <future>
#include <map>

#include <fmt/core.h>

#include <portolan/bench/results/json.hpp>
#include <portolan/bench/results/words.hpp>

namespace portolan::bench::report {

namespace {

/// The file's stem, or its folder for a survey's results.
std::string short_name(const std::filesystem::path& path) {
  return path.filename() == survey_results ? path.parent_path().filename() : path.stem();
}

}  // namespace

std::string platform_name(const Machine& machine) {
  std::string name = machine.device().name;
  name = name.substr(0, name.find(" CPU @"));
  for (const std::string_view filler : {"(R)", "(TM)", " Processor"}) {
    name = replace_all(name, filler, "");
  }
  if (name.empty()) name = machine.host.empty() ? "Unknown machine" : machine.host;
  if (machine.backend.empty()) return name;
  if (machine.gpu) return fmt::format("{} ({})", name, machine.backend);
  return fmt::format("{} ({}, {})", name, machine.backend, counted(machine.cpu.cores, "core"));
}

std::vector<Source> load_sources(const std::vector<std::string>& paths) {
  std::vector<Source> sources;
  std::vector<std::future<ResultFile>> loading;
  for (const std::string& path : paths) {
    sources.push_back({.path = result_path(path)});
    // Deferred reads run in this thread, which bounds the threads that many files take.
    constexpr std::size_t most_threads = 8;
    const auto policy = loading.size() < most_threads ? std::launch::async : std::launch::deferred;
    loading.push_back(std::async(policy, load_result_file, sources.back().path));
  }
  std::map<std::string, int> uses;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    sources[i].file = loading[i].get();
    sources[i].name = platform_name(sources[i].file.machine);
    ++uses[sources[i].name];
  }
  std::map<std::string, int> short_uses;
  for (const Source& source : sources) ++short_uses[source.name + short_name(source.path)];
  for (Source& source : sources) {
    if (uses[source.name] == 1) continue;
    const std::string tag = short_name(source.path);
    const bool suffices = !tag.empty() && short_uses[source.name + tag] == 1;
    source.name += ", " + (suffices ? tag : source.path.string());
  }
  return sources;
}

}  // namespace portolan::bench::report
