#pragma once

#include <optional>
#include <string_view>

#include <portolan/bench/kernels/sparse/matrix.hpp>

namespace portolan::bench::sparse {

enum class Family {
  seven_point,         ///< the Laplacian on the largest cube with at most that many cells
  twenty_seven_point,  ///< the same with edges and corners
  power_law,           ///< a row is longer than k with chance (4 / k)^1.5; its columns are random
};

/// For "7-point", "27-point" and "power-law".
std::optional<Family> family_named(std::string_view name);

Shape shape_of(Family family, std::int64_t rows);

/// The same on every machine. The shape's entries must be at most `max_count`.
Matrix generate(Family family, std::int64_t rows, Part part = {});

}  // namespace portolan::bench::sparse
