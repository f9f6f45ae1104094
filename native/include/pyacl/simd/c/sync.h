// The C API's flags and barriers.
#pragma once

#include "pyacl/simd/builtins.h"

inline void asc_sync_notify(pipe_t from, pipe_t to, event_t id) {
  pyacl::simd::set_flag(pyacl::Pipe(from), pyacl::Pipe(to), id, "asc_sync_notify");
}

inline void asc_sync_wait(pipe_t from, pipe_t to, event_t id) {
  pyacl::simd::wait_flag(pyacl::Pipe(from), pyacl::Pipe(to), id, "asc_sync_wait");
}

inline void asc_sync_pipe(pipe_t pipe) { pyacl::simd::barrier(pyacl::Pipe(pipe), "asc_sync_pipe"); }
inline void asc_sync() { asc_sync_pipe(PIPE_ALL); }
