#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <portolan/comm/halo/direct_reads.hpp>
#include <portolan/comm/halo/field.hpp>
#include <portolan/comm/halo/move_table.hpp>
#include <portolan/comm/halo/plan.hpp>
#include <portolan/comm/transport/link.hpp>

namespace portolan::comm::halo_impl {

/// The methods of an exchanger, the same on all ranks.
struct Choice {
  std::optional<HaloMethod> near;  ///< shared, single_copy or ipc, for peers on the same node
  std::optional<HaloMethod> far;   ///< a method of MPI, for all other peers
};

/// Runs exchanges by one choice of methods: pack, send, receive, unpack.
class Exchanger {
 public:
  /// Collective, as is destruction. `choice` must reach every peer, and suit the fields' memory.
  static transport::Granted<Exchanger> open(const Communicator& world, const Layout& layout,
                                            Choice choice);
  Exchanger(const Communicator& world, const Layout& layout, Choice choice);
  Exchanger(const Exchanger&) = delete;
  Exchanger& operator=(const Exchanger&) = delete;
  ~Exchanger();

  [[nodiscard]] const Choice& choice() const { return choice_; }
  [[nodiscard]] const std::vector<Route>& routes() const { return routes_; }

  /// `fields` must have the layout's shapes.
  void start(std::span<const Field> fields, Direction direction);
  void finish();

 private:
  struct Tables {
    MoveTable pack;
    MoveTable local;
    MoveTable unpack;
  };

  std::optional<std::string> connect(const Layout& layout);
  void build_tables(const Layout& layout);
  void await_kernels() const;
  void unpack_if_last();

  Communicator world_;
  Choice choice_;
  bool on_device_;
  std::size_t fields_;
  std::vector<Route> routes_;
  /// MPI's link comes first: it has the longest way, and needs attention to progress.
  std::vector<std::unique_ptr<transport::Link>> links_;
  std::unique_ptr<DirectReads> direct_;
  /// The fields, each link's outbox and inbox, then the peers' fields.
  std::vector<std::byte*> bases_;
  Tables fill_;
  Tables fill_directly_;
  Tables sum_;
  const Tables* running_ = nullptr;  // null once there is nothing left to finish
};

}  // namespace portolan::comm::halo_impl
