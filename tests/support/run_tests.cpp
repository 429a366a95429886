#include <portolan/tests/support/run_tests.hpp>

#include <iostream>

#include <gmock/gmock.h>

#include <portolan/comm/core/mpi.hpp>

namespace portolan::test {
namespace {

class FailurePrinter : public testing::EmptyTestEventListener {
 public:
  explicit FailurePrinter(int rank) : rank_{rank} {}

  void OnTestPartResult(const testing::TestPartResult& result) override {
    if (result.failed()) std::cerr << "rank " << rank_ << ": " << result << '\n';
  }

 private:
  int rank_;
};

}  // namespace

int run_tests(int& argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  if (const int rank = comm::rank_of(MPI_COMM_WORLD); rank != 0) {
    auto& listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new FailurePrinter{rank});
  }
  return RUN_ALL_TESTS();
}

}  // namespace portolan::test
