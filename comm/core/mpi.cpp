#include <portolan/comm/core/mpi.hpp>

#include <array>
#include <exception>
#include <numeric>

namespace portolan::comm {
namespace {

std::string describe(int code, const char* call) {
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  if (MPI_Error_string(code, text.data(), &length) != MPI_SUCCESS) {
    return std::string{call} + " failed with code " + std::to_string(code);
  }
  return std::string{call} + " failed: " + text.data();
}

}  // namespace

MpiError::MpiError(int code, const char* call)
    : std::runtime_error{describe(code, call)}, code_{code} {}

bool mpi_is_running() noexcept {
  int started = 0;
  int stopped = 0;
  return MPI_Initialized(&started) == MPI_SUCCESS && MPI_Finalized(&stopped) == MPI_SUCCESS &&
         started != 0 && stopped == 0;
}

bool may_free_collectively() noexcept {
  return mpi_is_running() && std::uncaught_exceptions() == 0;
}

OwnedComm::OwnedComm(MPI_Comm comm) : comm_{comm} {
  if (comm_ != MPI_COMM_NULL) PORTOLAN_MPI(MPI_Comm_set_errhandler, comm_, MPI_ERRORS_RETURN);
}

OwnedComm::~OwnedComm() {
  if (comm_ != MPI_COMM_NULL && may_free_collectively()) MPI_Comm_free(&comm_);
}

OwnedComm OwnedComm::duplicate(MPI_Comm parent) {
  MPI_Comm comm = MPI_COMM_NULL;
  PORTOLAN_MPI(MPI_Comm_dup, parent, &comm);
  return OwnedComm{comm};
}

OwnedComm OwnedComm::split(MPI_Comm parent, int colour) {
  MPI_Comm comm = MPI_COMM_NULL;
  PORTOLAN_MPI(MPI_Comm_split, parent, colour, 0, &comm);
  return OwnedComm{comm};
}

OwnedComm OwnedComm::split_by_node(MPI_Comm parent) {
  MPI_Comm comm = MPI_COMM_NULL;
  PORTOLAN_MPI(MPI_Comm_split_type, parent, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &comm);
  return OwnedComm{comm};
}

int rank_of(MPI_Comm comm) {
  int rank = 0;
  PORTOLAN_MPI(MPI_Comm_rank, comm, &rank);
  return rank;
}

int size_of(MPI_Comm comm) {
  int size = 0;
  PORTOLAN_MPI(MPI_Comm_size, comm, &size);
  return size;
}

bool all_of(MPI_Comm comm, bool mine) {
  int all = mine ? 1 : 0;
  PORTOLAN_MPI(MPI_Allreduce, MPI_IN_PLACE, &all, 1, MPI_INT, MPI_MIN, comm);
  return all != 0;
}

std::vector<std::string> all_gather_text(MPI_Comm comm, std::string_view mine) {
  const int length = static_cast<int>(mine.size());
  const std::vector<int> lengths = all_gather(comm, length);
  std::vector<int> starts(lengths.size());
  std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
  std::string joined(static_cast<std::size_t>(starts.back()) + lengths.back(), '\0');
  PORTOLAN_MPI(MPI_Allgatherv, mine.data(), length, MPI_CHAR, joined.data(), lengths.data(),
               starts.data(), MPI_CHAR, comm);
  std::vector<std::string> texts;
  texts.reserve(lengths.size());
  for (std::size_t r = 0; r < lengths.size(); ++r) {
    texts.push_back(joined.substr(starts[r], lengths[r]));
  }
  return texts;
}

std::optional<std::string> first_message(MPI_Comm comm, const std::optional<std::string>& mine) {
  const int nobody = size_of(comm);
  int sender = mine ? rank_of(comm) : nobody;
  PORTOLAN_MPI(MPI_Allreduce, MPI_IN_PLACE, &sender, 1, MPI_INT, MPI_MIN, comm);
  if (sender == nobody) return std::nullopt;
  std::string text = mine.value_or("");
  int length = static_cast<int>(text.size());
  PORTOLAN_MPI(MPI_Bcast, &length, 1, MPI_INT, sender, comm);
  text.resize(static_cast<std::size_t>(length));
  PORTOLAN_MPI(MPI_Bcast, text.data(), length, MPI_CHAR, sender, comm);
  return text;
}

}  // namespace portolan::comm
