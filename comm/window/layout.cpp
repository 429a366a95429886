#include <portolan/comm/window/layout.hpp>

#include <array>

namespace portolan::comm {
namespace {

std::shared_ptr<MPI_Datatype> commit(MPI_Datatype type) {
  const auto free = [](MPI_Datatype* owned) {
    if (mpi_is_running()) MPI_Type_free(owned);
    delete owned;
  };
  std::shared_ptr<MPI_Datatype> owned{new MPI_Datatype{type}, free};
  PORTOLAN_MPI(MPI_Type_commit, owned.get());
  return owned;
}

MPI_Count stride_of(MPI_Datatype type) {
  MPI_Count lower = 0;
  MPI_Count stride = 0;
  PORTOLAN_MPI(MPI_Type_get_extent_x, type, &lower, &stride);
  return stride;
}

}  // namespace

// Whole chunks, then the rest.
std::shared_ptr<MPI_Datatype> Layout::repeat(std::size_t count, MPI_Datatype type) {
  constexpr int chunk_count = 1 << 30;
  MPI_Datatype made = MPI_DATATYPE_NULL;
  PORTOLAN_MPI(MPI_Type_contiguous, chunk_count, type, &made);
  const auto chunk = commit(made);
  const std::size_t rest = count % chunk_count;
  const std::array lengths{static_cast<int>(count / chunk_count), static_cast<int>(rest)};
  const std::array<MPI_Aint, 2> starts{0, static_cast<MPI_Aint>((count - rest) * stride_of(type))};
  const std::array types{*chunk, type};
  PORTOLAN_MPI(MPI_Type_create_struct, 2, lengths.data(), starts.data(), types.data(), &made);
  return commit(made);
}

Layout::Layout(std::size_t count, MPI_Datatype type) {
  MPI_Count size = 0;
  MPI_Count first = 0;
  MPI_Count span = 0;
  PORTOLAN_MPI(MPI_Type_size_x, type, &size);
  PORTOLAN_MPI(MPI_Type_get_true_extent_x, type, &first, &span);
  const MPI_Count stride = stride_of(type);
  if (first < 0 || stride < 0) {
    throw std::invalid_argument{"a layout's datatype must not reach below its buffer's start"};
  }
  bytes_ = count * size;
  extent_ = bytes_ == 0 ? 0 : (count - 1) * stride + first + span;
  set(count, type);
}

Layout Layout::adopt(std::size_t count, MPI_Datatype type) {
  auto owned = commit(type);
  Layout layout{count, *owned};
  // A longer type that was built on this one keeps it alive inside MPI.
  if (!layout.owned_) layout.owned_ = std::move(owned);
  return layout;
}

}  // namespace portolan::comm
