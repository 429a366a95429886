#include <portolan/portable/arch/pages.hpp>

#include <cstdint>
#include <fstream>
#include <sstream>
#include <string>

#include <sys/mman.h>
#include <unistd.h>

namespace portolan::portable::arch {

void request_pages(void* start, std::size_t bytes, Pages pages) {
  // Kernels without huge pages refuse the first call, and then small pages are all there is.
  madvise(start, bytes, pages == Pages::huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  madvise(start, bytes, MADV_DONTNEED);  // the allocator may hand out pages that it used before
}

std::size_t page_bytes_at(const void* address) {
  const auto wanted = reinterpret_cast<std::uintptr_t>(address);
  std::ifstream mappings{"/proc/self/smaps"};
  bool inside = false;
  std::size_t resident = 0;
  for (std::string line; std::getline(mappings, line);) {
    std::istringstream words{line};
    std::string key;
    std::size_t kibibytes = 0;
    words >> key >> kibibytes;
    if (!key.ends_with(':')) {  // a mapping's first line: "start-end ..."
      inside = std::stoull(key, nullptr, 16) <= wanted &&
               wanted < std::stoull(key.substr(key.find('-') + 1), nullptr, 16);
    } else if (inside && key == "Rss:") {
      resident = kibibytes;
    } else if (inside && key == "AnonHugePages:" && 2 * kibibytes > resident) {
      return huge_page_bytes;
    }
  }
  return static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace portolan::portable::arch
