// The device compiler's functions for copies, atomics, caches and flags between cores.
#pragma once

#include "pyacl/simd/builtins.h"
#include "pyacl/simd/runtime/copies.h"
#include "pyacl/simd/runtime/sync.h"

enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

inline void dcci(const volatile void* address, uint64_t lines, uint64_t memory = CACHELINE_ALL) {
  if (memory == CACHELINE_UB) return;
  pyacl::simd::flush_cache(lines == ENTIRE_DATA_CACHE ? nullptr : address);
}

inline void __builtin_cce_dcci(const volatile void* address, uint64_t lines, uint64_t memory) {
  dcci(address, lines, memory);
}

inline void dsb(mem_dsb_t memory) {
  pyacl::simd::wait_for_memory(memory == DSB_ALL || memory == DSB_UB);
}

inline void set_atomic_none() { set_atomic_type(pyacl::simd::kOther); }
inline void set_atomic_s8() { set_atomic_type(pyacl::simd::kInt8); }
inline void set_atomic_s16() { set_atomic_type(pyacl::simd::kInt16); }
inline void set_atomic_s32() { set_atomic_type(pyacl::simd::kInt32); }
inline void set_atomic_f16() { set_atomic_type(pyacl::simd::kHalf); }
inline void set_atomic_bf16() { set_atomic_type(pyacl::simd::kBFloat16); }
inline void set_atomic_f32() { set_atomic_type(pyacl::simd::kFloat); }
inline void set_atomic_add() { set_atomic_operation(pyacl::simd::Op::kCopyAtomicAdd); }
inline void set_atomic_max() { set_atomic_operation(pyacl::simd::Op::kCopyAtomicMax); }
inline void set_atomic_min() { set_atomic_operation(pyacl::simd::Op::kCopyAtomicMin); }

// The mode is in bits 4 and 5, and the flag's id in bits 8 to 11.
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t config) {
  pyacl::simd::set_cross_core_flag(config >> 4 & 3, pyacl::Pipe(pipe), config >> 8 & 15,
                                   "ffts_cross_core_sync");
}

#if __NPU_ARCH__ == 3510
inline void wait_flag_dev(pipe_t pipe, int64_t id) {
  pyacl::simd::wait_cross_core_flag(0, pyacl::Pipe(pipe), id, "wait_flag_dev");
}
#else
inline void wait_flag_dev(int64_t id) {
  pyacl::simd::wait_cross_core_flag(0, pyacl::Pipe::kScalar, id, "wait_flag_dev");
}

// The length and the gaps count blocks of 32 bytes.
#define PYACL_COPY(name, route)                                                                    \
  inline void name(void* dst, const void* src, uint8_t /* sid */, uint16_t count, uint16_t length, \
                   uint16_t src_gap, uint16_t dst_gap) {                                           \
    pyacl::simd::copy_blocks({#name, pyacl::simd::Route::route, dst, src, 1},                      \
                             {count, length, src_gap, dst_gap});                                   \
  }
PYACL_COPY(copy_gm_to_ubuf, kGmToUb)
PYACL_COPY(copy_ubuf_to_gm, kUbToGm)
PYACL_COPY(copy_ubuf_to_ubuf, kUbToUb)
#undef PYACL_COPY
#endif
