#include <portolan/comm/halo/plan.hpp>

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>

#include <portolan/comm/core/agree.hpp>
#include <portolan/comm/halo/choose.hpp>

namespace portolan::comm::halo_impl {
namespace {

using detail::join_extents;

static_assert(max_halo_fields + 4 <= max_bases, "a launch takes the fields and two links' boxes");

[[noreturn]] void refuse(const std::string& cause) {
  throw std::invalid_argument{"Halo: " + cause};
}

// What must be the same on all ranks: all but the extents of the grid's `dimensions`.
std::string describe_contents(const FieldShape& shape, std::size_t dimensions) {
  std::string text;
  for (std::size_t axis = dimensions; axis < shape.axes; ++axis)
    text += std::to_string(shape.extents[axis]) + "x";
  constexpr std::array kinds{"float", "double"};
  text += std::to_string(shape.element_bytes) + " bytes";
  if (shape.add >= WordOp::add_float) {
    text.append(" of ").append(kinds[shape.add == WordOp::add_float ? 0 : 1]);
  } else if (shape.add != WordOp::none) {
    text += " of int" + std::to_string(8 * word_bytes(shape.add));
  }
  return text + (shape.on_device ? " on the device" : " on the host");
}

std::string describe(std::span<const Field> fields, const HaloOptions<3>& options,
                     std::size_t dimensions) {
  std::string text = "width " + join_extents(options.width.cells, dimensions) +
                     (options.neighbours == Neighbours::all ? ", all neighbours" : ", faces only") +
                     ", method " + std::string{name(options.method)} + " and these cells:";
  for (const Field& field : fields)
    text += " [" + describe_contents(field.shape(), dimensions) + "]";
  return text;
}

std::string describe(const FieldShape& shape) {
  return "extents " + join_extents(shape.extents, shape.axes) + ", byte strides " +
         join_extents(shape.strides, shape.axes) + " and elements of " +
         describe_contents(shape, max_axes);
}

void check_fields(std::span<const Field> fields, const Pattern& pattern) {
  if (fields.empty() || fields.size() > max_halo_fields) {
    refuse(std::to_string(fields.size()) + " fields; an exchange takes 1 to " +
           std::to_string(max_halo_fields));
  }
  const std::size_t dimensions = pattern.dimensions();
  for (std::size_t f = 0; f < fields.size(); ++f) {
    const FieldShape& shape = fields[f].shape();
    if (shape.axes < dimensions ||
        !std::equal(shape.extents.begin(), shape.extents.begin() + dimensions,
                    pattern.extents().begin())) {
      refuse("field " + std::to_string(f) + " on rank " + std::to_string(pattern.rank()) +
             " has extents " + join_extents(shape.extents, shape.axes) +
             ", but that rank's cells and ghosts need " +
             join_extents(pattern.extents(), dimensions));
    }
    if (shape.on_device != fields.front().shape().on_device)
      refuse("host and device fields need a Halo each");
  }
}

Layout agree_on_layout(const Communicator& world, const Decomposition& grid,
                       std::span<const Field> fields, const HaloOptions<3>& options) {
  require_same(world.mpi(), "Halo", describe(fields, options, grid.spec().dimensions));
  Layout layout{.pattern = {grid, world.rank(), options.width.cells, options.neighbours}};
  if (const auto failure =
          first_failure(world.mpi(), [&] { check_fields(fields, layout.pattern); })) {
    throw std::invalid_argument{*failure};
  }
  for (const Field& field : fields) {
    layout.fields.push_back(field.shape());
    layout.orders.push_back(order_of(field.shape()));
  }
  PORTOLAN_MPI(MPI_Bcast, layout.orders.data(), static_cast<int>(fields.size() * sizeof(AxisOrder)),
               MPI_BYTE, 0, world.mpi());
  return layout;
}

}  // namespace

Plan::Plan(const Communicator& world, const Decomposition& grid, std::span<const Field> fields,
           const HaloOptions<3>& options)
    : layout_{agree_on_layout(world, grid, fields, options)} {
  Chosen chosen = choose_exchanger(world, layout_, fields, options.method);
  exchanger_ = std::move(chosen.exchanger);
  trials_ = std::move(chosen.trials);
  leases_.reserve(fields.size());
}

Plan::~Plan() {
  // An exception cut an exchange short. MPI or a peer may still write to its buffers.
  if (in_flight_) std::ignore = exchanger_.release();
}

void Plan::start(std::span<const Field> fields, Direction direction) {
  if (in_flight_) throw std::logic_error{"Halo: the last exchange has not been waited for"};
  if (fields.size() != layout_.fields.size()) {
    refuse("given " + std::to_string(fields.size()) + " fields, but planned for " +
           std::to_string(layout_.fields.size()));
  }
  for (std::size_t f = 0; f < fields.size(); ++f) {
    if (fields[f].shape() == layout_.fields[f]) continue;
    refuse("field " + std::to_string(f) + " has " + describe(fields[f].shape()) +
           ", but was planned with " + describe(layout_.fields[f]));
  }
  if (direction == Direction::sum && !layout_.summable()) {
    refuse("accumulate needs elements made of float, double or integers; see comm::ScalarOf");
  }
  in_flight_ = true;
  exchanger_->start(fields, direction);
}

void Plan::hold(std::span<const Field> fields) {
  for (const Field& field : fields) leases_.push_back(field.lease());
}

void Plan::finish() {
  exchanger_->finish();
  leases_.clear();
  in_flight_ = false;
}

std::vector<Box3> Plan::boundary() const {
  std::array<std::size_t, 3> order{0, 1, 2};
  std::ranges::copy_if(layout_.orders.front(), order.begin(),
                       [&](std::size_t axis) { return axis < pattern().dimensions(); });
  return pattern().boundary(order);
}

HaloMethod Plan::method() const {
  const Choice& choice = exchanger_->choice();
  return choice.near.value_or(choice.far.value_or(HaloMethod::self));
}

const std::vector<Route>& Plan::routes() const { return exchanger_->routes(); }

}  // namespace portolan::comm::halo_impl
