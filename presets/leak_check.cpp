// Linked into every program under the address sanitizer, so that its leak check passes over what
// the MPI library never frees, and nothing else.

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

void __lsan_disable();
void __lsan_enable();

// Weak, since some programs do not link MPI.
[[gnu::weak]] int PMPI_Init(int* argc, char*** argv);
[[gnu::weak]] int PMPI_Init_thread(int* argc, char*** argv, int asked, int* given);

/// Some of what MPI keeps from its start comes through the C library, where the trace of calls
/// ends.
int MPI_Init(int* argc, char*** argv) {
  __lsan_disable();
  const int code = PMPI_Init(argc, argv);
  __lsan_enable();
  return code;
}

int MPI_Init_thread(int* argc, char*** argv, int asked, int* given) {
  __lsan_disable();
  const int code = PMPI_Init_thread(argc, argv, asked, given);
  __lsan_enable();
  return code;
}

/// A leak from a plug-in that has been unloaded has no name to suppress, so all stay loaded.
int dlclose(void* /*library*/) { return 0; }

/// Each is a leak with a frame in that library.
const char* __lsan_default_suppressions() {
  return "leak:libmpi.so\n"
         "leak:libopen-pal.so\n"
         "leak:libopen-rte.so\n"
         "leak:libpmix.so\n"
         "leak:/openmpi/\n";
}

const char* __lsan_default_options() { return "print_suppressions=0"; }
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
