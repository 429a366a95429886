#pragma once
// What CMake knew of this build.

namespace portolan::bench::build_info {

extern const char* const version;
extern const char* const compiler;
extern const char* const flags;
extern const char* const mpiexec;
extern const char* const mpiexec_ranks_flag;

}  // namespace portolan::bench::build_info
