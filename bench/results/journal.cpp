#include <portolan/bench/results/journal.hpp>

#include <array>
#include <cerrno>
#include <cstring>
#include <tuple>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <portolan/bench/results/error.hpp>
#include <portolan/bench/results/files.hpp>
#include <portolan/bench/results/json.hpp>

namespace portolan::bench {
namespace {

/// Beside errno's values: the file is not as its bookmark says.
constexpr int changed = -1;

/// Calls `edit(descriptor)`, which says whether it succeeded, on the file under a lock.
/// Returns 0 or the cause of failure.
int edit_file(const Journal::Bookmark& bookmark, const auto& edit) {
  const int file = open(bookmark.path.c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0) return errno;
  flock(file, LOCK_EX);  // some file systems have no locks, and only dying processes compete
  int error = changed;
  if (lseek(file, 0, SEEK_END) == bookmark.bytes) error = edit(file) ? 0 : errno;
  return close(file) != 0 && error == 0 ? errno : error;
}

bool write_at(int file, std::string_view text, off_t offset) {
  errno = ENOSPC;  // a short write sets none
  return pwrite(file, text.data(), text.size(), offset) == std::ssize(text);
}

/// What replaces the file's closing brackets.
std::string line_for(const Result& result) {
  return ",\n" + to_json(result) + std::string{result_file_end};
}

/// Rewriting the file for each result would cost a long sweep more than its measurements.
/// Advances `bytes`, which is the file's size.
bool append(int file, std::string_view line, std::int64_t& bytes) {
  const off_t start = bytes - std::ssize(result_file_end);
  char before = 0;
  if (pread(file, &before, 1, start - 1) != 1) return false;
  if (before == '[') line.remove_prefix(1);  // the first result follows no comma
  const off_t end = start + std::ssize(line);

  // Claiming the room first means that a full disk fails here, before anything is overwritten.
  // The claim is made of spaces, which are valid after the JSON text.
  std::array<char, 4096> spaces;
  spaces.fill(' ');
  for (off_t at = bytes; at < end; at += std::ssize(spaces)) {
    const std::string_view claim{spaces.data(), spaces.size()};
    if (!write_at(file, claim.substr(0, end - at), at)) return false;
  }
  bytes = end;
  return write_at(file, line, start);
}

void check(const Journal::Bookmark& bookmark, int error) {
  if (error == 0) return;
  throw InputError{"cannot write {}: {}", bookmark.path,
                   error == changed ? "another program has changed it" : std::strerror(error)};
}

}  // namespace

Journal::Journal(ResultFile start, const std::filesystem::path& path) {
  start.complete = false;
  const std::string text = to_json(start);
  replace_file(path, text);
  bookmark_ = {path, std::ssize(text)};
}

void Journal::add(const Result& result) {
  const std::string line = line_for(result);
  check(bookmark_,
        edit_file(bookmark_, [&](int file) { return append(file, line, bookmark_.bytes); }));
}

void Journal::finish() const {
  const auto mark = static_cast<off_t>(to_json(ResultFile{.complete = false}).find("false,"));
  check(bookmark_, edit_file(bookmark_, [&](int file) {
          return fsync(file) == 0 && write_at(file, "true, ", mark);
        }));
}

LastResult::LastResult(Journal::Bookmark bookmark, const Result& result)
    : bookmark_{std::move(bookmark)}, line_{line_for(result)} {}

void LastResult::save() const noexcept {
  std::int64_t bytes = bookmark_.bytes;
  std::ignore = edit_file(bookmark_, [&](int file) { return append(file, line_, bytes); });
}

}  // namespace portolan::bench
