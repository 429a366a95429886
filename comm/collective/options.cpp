#include <portolan/comm/collective/options.hpp>

#include <array>

namespace portolan::comm {

std::string_view name_of(Reduction reduction) {
  constexpr std::array names{"sum", "product", "min", "max"};
  return names.at(static_cast<std::size_t>(reduction));
}

std::string_view name_of(CollectiveTransport transport) {
  constexpr std::array names{"auto", "shared", "single_copy", "messages", "staged", "mpi"};
  return names.at(static_cast<std::size_t>(transport));
}

std::string to_string(const CollectiveChoice& choice) {
  std::string text = "the MPI library";
  if (choice.transport != CollectiveTransport::mpi) {
    text = std::string{choice.algorithm ? name_of(*choice.algorithm) : "own schedule"} + " over " +
           std::string{name_of(choice.transport)} + " in chunks of " +
           std::to_string(choice.chunk_bytes) + " bytes";
  }
  return choice.staged ? text + ", staged" : text;
}

}  // namespace portolan::comm
