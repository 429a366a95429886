#pragma once
// Fields of any shape with known contents, and an oracle that shares no code with the library's
// contacts and moves: it works cell by cell from global indices.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <random>
#include <vector>

#include <portolan/comm/halo.hpp>

namespace portolan::test {

using Random = std::mt19937;

inline int draw(Random& random, int low, int high) {
  return low + static_cast<int>(random() % static_cast<unsigned>(high - low + 1));
}

/// What all fields of an exchange have in common.
struct Setting {
  comm::Communicator world;
  std::shared_ptr<const comm::detail::Decomposition> grid;
  comm::HaloOptions<3> options;
  /// Without a GPU, this runs the GPU's kernel and choice of methods on the CPU.
  bool on_device = false;
  bool shared = false;
};

/// A grid and options for all ranks of `world`. Thin pieces are likely, and one dimension in a few
/// has up to `longest` cells a rank.
Setting draw_setting(const comm::Communicator& world, Random& random, int longest);

class Specimen {
 public:
  /// Draws the element, components, order of axes and padding. All ranks draw alike.
  Specimen(const Setting& setting, Random& random);

  [[nodiscard]] comm::Field field() const { return {data_, shape_}; }

  /// Gives each owned cell its global index and the round, hashed, and each ghost something else.
  void write(int round);
  /// Wrong bytes, padding included, after the exchange that followed write(round).
  [[nodiscard]] std::size_t wrong_after(comm::halo_impl::Direction direction, int round) const;
  /// Bytes that differ from what write() stored.
  [[nodiscard]] std::size_t changed() const { return differences(written_); }

 private:
  using Cell = comm::Point<3>;
  struct Visit {
    Cell local;
    bool ghost;
    std::optional<Cell> global;  // none for a ghost that no exchange touches
  };

  void for_cells_of(int rank, const std::function<void(const Visit&)>& visit) const;
  void put(std::vector<std::byte>& image, const Cell& local, std::uint64_t key, bool add) const;
  [[nodiscard]] std::size_t differences(const std::vector<std::byte>& expected) const;

  Setting setting_;
  comm::halo_impl::FieldShape shape_;
  std::uint64_t salt_;
  std::vector<std::int64_t> word_offsets_;  // within a cell
  std::vector<std::byte> written_;
  std::unique_ptr<comm::halo_impl::FieldMemory> shared_;
  comm::transport::Buffer plain_;
  std::byte* data_ = nullptr;
};

}  // namespace portolan::test
