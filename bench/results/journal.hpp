#pragma once

#include <filesystem>
#include <mutex>
#include <optional>

#include <portolan/bench/results/result.hpp>

namespace portolan::bench {

/// Keeps a run's results, and puts each on disk as it arrives. Between any two calls the file is
/// valid and marked incomplete, so a run that dies keeps what it measured.
class Journal {
 public:
  /// Replaces the file at `path`, if one is given, with `start`. Throws InputError if it cannot.
  Journal(ResultFile start, std::optional<std::filesystem::path> path);

  /// Safe from any thread. If the disk is full, throws InputError and leaves the file as it was.
  void add(const Result& result);

  /// Marks the file complete.
  void finish();

  [[nodiscard]] const ResultFile& file() const { return file_; }

 private:
  ResultFile file_;
  std::optional<std::filesystem::path> path_;
  std::mutex mutex_;
};

}  // namespace portolan::bench
