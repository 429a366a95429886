#include <portolan/comm/core/agree.hpp>

#include <stdexcept>

namespace portolan::comm {

void require_same(MPI_Comm comm, const std::string& subject, const std::string& mine) {
  const std::string first = first_message(comm, mine).value_or("");
  std::optional<std::string> complaint;
  if (mine != first) {
    complaint = subject + ": the ranks disagree. Rank 0 has " + first + ". Rank " +
                std::to_string(rank_of(comm)) + " has " + mine;
  }
  if (const auto agreed = first_message(comm, complaint)) throw std::invalid_argument{*agreed};
}

}  // namespace portolan::comm
