// Flags between pipes. The pipes run in program order, so a wait passes at once or never.
#include "aicore/missing_flags.h"
#include "simd/sync/signals.h"

namespace pyacl::simd {
namespace {

using emu::name_of;

uint8_t flag_bit(Pipe from, Pipe to, int id, const char* api) {
  require_vector_core_pipe(from, api);
  require_vector_core_pipe(to, api);
  if (from >= Pipe::kAll || to >= Pipe::kAll || (from == to && from != Pipe::kVector)) {
    fault("%s: there is no flag from PIPE_%s to PIPE_%s. A barrier orders one pipe, or all", api,
          name_of(from), name_of(to));
  }
  if (id < 0 || id >= kEventIds) fault("%s: the event id is %d, but must be 0 to 7", api, id);
  return 1 << id;
}

}  // namespace

void require_vector_core_pipe(Pipe pipe, const char* api) {
  if (pipe <= Pipe::kAll) return;
  fault(
      "%s: PIPE_M, PIPE_MTE1 and PIPE_FIX are part of Ascend C, but the emulator has no Cube unit",
      api);
}

void set_flag(Pipe from, Pipe to, int id, const char* api) {
  const uint8_t bit = flag_bit(from, to, id, api);
  pipe_event(PipeEvent::kSet, from, to, id);
  if (state().layout.queued_ids(from, to) & bit) {
    notify(&Observer::on_flag_shared_with_queue, from, to, id);
  }
  state().flags(from, to) |= bit;
}

void wait_flag(Pipe from, Pipe to, int id, const char* api) {
  const uint8_t bit = flag_bit(from, to, id, api);
  pipe_event(PipeEvent::kWait, from, to, id);
  uint8_t& flags = state().flags(from, to);
  if (!(flags & bit)) {
    fault(
        "%s waits for flag %s_%s with id %d, which is never set before it, so a device would "
        "hang. Each wait needs its own earlier set, and two sets in a row count as one",
        api, name_of(from), name_of(to), id);
  }
  flags &= ~bit;
}

void barrier(Pipe pipe, const char* api) {
  if (pipe == Pipe::kScalar) fault("%s: PIPE_S is invalid, as the scalar pipe is in order", api);
  require_vector_core_pipe(pipe, api);
  pipe_event(PipeEvent::kBarrier, pipe, pipe, 0);
}

void wait_for_copies(Pipe pipe, int id, const char* api) {
  for (const Pipe other : {pipe == Pipe::kMte2 ? Pipe::kMte3 : Pipe::kMte2, Pipe::kVector}) {
    set_flag(pipe, other, id, api);
    wait_flag(pipe, other, id, api);
  }
  barrier(pipe, api);
}

int free_event_id(Pipe from, Pipe to, bool reserve, const char* api) {
  flag_bit(from, to, 0, api);
  uint8_t& reserved = state().layout.reserved_ids(from, to);
  const uint8_t taken = reserved | state().layout.queued_ids(from, to);
  // If queues hold all the rest, the checker reports the flag that is then set twice.
  const int id = __builtin_ctz(taken == UINT8_MAX ? ~reserved : ~taken);
  if (id == kEventIds) {
    fault("%s: all 8 event ids of %s_%s are in use. Return some with ReleaseEventID", api,
          name_of(from), name_of(to));
  }
  if (reserve) reserved |= 1 << id;
  return id;
}

void release_event_id(Pipe from, Pipe to, int id) {
  const uint8_t bit = flag_bit(from, to, id, "ReleaseEventID");
  state().layout.reserved_ids(from, to) &= ~bit;
}

}  // namespace pyacl::simd

void pyacl::require_no_flag_left_set() {
  simd::PerPipePair& flags = simd::state().flags;
  for (const Pipe from : {Pipe::kScalar, Pipe::kVector, Pipe::kMte2, Pipe::kMte3}) {
    for (const Pipe to : {Pipe::kScalar, Pipe::kVector, Pipe::kMte2, Pipe::kMte3}) {
      if (!flags(from, to)) continue;
      fault(
          "flag %s_%s with id %d is left set when the kernel ends. On a device it would let the "
          "next kernel's wait pass early, so wait for it before returning. To run such a "
          "kernel as it is, set PYACL_GATHER_FLAG_FAULTS=0",
          emu::name_of(from), emu::name_of(to), __builtin_ctz(flags(from, to)));
    }
  }
}
