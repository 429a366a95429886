#include <portolan/comm/halo/options.hpp>

namespace portolan::comm {

std::string_view name(HaloMethod method) {
  switch (method) {
    case HaloMethod::automatic:
      return "auto";
    case HaloMethod::self:
      return "self";
    case HaloMethod::shared:
      return "shared";
    case HaloMethod::single_copy:
      return "single_copy";
    case HaloMethod::ipc:
      return "ipc";
    case HaloMethod::persistent:
      return "persistent";
    case HaloMethod::staged:
      return "staged";
    case HaloMethod::device_mpi:
      return "device_mpi";
    case HaloMethod::post_start:
      return "post_start";
    case HaloMethod::fence:
      return "fence";
  }
  return "unknown";
}

}  // namespace portolan::comm
