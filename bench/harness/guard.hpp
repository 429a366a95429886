#pragma once

#include <portolan/bench/results/error.hpp>

namespace portolan::bench {

/// Runs a program's body, and turns an exception into one message on stderr and an exit status.
/// All ranks throw an InputError alike, so the first prints it. Any other exception may be one
/// rank's alone, so that rank prints it and ends the job.
int guarded(ExitStatus (*body)(int argc, char** argv), int argc, char** argv);

}  // namespace portolan::bench
