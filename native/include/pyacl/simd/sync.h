// Flags, barriers and cache control of the C++ API.
#pragma once

#include "pyacl/simd/tensor.h"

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

enum class CacheLine : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

// The host's caches are coherent, so this only keeps the compiler from holding values across it,
// which a loop that polls GM needs.
template <class T, CacheLine, DcciDst = DcciDst::CACHELINE_ALL>
void DataCacheCleanAndInvalid(const GlobalTensor<T>&) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

// A hint that changes no result.
inline void ICachePreLoad(int64_t /* units of 2 KB */) {}

}  // namespace AscendC
