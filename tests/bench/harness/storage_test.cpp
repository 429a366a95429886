// The files that a run reads and writes.

#include <csignal>
#include <fstream>

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <portolan/bench/harness/free_memory.hpp>
#include <portolan/bench/results/error.hpp>
#include <portolan/bench/results/files.hpp>
#include <portolan/bench/results/journal.hpp>
#include <portolan/bench/results/json.hpp>

namespace portolan::bench {
namespace {

namespace fs = std::filesystem;

class InAFolder : public testing::Test {
 protected:
  InAFolder() { fs::create_directories(folder); }
  ~InAFolder() override { fs::remove_all(folder); }

  void write(const fs::path& name, const std::string& text) const {
    fs::create_directories((folder / name).parent_path());
    std::ofstream{folder / name} << text;
  }

  const fs::path folder = fs::temp_directory_path() / ("portolan-test-" + std::to_string(getpid()));
  const fs::path path = folder / "results.json";
  const Result result{.benchmark = "memory/triad", .status = Status::skipped, .reason = "a test"};
};

TEST_F(InAFolder, TheJournalIsValidAndIncompleteAfterEachResult) {
  Journal journal{{.command = "run"}, path};
  for (std::size_t count = 0; count < 3; ++count) {
    const ResultFile file = load_result_file(path);
    EXPECT_EQ(file.results.size(), count);
    EXPECT_FALSE(file.complete);
    journal.add(result);
  }
  journal.finish();
  EXPECT_TRUE(load_result_file(path).complete);
  EXPECT_EQ(load_result_file(path).results.size(), 3);
}

TEST_F(InAFolder, AFullDiskKeepsWhatWasMeasured) {
  Journal journal{{}, path};
  journal.add(result);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit nearly_full{fs::file_size(path) + 10, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &nearly_full);
  EXPECT_THROW(journal.add(result), InputError);
  EXPECT_THROW(replace_file(path, std::string(100'000, 'x')), InputError);
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_EQ(load_result_file(path).results.size(), 1);
  EXPECT_EQ(std::distance(fs::directory_iterator{folder}, {}), 1) << "a draft was left behind";
}

TEST_F(InAFolder, OfSeveralLastResultsOnlyTheFirstIsSaved) {
  const Journal journal{{}, path};
  LastResult{journal.bookmark(), result}.save();
  LastResult{journal.bookmark(), {.benchmark = "another"}}.save();
  const ResultFile file = load_result_file(path);
  ASSERT_EQ(file.results.size(), 1);
  EXPECT_EQ(file.results[0].benchmark, result.benchmark);
}

TEST_F(InAFolder, TheJournalLeavesAFileThatAnotherProgramWrote) {
  Journal journal{{}, path};
  replace_file(path, "another run's");
  EXPECT_THROW(journal.add(result), InputError);
  EXPECT_THROW(journal.finish(), InputError);
  EXPECT_EQ(read_file(path), "another run's");
}

TEST_F(InAFolder, ReadingRefusesWhatHasNoEndOrIsTooLarge) {
  EXPECT_THROW(read_file("/dev/zero"), InputError);
  write("results.json", "");
  fs::resize_file(path, std::uintmax_t{5} << 30);  // a hole, which takes no room
  EXPECT_THAT([&] { load_result_file(path); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("limit of 4 GiB")));
}

TEST_F(InAFolder, ReplacingKeepsPermissions) {
  constexpr auto own = fs::perms::owner_read | fs::perms::owner_write;
  write("results.json", "old");
  fs::permissions(path, own);
  replace_file(path, "new");
  EXPECT_EQ(fs::status(path).permissions(), own);
}

TEST_F(InAFolder, ReplacingFollowsALinkAndRefusesAFolder) {
  write("real", "old");
  fs::create_symlink("real", path);
  replace_file(path, "new");
  EXPECT_EQ(read_file(folder / "real"), "new");
  EXPECT_THROW(replace_file(folder, "new"), InputError);
}

TEST_F(InAFolder, FreeMemoryIsTheLeastThatAnyControlGroupLeaves) {
  write("proc/meminfo", "MemTotal: 9000 kB\nMemFree: 10 kB\nMemAvailable: 5000 kB\n");
  EXPECT_EQ(free_host_bytes(folder), 5000 * 1024);

  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  write("sys/fs/cgroup/job/memory.max", "1000\n");
  write("sys/fs/cgroup/job/memory.current", "700\n");
  write("sys/fs/cgroup/job/memory.stat", "anon 500\ninactive_file 200\n");
  EXPECT_EQ(free_host_bytes(folder), 500);

  write("proc/self/cgroup", "5:cpu:/other\n4:memory:/job\n");
  write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "2000\n");
  write("sys/fs/cgroup/memory/job/memory.usage_in_bytes", "100\n");
  EXPECT_EQ(free_host_bytes(folder), 1900);
}

}  // namespace
}  // namespace portolan::bench
