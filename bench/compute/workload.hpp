#pragma once
// The data, the counts and the check around the bytes-and-flops kernel.

#include <functional>

#include <portolan/portable/bytes_and_flops.hpp>

namespace portolan::bench {

/// For the types of portable::BytesAndFlops.
template <class T>
class Workload {
 public:
  using Shape = portable::BytesAndFlopsShape;
  using Kernel = std::function<void(const portable::Space&, const Shape&, const portable::Array<T>&,
                                    const portable::Array<T>&, const portable::Array<T>&)>;

  /// The bytes that the three arrays take.
  static double footprint(const Shape& shape);
  /// What one launch counts.
  static double bytes(const Shape& shape);
  static double operations(const Shape& shape);

  explicit Workload(const Shape& shape, Kernel kernel = portable::BytesAndFlops<T>::run);

  /// One launch that makes `times` times the shape's passes. Does not fence.
  void launch(std::int64_t times = 1) const;

  /// The elements of the result that differ, in any bit, from a scalar computation on the host,
  /// and the elements between columns that changed.
  [[nodiscard]] std::size_t count_wrong() const;

 private:
  Shape shape_;
  Kernel kernel_;
  portable::Array<T> a_;
  portable::Array<T> b_;
  portable::Array<T> c_;
};

extern template class Workload<float>;
extern template class Workload<double>;
extern template class Workload<std::uint32_t>;
extern template class Workload<std::uint64_t>;

}  // namespace portolan::bench
