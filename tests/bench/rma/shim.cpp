#include <portolan/tests/bench/rma/shim.hpp>

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include <portolan/comm/core/mpi.hpp>

namespace {

using std::string;
using std::to_string;

constexpr std::chrono::microseconds tick{7};
constexpr int readings_in_a_pause = 1 + 15;  // one for its end, and 100 us of ticks

std::chrono::nanoseconds elapsed{};
int readings = 0;  ///< of the clock, since the last call
string round_so_far;
string finished_round;
bool losing = false;
std::pair<int, int> slow_ranks{-1, -1};
std::chrono::duration<double> slow_send{};

void note_readings() {
  for (; readings >= readings_in_a_pause; readings -= readings_in_a_pause) round_so_far += "~ ";
  for (; readings > 0; --readings) round_so_far += "| ";
}

void note(const string& call) {
  note_readings();
  round_so_far += call + ' ';
}

string promises(int mode) {
  string text;
  for (const auto& [bit, name] : {std::pair{MPI_MODE_NOCHECK, "check"},
                                  {MPI_MODE_NOSTORE, "store"},
                                  {MPI_MODE_NOPUT, "put"},
                                  {MPI_MODE_NOPRECEDE, "precede"},
                                  {MPI_MODE_NOSUCCEED, "succeed"}}) {
    if ((mode & bit) != 0) text.append(text.empty() ? "(" : ",").append(name);
  }
  return text.empty() ? text : text + ')';
}

string members(MPI_Group group) {
  MPI_Group world = MPI_GROUP_NULL;
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  int size = 0;
  PMPI_Group_size(group, &size);
  string text;
  for (int i = 0, rank = 0; i < size; ++i) {
    PMPI_Group_translate_ranks(group, 1, &i, world, &rank);
    text += to_string(rank);
  }
  PMPI_Group_free(&world);
  return text;
}

string name_of(MPI_Op op) {
  if (op == MPI_SUM) return "sum";
  if (op == MPI_REPLACE) return "replace";
  return op == MPI_NO_OP ? "read" : "other";
}

/// A derived type as its kind, its number of blocks and, if it has just been made, a mark.
bool type_is_new = false;
string shape_of(MPI_Datatype type) {
  int integers = 0;
  int addresses = 0;
  int types = 0;
  int combiner = 0;
  PMPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
  if (combiner == MPI_COMBINER_NAMED) return "";
  const string age = std::exchange(type_is_new, false) ? "/new" : "";
  if (combiner == MPI_COMBINER_STRUCT) return "/struct" + to_string(types) + age;
  return (combiner == MPI_COMBINER_VECTOR ? "/vector" : "/gapped") + age;
}

/// Notes a transfer, and gives the count to pass on. Flags, which are 64-bit words, always arrive.
int transfer(const string& name, int rank, MPI_Aint offset, int count, MPI_Datatype type) {
  int size = 0;
  PMPI_Type_size(type, &size);
  const int bytes = size * count;
  note(name + to_string(rank) + (offset == 0 ? "" : '@' + to_string(offset)) +
       (bytes == portolan::test::shim::usual_bytes ? "" : ':' + to_string(bytes)) + shape_of(type));
  return losing && type != MPI_INT64_T ? 0 : count;
}

int send(const char* name, int rank, int count, MPI_Datatype type) {
  const int me = portolan::comm::rank_of(MPI_COMM_WORLD);
  if (slow_ranks == std::pair<int, int>{std::minmax(me, rank)}) {
    elapsed += std::chrono::round<std::chrono::nanoseconds>(slow_send);
  }
  return transfer(name, rank, 0, count, type);
}

}  // namespace

namespace portolan::test::shim {

std::string last_round() {
  // The sampler reads the clock before and after a round.
  const std::size_t first = finished_round.rfind("^ | ") + 4;
  return finished_round.substr(first, finished_round.size() - first - 3);
}

void lose_data(bool lose) { losing = lose; }

void slow_link(int one, int other, double seconds) {
  slow_ranks = std::minmax(one, other);
  slow_send = std::chrono::duration<double>{seconds};
}

}  // namespace portolan::test::shim

