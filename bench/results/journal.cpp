#include <portolan/bench/results/journal.hpp>

#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <unistd.h>

#include <portolan/bench/results/error.hpp>
#include <portolan/bench/results/files.hpp>
#include <portolan/bench/results/json.hpp>

namespace portolan::bench {
namespace {

/// Puts `text` before the file's closing brackets, in one write. Returns 0 or an errno value.
int insert_before_end(int file, const std::string& text) {
  const off_t size = lseek(file, 0, SEEK_END);
  // Claiming the room first means that a full disk fails here, before anything is overwritten.
  // The claim is made of spaces, which are valid after the JSON text.
  const std::string room(text.size(), ' ');
  const std::string ending = text + std::string{result_file_end};
  errno = ENOSPC;  // a short write sets none
  const bool written = pwrite(file, room.data(), room.size(), size) == std::ssize(room) &&
                       pwrite(file, ending.data(), ending.size(),
                              size - std::ssize(result_file_end)) == std::ssize(ending);
  return written ? 0 : errno;
}

}  // namespace

Journal::Journal(ResultFile start, std::optional<std::filesystem::path> path)
    : file_{std::move(start)}, path_{std::move(path)} {
  file_.complete = false;
  if (path_) replace_file(*path_, to_json(file_));
}

void Journal::add(const Result& result) {
  const std::scoped_lock lock{mutex_};
  if (path_) {
    // Rewriting the file for each result would cost a long sweep more than its measurements.
    const std::string line = (file_.results.empty() ? "\n" : ",\n") + to_json(result);
    const int file = open(path_->c_str(), O_WRONLY | O_CLOEXEC);
    const int error = file < 0 ? errno : insert_before_end(file, line);
    if (file >= 0) close(file);
    if (error != 0) throw InputError{"cannot write {}: {}", path_->string(), std::strerror(error)};
  }
  file_.results.push_back(result);
}

void Journal::finish() {
  const std::scoped_lock lock{mutex_};
  file_.complete = true;
  if (path_) replace_file(*path_, to_json(file_));
}

}  // namespace portolan::bench
