#pragma once
// Checks that end alike on every rank, so that no rank is left waiting for one that threw.

#include <exception>
#include <optional>
#include <string>

#include <portolan/comm/core/mpi.hpp>

namespace portolan::comm {

/// Collective. Runs `local`, which must not communicate. If it throws anywhere, every rank gets the
/// message of the lowest rank on which it did.
template <class Local>
std::optional<std::string> first_failure(MPI_Comm comm, Local local) {
  std::optional<std::string> complaint;
  try {
    local();
  } catch (const std::exception& error) {
    complaint = error.what();
  }
  return first_message(comm, complaint);
}

/// Collective. Throws std::invalid_argument on every rank unless all describe their arguments to
/// `subject` in the same words.
void require_same(MPI_Comm comm, const std::string& subject, const std::string& mine);

}  // namespace portolan::comm
