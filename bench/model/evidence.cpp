#include <portolan/bench/model/evidence.hpp>

#include <map>

#include <portolan/bench/results/json.hpp>

namespace portolan::bench::model {

std::int64_t Observation::count(std::string_view name, std::int64_t least,
                                std::int64_t most) const {
  const auto value = get<std::int64_t>(name);
  if (value < least || value > most) {
    throw InputError{"{} has a '{}' of {}, not from {} to {}",
                     label(result->benchmark, result->params),
                     name,
                     value,
                     least,
                     most};
  }
  return value;
}

std::vector<int> Observation::nodes() const {
  // A benchmark may run on the first ranks of a larger job. The smallest such job is its own.
  int job = 0;
  for (const Binding& binding : machine->bindings) {
    if (binding.ranks >= result->ranks && (job == 0 || binding.ranks < job)) job = binding.ranks;
  }
  std::vector<int> node_of(result->ranks);
  std::map<std::string, int> numbers;
  for (const Binding& binding : machine->bindings) {
    if (binding.ranks != job || binding.rank < 0 || binding.rank >= result->ranks) continue;
    node_of[binding.rank] =
        numbers.try_emplace(binding.host, static_cast<int>(numbers.size())).first->second;
  }
  return node_of;
}

std::vector<ResultFile> load_evidence(const std::vector<std::string>& paths) {
  std::vector<ResultFile> files;
  for (const std::string& path : paths) {
    files.push_back(load_result_file(result_path(path)));
    const std::string& device = files.back().machine.device().name;
    const std::string& first = files.front().machine.device().name;
    if (device != first) {
      throw InputError{"{} is from {} and {} from {}; a model has one machine", paths.front(),
                       first, path, device};
    }
  }
  return files;
}

std::vector<Observation> observations(const std::vector<ResultFile>& files,
                                      std::string_view prefix) {
  constexpr int most_ranks = 1 << 24;
  std::vector<Observation> found;
  for (const ResultFile& file : files) {
    for (const Result& result : file.results) {
      const double seconds = result.seconds ? result.seconds->median : 0;
      if (result.benchmark.starts_with(prefix) && result.status == Status::passed && seconds > 0 &&
          result.ranks >= 1 && result.ranks <= most_ranks) {
        found.push_back({&result, &file.machine, seconds});
      }
    }
  }
  return found;
}

}  // namespace portolan::bench::model
