#include <portolan/comm/schedule/schedule.hpp>

namespace portolan::comm {
namespace {

std::uint64_t key_of(const Chunk& chunk) {
  return static_cast<std::uint64_t>(chunk.rank) << 34 |
         static_cast<std::uint64_t>(chunk.buffer) << 32 | static_cast<std::uint32_t>(chunk.index);
}

}  // namespace

std::string_view name_of(Collective collective) {
  constexpr std::array names{"broadcast", "reduce",         "allreduce",
                             "allgather", "reduce_scatter", "alltoall"};
  return names.at(static_cast<std::size_t>(collective));
}

std::string_view name_of(BufferKind buffer) {
  constexpr std::array names{"input", "output", "scratch"};
  return names.at(static_cast<std::size_t>(buffer));
}

std::string to_string(const Chunk& chunk) {
  return "rank " + std::to_string(chunk.rank) + "'s " + std::string{name_of(chunk.buffer)} + '[' +
         std::to_string(chunk.index) + ']';
}

std::uint64_t fingerprint(const Schedule& schedule) {
  std::uint64_t hash = 0;
  const auto add = [&hash](auto... values) { ((hash = mix(hash, values)), ...); };
  add(schedule.collective, schedule.root, schedule.pieces);
  for (const auto& table : schedule.steps) {
    add(table.size());
    for (const Step& step : table) {
      add(step.waits.size(), step.sources.size(), key_of(step.target));
      for (const StepId& flag : step.waits) add(flag.rank, flag.step);
      for (const Chunk& source : step.sources) add(key_of(source));
    }
  }
  return hash;
}

Writers::Writers(const Schedule& schedule) {
  for (const auto& table : schedule.steps) {
    for (std::size_t i = 0; i < table.size(); ++i) {
      steps_.try_emplace(key_of(table[i].target), static_cast<int>(i));
    }
  }
}

std::optional<int> Writers::find(const Chunk& chunk) const {
  const auto found = steps_.find(key_of(chunk));
  return found == steps_.end() ? std::nullopt : std::optional{found->second};
}

}  // namespace portolan::comm
