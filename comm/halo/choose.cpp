#include <portolan/comm/halo/choose.hpp>

#include <algorithm>
#include <optional>
#include <utility>

#include <portolan/comm/halo/trial_timer.hpp>

namespace portolan::comm::halo_impl {
namespace {

using enum HaloMethod;

// What the choice of methods depends on. It is the same on all ranks.
struct Situation {
  bool on_device = false;
  bool near_peers = false;  // some rank has a peer on its own node
  bool far_peers = false;
  bool shared_fields = false;
};

Situation assess(const Communicator& world, const Layout& layout, std::span<const Field> fields) {
  const auto& directory = world.cached<FieldMemory::Directory>();
  int near = 0;
  int far = 0;
  for (const Contact& contact : layout.pattern.contacts()) {
    if (contact.rank != world.rank()) (world.topology().shares_node(contact.rank) ? near : far) = 1;
  }
  const bool plain = std::ranges::any_of(
      fields, [&](const Field& field) { return directory.locate(field.data()).field == 0; });
  std::array<int, 3> any{near, far, plain ? 1 : 0};
  PORTOLAN_MPI(MPI_Allreduce, MPI_IN_PLACE, any.data(), 3, MPI_INT, MPI_MAX, world.mpi());
  return {layout.on_device(), any[0] != 0, any[1] != 0, any[2] == 0};
}

std::optional<std::string> misfit(HaloMethod method, const Situation& here) {
  if ((method == ipc || method == device_mpi) && !here.on_device)
    return "the fields are in host memory";
  if (method == single_copy && !here.shared_fields)
    return "not all fields are SharedFields whose sharing was granted";
  if (method == self && (here.near_peers || here.far_peers))
    return "some neighbours are other ranks";
  return std::nullopt;
}

bool works_within_node(HaloMethod method) {
  return method == shared || method == single_copy || method == ipc;
}

// Keeps the fastest of the exchangers that it is offered. It times none until there are two.
class Contest {
 public:
  Contest(const Communicator& world, const Layout& layout, std::span<const Field> fields)
      : world_{world}, layout_{layout}, fields_{fields} {}

  // `method` is the part of `choice` that is on trial.
  void enter(HaloMethod method, const Choice& choice) {
    auto rival = Exchanger::open(world_, layout_, choice);
    chosen_.trials.push_back({.method = method, .refusal = rival.refusal});
    if (!rival.value) return;
    if (chosen_.exchanger) {
      if (!timer_) {
        timer_.emplace(world_, layout_, fields_);
        chosen_.trials[leader_].seconds = timer_->time(*chosen_.exchanger);
      }
      chosen_.trials.back().seconds = timer_->time(*rival.value);
      if (chosen_.trials.back().seconds >= chosen_.trials[leader_].seconds) return;
    }
    chosen_.exchanger = std::move(rival.value);
    leader_ = chosen_.trials.size() - 1;
  }

  [[nodiscard]] const Exchanger* leader() const { return chosen_.exchanger.get(); }

  Chosen result() && {
    if (!chosen_.exchanger) refuse(chosen_.trials.back().method, chosen_.trials.back().refusal);
    return std::move(chosen_);
  }

  [[noreturn]] static void refuse(HaloMethod method, const std::string& reason) {
    throw MethodUnavailable{"Halo: the method " + std::string{name(method)} +
                            " cannot run here: " + reason};
  }

 private:
  const Communicator& world_;
  const Layout& layout_;
  std::span<const Field> fields_;
  std::optional<TrialTimer> timer_;
  Chosen chosen_;
  std::size_t leader_ = 0;
};

}  // namespace

Chosen choose_exchanger(const Communicator& world, const Layout& layout,
                        std::span<const Field> fields, HaloMethod method) {
  const Situation here = assess(world, layout, fields);
  if (const auto reason = misfit(method, here)) Contest::refuse(method, *reason);
  Contest contest{world, layout, fields};
  if (!here.near_peers && !here.far_peers) {
    contest.enter(self, {});
    return std::move(contest).result();
  }
  if (method != automatic && !works_within_node(method)) {
    contest.enter(method, {.far = method});
    return std::move(contest).result();
  }

  // First the way within nodes, then the way between them, which is also the fallback.
  for (const HaloMethod near : {ipc, shared, single_copy}) {
    if (!here.near_peers || (method != automatic && method != near) || misfit(near, here)) continue;
    contest.enter(near, {near, here.far_peers ? std::optional{persistent} : std::nullopt});
  }
  const std::optional<HaloMethod> near =
      contest.leader() ? contest.leader()->choice().near : std::nullopt;
  if (!near && (method == automatic || !here.near_peers))
    contest.enter(persistent, {.far = persistent});
  if (here.on_device && contest.leader() && contest.leader()->choice().far) {
    for (const HaloMethod far : {staged, device_mpi}) contest.enter(far, {near, far});
  }
  return std::move(contest).result();
}

}  // namespace portolan::comm::halo_impl