std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
  ++readings;
  return time_point{elapsed += tick};
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names

// The sampler ends each burst with a maximum, and in tests a burst has one round.
int MPI_Allreduce(const void* in, void* out, int n, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  if (op == MPI_MAX) {
    note_readings();
    finished_round = std::exchange(round_so_far, "^ ");
  }
  return PMPI_Allreduce(in, out, n, type, op, comm);
}

int MPI_Type_commit(MPI_Datatype* type) {
  type_is_new = true;
  return PMPI_Type_commit(type);
}

/// Defines an MPI function that notes `text` and goes on.
#define TRACED(function, text, parameters, arguments) \
  int function parameters {                           \
    note(text);                                       \
    return P##function arguments;                     \
  }

// clang-format off
TRACED(MPI_Barrier, "B", (MPI_Comm c), (c))
TRACED(MPI_Win_create, "create", (void* p, MPI_Aint n, int u, MPI_Info i, MPI_Comm c, MPI_Win* w), (p, n, u, i, c, w))
TRACED(MPI_Win_allocate, "allocate", (MPI_Aint n, int u, MPI_Info i, MPI_Comm c, void* p, MPI_Win* w), (n, u, i, c, p, w))
TRACED(MPI_Win_allocate_shared, "shared", (MPI_Aint n, int u, MPI_Info i, MPI_Comm c, void* p, MPI_Win* w), (n, u, i, c, p, w))
TRACED(MPI_Win_create_dynamic, "dynamic", (MPI_Info i, MPI_Comm c, MPI_Win* w), (i, c, w))
TRACED(MPI_Win_attach, "attach", (MPI_Win w, void* p, MPI_Aint n), (w, p, n))
TRACED(MPI_Win_free, "free", (MPI_Win* w), (w))
TRACED(MPI_Win_fence, "fence" + promises(m), (int m, MPI_Win w), (m, w))
TRACED(MPI_Win_post, "post" + members(g) + promises(m), (MPI_Group g, int m, MPI_Win w), (g, m, w))
TRACED(MPI_Win_start, "start" + members(g) + promises(m), (MPI_Group g, int m, MPI_Win w), (g, m, w))
TRACED(MPI_Win_complete, "complete", (MPI_Win w), (w))
TRACED(MPI_Win_wait, "wait", (MPI_Win w), (w))
TRACED(MPI_Win_test, "test", (MPI_Win w, int* done), (w, done))
TRACED(MPI_Win_lock, "lock" + to_string(r) + (k == MPI_LOCK_SHARED ? "s" : "x") + promises(m), (int k, int r, int m, MPI_Win w), (k, r, m, w))
TRACED(MPI_Win_unlock, "unlock" + to_string(r), (int r, MPI_Win w), (r, w))
TRACED(MPI_Win_lock_all, "lock_all" + promises(m), (int m, MPI_Win w), (m, w))
TRACED(MPI_Win_unlock_all, "unlock_all", (MPI_Win w), (w))
TRACED(MPI_Win_flush, "flush" + to_string(r), (int r, MPI_Win w), (r, w))
TRACED(MPI_Win_flush_local, "flush_local" + to_string(r), (int r, MPI_Win w), (r, w))
TRACED(MPI_Wait, "Wait", (MPI_Request* q, MPI_Status* s), (q, s))
TRACED(MPI_Test, "Test", (MPI_Request* q, int* done, MPI_Status* s), (q, done, s))
TRACED(MPI_Waitall, "Waitall" + to_string(n), (int n, MPI_Request* q, MPI_Status* s), (n, q, s))
TRACED(MPI_Recv, "recv" + to_string(r), (void* p, int n, MPI_Datatype t, int r, int tag, MPI_Comm c, MPI_Status* s), (p, n, t, r, tag, c, s))
TRACED(MPI_Irecv, "irecv" + to_string(r), (void* p, int n, MPI_Datatype t, int r, int tag, MPI_Comm c, MPI_Request* q), (p, n, t, r, tag, c, q))
// clang-format on

