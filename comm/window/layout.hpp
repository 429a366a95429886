#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <type_traits>

#include <portolan/comm/core/mpi.hpp>

namespace portolan::comm {

/// MPI's predefined type for an arithmetic type or std::byte.
template <class T>
MPI_Datatype predefined_type() {
  using Plain = std::remove_cv_t<T>;
  if constexpr (std::is_same_v<Plain, std::byte>) {
    return MPI_BYTE;
  } else if constexpr (std::is_same_v<Plain, float>) {
    return MPI_FLOAT;
  } else if constexpr (std::is_same_v<Plain, double>) {
    return MPI_DOUBLE;
  } else {
    static_assert(std::is_integral_v<T> && sizeof(T) <= 8, "MPI has no type for this element");
    constexpr bool sign = std::is_signed_v<T>;
    if constexpr (sizeof(T) == 1) return sign ? MPI_INT8_T : MPI_UINT8_T;
    if constexpr (sizeof(T) == 2) return sign ? MPI_INT16_T : MPI_UINT16_T;
    if constexpr (sizeof(T) == 4) return sign ? MPI_INT32_T : MPI_UINT32_T;
    if constexpr (sizeof(T) == 8) return sign ? MPI_INT64_T : MPI_UINT64_T;
  }
}

/// The shape of one message: the count and datatype that MPI takes, and the bytes that they cover.
/// Counts beyond 2^31 work. Copies share any derived type, and the last one frees it.
class Layout {
 public:
  Layout() = default;
  /// `count` of `type`, which stays the caller's and has no displacement below zero.
  Layout(std::size_t count, MPI_Datatype type);
  /// The same for a new derived type, which this commits and owns.
  static Layout adopt(std::size_t count, MPI_Datatype type);

  /// `count` adjacent elements. Those that MPI has no type for, such as structs, travel as bytes.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  static Layout of(std::size_t count) {
    if constexpr (std::is_arithmetic_v<T> && sizeof(T) <= 8) {
      return adjacent(count, predefined_type<T>(), sizeof(T));
    } else {
      return adjacent(count * sizeof(T), MPI_BYTE, 1);
    }
  }

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] MPI_Datatype type() const { return type_; }
  /// The bytes that travel.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// From the buffer's start to the end of the last byte touched, gaps included.
  [[nodiscard]] std::size_t extent() const { return extent_; }

 private:
  // These two are inline because each operation on a std::span makes a layout.
  static Layout adjacent(std::size_t count, MPI_Datatype type, std::size_t element_bytes) {
    Layout layout;
    layout.bytes_ = layout.extent_ = count * element_bytes;
    layout.set(count, type);
    return layout;
  }
  void set(std::size_t count, MPI_Datatype type) {
    if (count > std::numeric_limits<int>::max()) [[unlikely]] {
      owned_ = repeat(count, type);
    }
    count_ = owned_ ? 1 : static_cast<int>(count);
    type_ = owned_ ? *owned_ : type;
  }
  /// One type for more elements than an int can count.
  static std::shared_ptr<MPI_Datatype> repeat(std::size_t count, MPI_Datatype type);

  int count_ = 0;
  MPI_Datatype type_ = MPI_BYTE;
  std::size_t bytes_ = 0;
  std::size_t extent_ = 0;
  std::shared_ptr<MPI_Datatype> owned_;
};

}  // namespace portolan::comm
