#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <portolan/portable/arch/kokkos.hpp>
#include <portolan/portable/arch/pages.hpp>

namespace portolan::portable {

/// An uninitialised array in the memory of `Space`, for kernels that must reach the hardware's
/// limit. Copies share the elements, as Views do.
///
/// A View starts just past its header, which costs a GPU up to 2% of its bandwidth, and gets small
/// pages on a CPU. This starts on a huge page, and asks for huge pages.
template <class T>
class Array {
 public:
  Array() = default;

  Array(const std::string& label, std::size_t size, Pages pages = Pages::huge) : size_{size} {
    constexpr std::size_t page = arch::huge_page_bytes;
    const std::size_t bytes = (size * sizeof(T) + page - 1) / page * page;
    storage_ = Storage{Kokkos::view_alloc(Kokkos::WithoutInitializing, label), bytes + page};
    char* start =
        storage_.data() + (page - reinterpret_cast<std::uintptr_t>(storage_.data()) % page);
    if (!arch::on_gpu) arch::request_pages(start, bytes, pages);
    data_ = reinterpret_cast<T*>(start);
  }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// A View of the elements that does not own them.
  [[nodiscard]] Kokkos::View<T*, Memory> view() const {
    return Kokkos::View<T*, Memory>{data_, size_};
  }

  /// The first `size` elements.
  [[nodiscard]] Array first(std::size_t size) const {
    Array part = *this;
    part.size_ = size;
    return part;
  }

  [[nodiscard]] std::size_t page_bytes() const {
    return arch::on_gpu ? arch::huge_page_bytes : arch::page_bytes_at(data_);
  }

 private:
  using Storage = Kokkos::View<char*, Memory>;
  Storage storage_;
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

/// A flat policy with 64-bit indices; the default is 32 bits on a GPU.
using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::size_t>>;

}  // namespace portolan::portable
