// Flags, barriers, meetings of blocks and cache control of the C++ API.
#pragma once

#include "pyacl/simd/basic/tensor.h"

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

struct SyncAllConfig {
  pipe_t triggerPipe;
  pipe_t waitPipe;
};

inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

template <bool isAIVOnly = true, const SyncAllConfig& config = DEFAULT_SYNC_ALL_CONFIG>
void SyncAll() {
  static_assert(isAIVOnly, "SyncAll<false> waits for Cube cores, so a vector kernel would hang");
  constexpr pipe_t trigger = config.triggerPipe, wait = config.waitPipe;
  static_assert(__NPU_ARCH__ == 3510 || (trigger == PIPE_ALL && wait == PIPE_ALL),
                "SyncAll takes a SyncAllConfig only on dav-3510");
  static_assert((trigger == PIPE_MTE2 || trigger == PIPE_MTE3 || trigger == PIPE_ALL) &&
                    (wait == PIPE_MTE2 || wait == PIPE_MTE3 || wait == PIPE_ALL),
                "the pipes of a SyncAllConfig must be PIPE_MTE2, PIPE_MTE3 or PIPE_ALL");
  pyacl::simd::sync_all();
}

template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
             int32_t usedCores = 0) {
  static_assert(isAIVOnly, "SyncAll with a workspace is for vector cores only");
  pyacl::simd::sync_all({gmWorkspace.GetPhyAddr(0), gmWorkspace.GetSize()},
                        {ubWorkspace.pyacl_data(), ubWorkspace.GetSize()}, usedCores);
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
