#pragma once
// Repeated swaps of fixed-size messages with a fixed set of peers, over each kind of transport.

#include <cstddef>
#include <memory>
#include <string>

#include <portolan/comm/communicator.hpp>
#include <portolan/comm/transport/slots.hpp>

namespace portolan::comm::transport {

/// A round is: fill the outbox, send(), receive(), read the inbox. expect() comes once in each,
/// when the last round's inbox has been read and before send(). All ranks run the same rounds.
class Link {
 public:
  Link() = default;
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  /// Collective.
  virtual ~Link() = default;

  virtual void expect() {}
  /// Before send(): this round's inbox if it is known to be full already, else null.
  [[nodiscard]] virtual std::byte* early_inbox() const { return nullptr; }
  virtual void send() = 0;
  /// Afterwards, work queued on the communicator's space finds the peers' messages in the inbox.
  virtual void receive() = 0;

  /// These two may move when send() is called: the outbox to that of the next round.
  [[nodiscard]] std::byte* outbox() const { return outbox_; }
  [[nodiscard]] std::byte* inbox() const { return inbox_; }
  [[nodiscard]] const Offsets& out_offsets() const { return out_offsets_; }
  [[nodiscard]] const Offsets& in_offsets() const { return in_offsets_; }

 protected:
  std::byte* outbox_ = nullptr;
  std::byte* inbox_ = nullptr;
  Offsets out_offsets_;
  Offsets in_offsets_;
};

/// Something that all ranks got, or else the reason, the same on all, why none did.
template <class T>
struct Granted {
  std::unique_ptr<T> value;
  std::string refusal;
};

// Opening a link is collective over `world`, which must outlive it. Boxes lie in `place`.

/// Stores into the peers' memory, with one flag a round. All peers are on the caller's node.
Granted<Link> open_shared_link(const Communicator& world, const MessageSizes& sizes, Place place);

/// Persistent sends and receives of buffers in `wire`. If that is not `place`, messages are copied
/// between the two.
Granted<Link> open_two_sided_link(const Communicator& world, const MessageSizes& sizes, Place place,
                                  Place wire);

enum class Synchronisation { post_start, fence };

/// Puts into a window from MPI_Win_allocate. `place` is host or pinned.
Granted<Link> open_one_sided_link(const Communicator& world, const MessageSizes& sizes, Place place,
                                  Synchronisation synchronisation);

}  // namespace portolan::comm::transport
