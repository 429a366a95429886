#include <portolan/bench/results/files.hpp>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include <unistd.h>

#include <portolan/bench/results/error.hpp>
#include <portolan/bench/results/units.hpp>

namespace portolan::bench {
namespace {

namespace fs = std::filesystem;

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

File open_file(const fs::path& path, const char* mode) {
  return {std::fopen(path.c_str(), mode), std::fclose};
}

bool write_all(std::FILE* file, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), file) == text.size() && std::fflush(file) == 0;
}

}  // namespace

std::string read_file(const fs::path& path, std::uintmax_t most) {
  const auto refusal = [&](std::string_view cause) {
    return InputError{"cannot read {}: {}", path.string(), cause};
  };
  const auto make_room = [&](std::string& text, std::uintmax_t bytes) {
    if (bytes <= most) return text.reserve(bytes);
    throw refusal("it is larger than the limit of " + readable_bytes(static_cast<double>(most)));
  };
  const File file = open_file(path, "rb");
  if (!file) throw refusal(std::strerror(errno));
  if (fs::is_directory(path)) throw refusal("it is a folder");
  if (fs::is_character_file(path) || fs::is_block_file(path)) throw refusal("it is a device");

  std::string text;
  if (fs::is_regular_file(path)) make_room(text, fs::file_size(path));
  std::array<char, 1 << 16> piece;
  while (std::feof(file.get()) == 0) {
    const std::size_t count = std::fread(piece.data(), 1, piece.size(), file.get());
    if (std::ferror(file.get()) != 0) throw refusal(std::strerror(errno));
    make_room(text, text.size() + count);
    text.append(piece.data(), count);
  }
  return text;
}

void replace_file(const fs::path& path, std::string_view contents) {
  const auto refusal = [&](std::string_view cause) {
    return InputError{"cannot write {}: {}", path.string(), cause};
  };
  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  if (fs::exists(old) && !fs::is_regular_file(old)) throw refusal("it is not a regular file");
  if (fs::exists(old) && access(path.c_str(), W_OK) != 0) throw refusal(std::strerror(errno));

  const fs::path target = fs::exists(old) ? fs::canonical(path) : path;
  const fs::path draft = fmt::format("{}.{}.part", target.string(), getpid());
  const File file = open_file(draft, "wb");
  if (!file) throw refusal(std::strerror(errno));
  if (fs::exists(old)) fs::permissions(draft, old.permissions(), ignored);
  if (!write_all(file.get(), contents) || fsync(fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const char* cause = std::strerror(errno);
    fs::remove(draft, ignored);
    throw refusal(cause);
  }
}

void write_to_stdout(std::string_view text) {
  errno = EIO;  // an earlier write's cause is no longer known
  if (!write_all(stdout, text) || std::ferror(stdout) != 0) {
    throw InputError{"cannot write to stdout: {}", std::strerror(errno)};
  }
}

}  // namespace portolan::bench
