#pragma once
// The table of nccl-tests. Every line but a row starts with '#', and spaces part all columns.

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include <portolan/bench/collective/case.hpp>

namespace portolan::bench {

struct NcclFigures {
  double seconds = 0;
  std::optional<std::uint64_t> wrong;  ///< Empty if nothing was checked.
};

class NcclTable {
 public:
  explicit NcclTable(int ranks) : ranks_{ranks} {}

  static std::string header();
  /// The line for one case, measured out of place and in place.
  std::string add(const CollectiveCase& what, const std::array<NcclFigures, 2>& figures);
  [[nodiscard]] std::string footer() const;

  [[nodiscard]] std::uint64_t wrong() const { return wrong_; }

 private:
  int ranks_;
  std::uint64_t wrong_ = 0;
  double bus_total_ = 0;
  int bus_count_ = 0;
};

}  // namespace portolan::bench