int MPI_Send(const void* p, int n, MPI_Datatype t, int r, int tag, MPI_Comm c) {
  return PMPI_Send(p, send("send", r, n, t), t, r, tag, c);
}
int MPI_Ssend(const void* p, int n, MPI_Datatype t, int r, int tag, MPI_Comm c) {
  return PMPI_Ssend(p, send("ssend", r, n, t), t, r, tag, c);
}
int MPI_Isend(const void* p, int n, MPI_Datatype t, int r, int tag, MPI_Comm c, MPI_Request* q) {
  return PMPI_Isend(p, send("isend", r, n, t), t, r, tag, c, q);
}
int MPI_Alltoall(const void* p, int n, MPI_Datatype t, void* out, int, MPI_Datatype u, MPI_Comm c) {
  n = transfer("alltoall", portolan::comm::size_of(c), 0, n, t);
  return PMPI_Alltoall(p, n, t, out, n, u, c);
}

int MPI_Put(const void* p, int n, MPI_Datatype t, int r, MPI_Aint at, int, MPI_Datatype u,
            MPI_Win w) {
  n = transfer("put", r, at, n, t);
  return PMPI_Put(p, n, t, r, at, n, u, w);
}
int MPI_Get(void* p, int n, MPI_Datatype t, int r, MPI_Aint at, int, MPI_Datatype u, MPI_Win w) {
  n = transfer("get", r, at, n, t);
  return PMPI_Get(p, n, t, r, at, n, u, w);
}
int MPI_Accumulate(const void* p, int n, MPI_Datatype t, int r, MPI_Aint at, int, MPI_Datatype u,
                   MPI_Op op, MPI_Win w) {
  n = transfer(name_of(op), r, at, n, t);
  return PMPI_Accumulate(p, n, t, r, at, n, u, op, w);
}
int MPI_Get_accumulate(const void* p, int n, MPI_Datatype t, void* old, int, MPI_Datatype u, int r,
                       MPI_Aint at, int, MPI_Datatype v, MPI_Op op, MPI_Win w) {
  n = transfer("get_" + name_of(op), r, at, n, t);
  return PMPI_Get_accumulate(p, n, t, old, n, u, r, at, n, v, op, w);
}
int MPI_Rput(const void* p, int n, MPI_Datatype t, int r, MPI_Aint at, int, MPI_Datatype u,
             MPI_Win w, MPI_Request* q) {
  n = transfer("rput", r, at, n, t);
  return PMPI_Rput(p, n, t, r, at, n, u, w, q);
}
int MPI_Rget(void* p, int n, MPI_Datatype t, int r, MPI_Aint at, int, MPI_Datatype u, MPI_Win w,
             MPI_Request* q) {
  n = transfer("rget", r, at, n, t);
  return PMPI_Rget(p, n, t, r, at, n, u, w, q);
}
int MPI_Raccumulate(const void* p, int n, MPI_Datatype t, int r, MPI_Aint at, int, MPI_Datatype u,
                    MPI_Op op, MPI_Win w, MPI_Request* q) {
  n = transfer('r' + name_of(op), r, at, n, t);
  return PMPI_Raccumulate(p, n, t, r, at, n, u, op, w, q);
}
int MPI_Rget_accumulate(const void* p, int n, MPI_Datatype t, void* old, int, MPI_Datatype u, int r,
                        MPI_Aint at, int, MPI_Datatype v, MPI_Op op, MPI_Win w, MPI_Request* q) {
  n = transfer("rget_" + name_of(op), r, at, n, t);
  return PMPI_Rget_accumulate(p, n, t, old, n, u, r, at, n, v, op, w, q);
}
int MPI_Fetch_and_op(const void* p, void* old, MPI_Datatype t, int r, MPI_Aint at, MPI_Op op,
                     MPI_Win w) {
  const bool lost = transfer("fetch_" + name_of(op), r, at, 1, t) == 0;
  return PMPI_Fetch_and_op(p, old, t, r, at, lost ? MPI_NO_OP : op, w);
}
int MPI_Compare_and_swap(const void* p, const void* expected, void* old, MPI_Datatype t, int r,
                         MPI_Aint at, MPI_Win w) {
  const bool lost = transfer("swap", r, at, 1, t) == 0;
  return PMPI_Compare_and_swap(lost ? expected : p, expected, old, t, r, at, w);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
