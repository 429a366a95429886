#pragma once

namespace portolan::test {

/// Runs the GoogleTest tests on every rank. Rank 0 prints as usual and the others print only their
/// failures. Nothing here communicates, so a rank that fails cannot make the report hang.
int run_tests(int& argc, char** argv);

}  // namespace portolan::test
