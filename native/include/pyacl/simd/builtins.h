// What the C++ and C APIs share: the device compiler's names for pipes and events.
#pragma once

#include "pyacl/builtins.h"
#include "pyacl/simd/instructions.h"
#include "pyacl/simd/runtime/sync.h"

// The device compiler rejects narrowing in braces, as in DataCopyExtParams{1, n * sizeof(T), ...},
// where g++ only warns.
#pragma GCC diagnostic error "-Wnarrowing"

enum pipe_t : uint8_t {
  PIPE_S = uint8_t(pyacl::Pipe::kScalar),
  PIPE_V = uint8_t(pyacl::Pipe::kVector),
  PIPE_MTE2 = uint8_t(pyacl::Pipe::kMte2),
  PIPE_MTE3 = uint8_t(pyacl::Pipe::kMte3),
  PIPE_ALL = uint8_t(pyacl::Pipe::kAll),
  // The Cube unit's.
  PIPE_M,
  PIPE_MTE1,
  PIPE_FIX,
};

enum event_t : int32_t {
  EVENT_ID0,
  EVENT_ID1,
  EVENT_ID2,
  EVENT_ID3,
  EVENT_ID4,
  EVENT_ID5,
  EVENT_ID6,
  EVENT_ID7,
};

inline void set_flag(pipe_t from, pipe_t to, int32_t id) {
  pyacl::simd::set_flag(pyacl::Pipe(from), pyacl::Pipe(to), id, "set_flag");
}

inline void wait_flag(pipe_t from, pipe_t to, int32_t id) {
  pyacl::simd::wait_flag(pyacl::Pipe(from), pyacl::Pipe(to), id, "wait_flag");
}

inline void pipe_barrier(pipe_t pipe) { pyacl::simd::barrier(pyacl::Pipe(pipe), "pipe_barrier"); }

inline int64_t get_block_idx() { return pyacl::builtins::block_idx; }
inline int64_t get_block_num() { return pyacl::builtins::block_num; }
inline int64_t get_subblockdim() { return pyacl::this_block().sub_blocks; }
inline int64_t get_subblockid() { return pyacl::this_block().index % get_subblockdim(); }

// Every block runs on a vector core. These follow a bare `if`.
#define ASCEND_IS_AIV constexpr(true)
#define ASCEND_IS_AIC constexpr(false)
#define ASC_IS_AIV constexpr(true)
#define ASC_IS_AIC constexpr(false)
