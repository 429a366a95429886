#include <portolan/comm/transport/buffer.hpp>

#include <stdexcept>
#include <string>

namespace portolan::comm::transport {

Buffer::Buffer(Place place, std::size_t bytes) : size_{bytes} {
  namespace arch = portable::arch;
  const char* kind = "host";
  switch (place) {
    case Place::host:
      block_ = arch::allocate_host(bytes);
      break;
    case Place::pinned:
      kind = "pinned";
      block_ = arch::allocate_pinned(bytes);
      break;
    case Place::device:
      kind = "device";
      block_ = arch::allocate_device(bytes);
      break;
  }
  if (!block_) {
    throw std::runtime_error{"no room for a communication buffer of " + std::to_string(bytes) +
                             " bytes in " + kind + " memory"};
  }
}

}  // namespace portolan::comm::transport
