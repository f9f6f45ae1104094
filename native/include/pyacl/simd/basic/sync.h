// Flags, barriers and mutexes between the pipes of a core, in the C++ API.
#pragma once

#include "pyacl/simd/basic/tensor.h"
#include "pyacl/simd/memory_builtins.h"

namespace AscendC {

// The pipe that sets the flag, then the pipe that waits for it.
enum class HardEvent : uint8_t {
  S_V = PIPE_S << 4 | PIPE_V,
  S_MTE2 = PIPE_S << 4 | PIPE_MTE2,
  S_MTE3 = PIPE_S << 4 | PIPE_MTE3,
  V_S = PIPE_V << 4 | PIPE_S,
  V_V = PIPE_V << 4 | PIPE_V,
  V_MTE2 = PIPE_V << 4 | PIPE_MTE2,
  V_MTE3 = PIPE_V << 4 | PIPE_MTE3,
  MTE2_S = PIPE_MTE2 << 4 | PIPE_S,
  MTE2_V = PIPE_MTE2 << 4 | PIPE_V,
  MTE2_MTE3 = PIPE_MTE2 << 4 | PIPE_MTE3,
  MTE3_S = PIPE_MTE3 << 4 | PIPE_S,
  MTE3_V = PIPE_MTE3 << 4 | PIPE_V,
  MTE3_MTE2 = PIPE_MTE3 << 4 | PIPE_MTE2,
// Those of the Cube unit compile, and fault.
#define PYACL_EVENT(from, to) from##_##to = PIPE_##from << 4 | PIPE_##to
#define PYACL_BOTH_WAYS(a, b) PYACL_EVENT(a, b), PYACL_EVENT(b, a)
  PYACL_BOTH_WAYS(MTE1, MTE2),
  PYACL_BOTH_WAYS(MTE1, MTE3),
  PYACL_BOTH_WAYS(MTE1, M),
  PYACL_BOTH_WAYS(MTE1, V),
  PYACL_BOTH_WAYS(MTE1, FIX),
  PYACL_BOTH_WAYS(M, V),
  PYACL_BOTH_WAYS(M, MTE2),
  PYACL_BOTH_WAYS(M, FIX),
  PYACL_BOTH_WAYS(FIX, MTE2),
  PYACL_EVENT(M, S),
  PYACL_EVENT(FIX, S),
  PYACL_EVENT(FIX, MTE3),
  PYACL_EVENT(FIX, FIX),
#undef PYACL_BOTH_WAYS
#undef PYACL_EVENT
  MAX = 0xff,
};

using TEventID = int8_t;

}  // namespace AscendC

namespace pyacl::simd {

constexpr Pipe setter(AscendC::HardEvent event) { return Pipe(uint8_t(event) >> 4); }
constexpr Pipe waiter(AscendC::HardEvent event) { return Pipe(uint8_t(event) & 15); }

}  // namespace pyacl::simd

namespace AscendC {

template <HardEvent event>
void SetFlag(int32_t id) {
  pyacl::simd::set_flag(pyacl::simd::setter(event), pyacl::simd::waiter(event), id, "SetFlag");
}

template <HardEvent event>
void WaitFlag(int32_t id) {
  pyacl::simd::wait_flag(pyacl::simd::setter(event), pyacl::simd::waiter(event), id, "WaitFlag");
}

template <pipe_t pipe>
void PipeBarrier() {
  static_assert(pipe != PIPE_S, "PipeBarrier<PIPE_S> is invalid: the scalar pipe is in order");
  pyacl::simd::barrier(pyacl::Pipe(pipe), "PipeBarrier");
}

template <pipe_t src, pipe_t dst>
class TQueSync {
 public:
  void SetFlag(TEventID id) {
    pyacl::simd::set_flag(pyacl::Pipe(src), pyacl::Pipe(dst), id, "TQueSync::SetFlag");
  }
  void WaitFlag(TEventID id) {
    pyacl::simd::wait_flag(pyacl::Pipe(src), pyacl::Pipe(dst), id, "TQueSync::WaitFlag");
  }
};

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

template <MemDsbT arg0>
void DataSyncBarrier() {
  dsb(mem_dsb_t(arg0));
}

using MutexID = uint8_t;

#if __NPU_ARCH__ == 3510
class Mutex {
 public:
  template <pipe_t pipe>
  static void Lock(MutexID id) {
    pyacl::simd::lock_mutex(pyacl::Pipe(pipe), id, true, "Mutex::Lock");
  }
  template <pipe_t pipe>
  static void Unlock(MutexID id) {
    pyacl::simd::unlock_mutex(pyacl::Pipe(pipe), id, true, "Mutex::Unlock");
  }
};

inline MutexID AllocMutexID() { return pyacl::simd::allocate_mutex(); }
inline void ReleaseMutexID(MutexID id) { pyacl::simd::release_mutex(id); }
#endif

// These two let kernels overlap only once a graph compiler has fused them into one.
template <pipe_t AIV_PIPE = PIPE_MTE3, pipe_t AIC_PIPE = PIPE_FIX, bool FORCE = false>
void SetNextTaskStart() {
  static_assert(AIV_PIPE < PIPE_ALL,
                "SetNextTaskStart takes PIPE_S, PIPE_V, PIPE_MTE2 or PIPE_MTE3");
}
template <bool FORCE = false>
void WaitPreTaskEnd() {}

}  // namespace AscendC
