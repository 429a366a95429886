#include <portolan/bench/collective/command.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <tuple>

#include <portolan/bench/collective/nccl_table.hpp>
#include <portolan/bench/collective/schedule_command.hpp>
#include <portolan/bench/collective/timing.hpp>
#include <portolan/bench/harness/runner.hpp>
#include <portolan/bench/results/option.hpp>
#include <portolan/bench/results/units.hpp>

namespace portolan::bench {
namespace {

std::vector<std::int64_t> sizes_of(const CollectiveArguments& arguments) {
  constexpr std::int64_t usual = 32 << 20;
  constexpr std::size_t most_sizes = 100'000;
  const auto& [least, most] = std::tie(arguments.min_bytes, arguments.max_bytes);
  std::int64_t size = least ? parse_option(parse_size, *least, "-b") : usual;
  const std::int64_t last = most ? parse_option(parse_size, *most, "-e") : std::max(size, usual);
  if (!least) size = std::min(size, last);
  const std::int64_t step = parse_option(parse_size, arguments.step_bytes, "-i");
  const std::int64_t factor = arguments.step_factor;
  if (size > last) throw InputError{"-b is {} bytes, which is more than -e, {}", size, last};
  if (step == 0 && factor == 1) throw InputError{"-i must be at least 1"};

  std::vector<std::int64_t> sizes{size};
  while (factor > 1 ? std::max<std::int64_t>(size, 1) <= last / (size == 0 ? 1 : factor)
                    : step <= last - size) {
    size = factor > 1 ? std::max<std::int64_t>(size * factor, 1) : size + step;
    sizes.push_back(size);
    if (sizes.size() > most_sizes) {
      throw InputError{"that is more than {} sizes; raise -i, or give -f", most_sizes};
    }
  }
  return sizes;
}

template <class Table>
auto one_or_all(const Table& table, const std::string& name, std::string_view what) {
  if (name != "all") return std::vector{value_named(table, name, what)};
  std::vector<decltype(table.front().value)> values(table.size());
  std::ranges::transform(table, values.begin(), &Table::value_type::value);
  return values;
}

/// All that can be read without knowing the ranks, so that mistakes are refused at once.
struct Request {
  explicit Request(const CollectiveArguments& arguments)
      : base{.collective = collective_named(arguments.name),
             .options = {.transport =
                             value_named(transport_names(), arguments.transport, "transport"),
                         .chunk_bytes = static_cast<std::size_t>(
                             parse_option(parse_size, arguments.chunk, "--chunk"))}},
        sizes{sizes_of(arguments)},
        types{one_or_all(type_names, arguments.type, "type")},
        ops{one_or_all(op_names, arguments.op, "reduction")} {
    base.set_method(arguments.method);
    if (!reduces(base.collective)) ops = {comm::Sum{}};
    if (arguments.root == "all" || arguments.root == "-1") {
      all_roots = true;
    } else if (arguments.root) {
      root = parse_option(parse_size, *arguments.root, "-r");
    }
    if (arguments.schedule && arguments.method != "auto") {
      throw InputError{"--schedule and --method exclude each other"};
    }
  }

  [[nodiscard]] std::vector<int> roots(int ranks, int usual) const {
    if (!has_root(base.collective)) return {0};
    if (root >= ranks)
      throw InputError{"root {} is not one of the {} ranks", root.value_or(0), ranks};
    if (!all_roots) return {static_cast<int>(root.value_or(usual))};
    std::vector<int> all(ranks);
    std::iota(all.begin(), all.end(), 0);
    return all;
  }

  CollectiveCase base;
  std::vector<std::int64_t> sizes;
  std::vector<portable::Number> types;
  std::vector<comm::Reduction> ops;
  std::optional<std::int64_t> root;
  bool all_roots = false;
};

/// Collective. Nodes may each have a file of that name, or none.
comm::Schedule load_on_all_ranks(MPI_Comm world, const std::filesystem::path& file) {
  comm::Schedule schedule;
  fail_together(world, [&] { schedule = load_schedule(file); });
  const std::uint64_t mine = fingerprint(schedule);
  if (!comm::all_of(world, comm::all_gather(world, mine).front() == mine)) {
    throw InputError{"{}: the ranks read different schedules from it", file.string()};
  }
  return schedule;
}

/// Measures cases one after another, with fixed numbers of calls.
class Meter {
 public:
  Meter(Session& session, const CollectiveArguments& arguments)
      : session_{&session},
        world_{make_communicator(session.world())},
        timing_{static_cast<Across>(arguments.average), arguments.warm_up, arguments.check != 0},
        budget_{.seconds = HUGE_VAL,
                .min_samples = arguments.iterations,
                .max_samples = arguments.iterations,
                .warm_up_seconds = 0} {}

