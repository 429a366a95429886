#include <portolan/bench/results/files.hpp>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>

#include <unistd.h>

#include <portolan/bench/results/error.hpp>

namespace portolan::bench {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path) {
  const std::ifstream file{path, std::ios::binary};
  if (!file) throw InputError{"cannot read {}: {}", path.string(), std::strerror(errno)};
  if (fs::is_directory(path)) throw InputError{"cannot read {}: it is a folder", path.string()};
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

void replace_file(const fs::path& path, std::string_view contents) {
  std::error_code ignored;
  const bool exists = fs::exists(path, ignored);
  if (exists && !fs::is_regular_file(path)) {
    throw InputError{"cannot write {}: it is not a regular file", path.string()};
  }
  const fs::path target = exists ? fs::canonical(path) : path;
  const fs::path draft = fmt::format("{}.{}.part", target.string(), getpid());
  std::ofstream file{draft, std::ios::binary};
  file << contents;
  file.close();
  if (!file || std::rename(draft.c_str(), target.c_str()) != 0) {
    const char* cause = std::strerror(errno);
    fs::remove(draft, ignored);
    throw InputError{"cannot write {}: {}", path.string(), cause};
  }
}

}  // namespace portolan::bench
