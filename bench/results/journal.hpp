#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include <portolan/bench/results/result.hpp>

namespace portolan::bench {

/// A result file that grows by a result at a time. Between any two calls it is valid and marked
/// incomplete, so a run that dies keeps what it measured. Every call throws InputError if the disk
/// is full or another program has changed the file, and then leaves the file as it was.
class Journal {
 public:
  /// The journal as it stands, in terms that another process can be told.
  struct Bookmark {
    std::string path;
    std::int64_t bytes = 0;
  };

  /// Replaces the file at `path` with `start`.
  Journal(ResultFile start, const std::filesystem::path& path);

  void add(const Result& result);
  /// Marks the file complete, which takes no room.
  void finish() const;

  [[nodiscard]] const Bookmark& bookmark() const { return bookmark_; }

 private:
  Bookmark bookmark_;
};

/// A result that any process of a run can add to the journal as it dies.
class LastResult {
 public:
  LastResult(Journal::Bookmark bookmark, const Result& result);

  /// Safe in a signal handler. Does nothing unless the file is still as the bookmark says, so of
  /// several processes only the first adds its result.
  void save() const noexcept;

 private:
  Journal::Bookmark bookmark_;
  std::string line_;
};

}  // namespace portolan::bench
