#include <portolan/bench/harness/session.hpp>

#include <algorithm>
#include <iterator>
#include <sstream>

#include <fmt/format.h>

#include <portolan/bench/harness/describe.hpp>
#include <portolan/bench/harness/launcher.hpp>
#include <portolan/bench/results/error.hpp>
#include <portolan/bench/results/json.hpp>
#include <portolan/portable/arch/device.hpp>

namespace portolan::bench {
namespace {

std::vector<CpuSet> all_gather_cpus(MPI_Comm comm, const CpuSet& mine) {
  std::vector<CpuSet> sets;
  for (const auto& text : comm::all_gather_text(comm, fmt::format("{}", fmt::join(mine, " ")))) {
    std::istringstream numbers{text};
    sets.emplace_back(std::istream_iterator<int>{numbers}, std::istream_iterator<int>{});
  }
  return sets;
}

int sum(MPI_Comm comm, int mine) {
  PORTOLAN_MPI(MPI_Allreduce, MPI_IN_PLACE, &mine, 1, MPI_INT, MPI_SUM, comm);
  return mine;
}

std::int64_t least(MPI_Comm comm, std::int64_t mine) {
  PORTOLAN_MPI(MPI_Allreduce, MPI_IN_PLACE, &mine, 1, MPI_INT64_T, MPI_MIN, comm);
  return mine;
}

}  // namespace

void fail_together(MPI_Comm comm, const std::function<void()>& work) {
  std::optional<std::string> failure;
  try {
    work();
  } catch (const InputError& error) {
    failure = error.what();
  }
  if (const auto first = comm::first_message(comm, failure)) throw InputError{"{}", *first};
}

void on_first_rank(MPI_Comm comm, const std::function<void()>& work) {
  fail_together(comm, [&] {
    if (comm::rank_of(comm) == 0) work();
  });
}

Session::Mpi::Mpi(MpiThreads threads) {
  portable::arch::open_gpu(rank_on_node());  // a GPU-aware MPI looks for it as it starts
  if (threads == MpiThreads::multiple) {
    PORTOLAN_MPI(MPI_Init_thread, nullptr, nullptr, MPI_THREAD_MULTIPLE, &level);
  } else {
    PORTOLAN_MPI(MPI_Init, nullptr, nullptr);
    PORTOLAN_MPI(MPI_Query_thread, &level);
  }
}

Session::Mpi::~Mpi() {
  if (comm::may_free_collectively()) MPI_Finalize();
}

Session::Session(MpiThreads threads)
    : mpi_{threads},
      world_{comm::OwnedComm::duplicate(MPI_COMM_WORLD)},
      node_{comm::OwnedComm::split_by_node(world())} {
  place();
  describe();
}

void Session::place() {
  const auto masks = all_gather_cpus(node_.get(), hardware_.own_cpus());
  fail_together(world(), [&] { placement_.emplace(hardware_, masks, comm::rank_of(node_.get())); });

  // A launcher may show each rank only its own GPU, as number 0, so the number cannot tell.
  const auto gpu = portable::arch::current_gpu();
  const std::string identity = gpu ? gpu->identity : "";
  auto identities = comm::all_gather_text(node_.get(), identity);
  std::ranges::sort(identities);
  identities.erase(std::unique(identities.begin(), identities.end()), identities.end());
  const auto index = static_cast<int>(std::ranges::find(identities, identity) - identities.begin());
  device_ = comm::OwnedComm::split(node_.get(), index);
  device_name_ = gpu ? fmt::format("{}:gpu{}", host_name(), index) : host_name();
}

void Session::describe() {
  const Placement& placed = placement_.value();
  const CpuSet used = join(all_gather_cpus(node_.get(), placed.cpus()));
  const auto note = placement_note(hardware_, used, sum(node_.get(), placed.threads()));
  if (const auto first = comm::first_message(world(), note); first && is_first()) {
    fmt::print(stderr, "note: {}\n", *first);
  }

  Machine mine = describe_machine(hardware_, used);
  mine.software["mpi_thread_level"] = std::to_string(mpi_.level);
  mine.cpu.free_bytes = least(world(), mine.cpu.free_bytes);
  if (mine.gpu) mine.gpu->free_bytes = least(world(), mine.gpu->free_bytes);
  const auto text = is_first() ? std::optional{to_json(ResultFile{.machine = mine})} : std::nullopt;
  machine_ = parse_result_file(comm::first_message(world(), text).value_or("")).machine;

  const auto hosts = comm::all_gather_text(world(), mine.host);
  const auto cpus = comm::all_gather_text(world(), to_string(placed.cpus()));
  const auto threads = comm::all_gather(world(), placed.threads());
  const auto gpus = comm::all_gather(world(), placed.gpu());
  const int ranks = comm::size_of(world());
  for (int r = 0; r < ranks; ++r) {
    machine_.bindings.push_back({ranks, r, hosts[r], cpus[r], threads[r], gpus[r]});
  }
}

std::pair<comm::OwnedComm, Crew> Session::form_crew(Scope scope, int max_ranks) const {
  const bool whole_job = scope == Scope::job;
  const bool first_only = scope == Scope::one_rank || machine_.gpu.has_value();
  const bool works = whole_job ? max_ranks == 0 || comm::rank_of(world()) < max_ranks
                               : !first_only || comm::rank_of(device_.get()) == 0;
  auto members =
      comm::OwnedComm::split(whole_job ? world() : device_.get(), works ? 0 : MPI_UNDEFINED);
  const int threads = works ? placement_.value().threads() : 0;
  const Crew crew{
      .comm = members.get(),
      .adds_work = !whole_job,
      .share = threads / std::max(1.0, 1.0 * sum(device_.get(), threads)),
      .node_ranks = sum(node_.get(), works ? 1 : 0),
      .gpu_ranks = sum(device_.get(), works ? 1 : 0),
      .oversubscribed = !comm::all_of(world(), !works || !placement_.value().oversubscribed())};
  return {std::move(members), crew};
}

std::optional<Crew> Session::crew(Scope scope, int max_ranks) {
  const std::pair key{scope, max_ranks};
  if (!crews_.contains(key)) crews_.emplace(key, form_crew(scope, max_ranks));
  const auto& [members, crew] = crews_.at(key);
  return members ? std::optional{crew} : std::nullopt;
}

}  // namespace portolan::bench