  /// Throws InputError if `what` cannot run, without running it.
  void require(const CollectiveCase& what) {
    const Result result = run([&](State& state) { require_runnable(state, *world_, what); });
    if (result.status == Status::skipped) throw InputError{"{}", result.reason};
  }

  NcclFigures measure(const CollectiveCase& what) {
    std::uint64_t wrong = 0;
    const Result result = run([&](State& state) {
      wrong = time_collective(state, *world_, what, timing_);
      state.verify(0);  // the table has a column for wrong values, beside their time
    });
    if (!result.seconds) throw InputError{"{}", result.reason};
    PORTOLAN_MPI(MPI_Allreduce, MPI_IN_PLACE, &wrong, 1, MPI_UINT64_T, MPI_SUM, session_->world());
    return {result.seconds->median, timing_.checks ? std::optional{wrong} : std::nullopt};
  }

 private:
  Result run(std::function<void(State&)> function) {
    const Benchmark benchmark{
        .name = "collective", .run = std::move(function), .scope = Scope::job};
    return measure_point(*session_, {.benchmark = &benchmark}, budget_).at(0);
  }

  Session* session_;
  std::shared_ptr<const comm::Communicator> world_;
  CollectiveTiming timing_;
  Budget budget_;
};

std::string preamble(const CollectiveArguments& arguments, const Request& request,
                     const Machine& machine) {
  const bool by_factor = arguments.step_factor > 1;
  std::string text = fmt::format(
      "# nThread 1 nGpus {} minBytes {} maxBytes {} step: {}({}) warmup iters: {} iters: {} "
      "validation: {}\n# Portolan {} on {}, method {}\n#\n# Using devices\n",
      machine.gpu ? 1 : 0, request.sizes.front(), request.sizes.back(),
      by_factor ? arguments.step_factor : parse_size(arguments.step_bytes),
      by_factor ? "factor" : "bytes", arguments.warm_up, arguments.iterations, arguments.check,
      name_of(request.base.collective), machine.backend,
      arguments.schedule ? "own schedule" : arguments.method);
  for (const Binding& binding : machine.bindings) {
    text += fmt::format("#  Rank {:2} on {} device {} {}\n", binding.rank, binding.host,
                        binding.gpu.value_or(0), machine.device().name);
  }
  return text + "#\n" + NcclTable::header();
}

}  // namespace

ExitStatus collective_command(const CollectiveArguments& arguments) {
  Request request{arguments};
  Session session;
  std::optional<comm::Schedule> schedule;
  if (arguments.schedule) {
    request.base.options.schedule =
        &schedule.emplace(load_on_all_ranks(session.world(), *arguments.schedule));
  }
  const int ranks = comm::size_of(session.world());
  std::vector<CollectiveCase> series;
  for (const portable::Number type : request.types) {
    for (const comm::Reduction op : request.ops) {
      for (const int root : request.roots(ranks, schedule ? schedule->root : 0)) {
        series.push_back(request.base);
        series.back().arithmetic = {type, op};
        series.back().root = root;
      }
    }
  }
  Meter meter{session, arguments};
  for (const CollectiveCase& what : series) meter.require(what.sized(request.sizes.back(), ranks));

  const auto print = [&](const std::string& text) {
    if (session.is_first()) std::fputs(text.c_str(), stdout);
    std::fflush(stdout);
  };
  print(preamble(arguments, request, session.machine()));
  NcclTable table{ranks};
  for (const CollectiveCase& unsized : series) {
    for (const std::int64_t size : request.sizes) {
      CollectiveCase what = unsized.sized(size, ranks);
      const NcclFigures out_of_place = meter.measure(what);
      what.in_place = true;
      print(table.add(what, {out_of_place, meter.measure(what)}));
    }
  }
  print(table.footer());
  return table.wrong() == 0 ? ExitStatus::good : ExitStatus::failed;
}

}  // namespace portolan::bench
