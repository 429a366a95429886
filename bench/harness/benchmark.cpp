#include <portolan/bench/harness/benchmark.hpp>

#include <algorithm>

#include <fnmatch.h>

#include <portolan/bench/harness/suggest.hpp>
#include <portolan/bench/results/error.hpp>

namespace portolan::bench {
namespace {

bool matches(const std::string& pattern, const std::string& name) {
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0 || name.starts_with(pattern + '/');
}

}  // namespace

void Registry::add(Benchmark benchmark) {
  if (std::ranges::count(benchmarks_, benchmark.name, &Benchmark::name) > 0) {
    throw std::logic_error{benchmark.name + " is registered twice"};
  }
  benchmarks_.push_back(std::move(benchmark));
}

std::vector<const Benchmark*> Registry::match(const std::vector<std::string>& patterns) const {
  std::vector<const Benchmark*> matched;
  std::vector<std::string> names;
  for (const Benchmark& benchmark : benchmarks_) {
    names.push_back(benchmark.name);
    const auto selects = [&](const std::string& pattern) { return matches(pattern, names.back()); };
    if (std::ranges::any_of(patterns, selects)) matched.push_back(&benchmark);
  }
  for (const std::string& pattern : patterns) {
    if (std::ranges::none_of(names, [&](const auto& name) { return matches(pattern, name); })) {
      const std::string hint = suggestion(pattern, names);
      throw InputError{"no benchmark matches '{}'{}", pattern,
                       hint.empty() ? "; 'portolan list' shows them all" : hint};
    }
  }
  return matched;
}

}  // namespace portolan::bench
