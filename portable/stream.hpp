#pragma once
// The STREAM kernels, for float and double. None of them fences.

#include <cstdint>

#include <portolan/portable/array.hpp>

namespace portolan::portable {

/// The kernels work in whole blocks of this many bytes, and throw std::invalid_argument otherwise.
inline constexpr std::size_t stream_block_bytes = 64;

/// A sum that kernels add to. It starts at 0.
class Total {
 public:
  Total();
  /// Fences.
  [[nodiscard]] double value() const;
  [[nodiscard]] double* data() const { return parts_.data(); }

 private:
  Kokkos::View<double*, Memory> parts_;
};

/// A kernel uses only the operands in its formula. Those arrays have the size of `b`.
template <class T>
struct StreamOperands {
  Array<T> a;
  Array<T> b;
  Array<T> c;
  T s = 0;
  Total total;
};

/// Streaming stores save a CPU from reading what it overwrites, but leave nothing in its caches.
enum class Stores { cached, streaming };

struct StreamOptions {
  std::int64_t passes = 1;  ///< repeats within as few launches as may be
  Stores stores = Stores::cached;
};

template <class T>
struct Stream {
  using Operands = StreamOperands<T>;

  /// a = b
  static void copy(const Space& space, const Operands& operands, const StreamOptions& options);
  /// a = s b
  static void scale(const Space& space, const Operands& operands, const StreamOptions& options);
  /// a = b + c
  static void add(const Space& space, const Operands& operands, const StreamOptions& options);
  /// a = b + s c
  static void triad(const Space& space, const Operands& operands, const StreamOptions& options);
  /// total += sum of b c, in each pass
  static void dot(const Space& space, const Operands& operands, const StreamOptions& options);
  /// total += sum of b, in each pass
  static void read(const Space& space, const Operands& operands, const StreamOptions& options);
};

extern template struct Stream<float>;
extern template struct Stream<double>;

}  // namespace portolan::portable
