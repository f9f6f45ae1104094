// The C API's flags, barriers, mutexes and cache control.
#pragma once

#include "pyacl/simd/memory_builtins.h"

inline void asc_sync_notify(pipe_t from, pipe_t to, int32_t id) {
  pyacl::simd::set_flag(pyacl::Pipe(from), pyacl::Pipe(to), id, "asc_sync_notify");
}

inline void asc_sync_wait(pipe_t from, pipe_t to, int32_t id) {
  pyacl::simd::wait_flag(pyacl::Pipe(from), pyacl::Pipe(to), id, "asc_sync_wait");
}

inline void asc_sync_pipe(pipe_t pipe) { pyacl::simd::barrier(pyacl::Pipe(pipe), "asc_sync_pipe"); }
inline void asc_sync() { asc_sync_pipe(PIPE_ALL); }
inline void asc_sync_vec() { asc_sync(); }

inline void asc_sync_mte2(int id) {
  pyacl::simd::wait_for_copies(pyacl::Pipe::kMte2, id, "asc_sync_mte2");
}

inline void asc_sync_mte3(int id) {
  pyacl::simd::wait_for_copies(pyacl::Pipe::kMte3, id, "asc_sync_mte3");
}

inline void asc_sync_data_barrier(mem_dsb_t arg) { dsb(arg); }

#define PYACL_CROSS_CORE(name, mode)                                                     \
  inline void name##_arrive(pipe_t pipe, int64_t flag_id) {                              \
    pyacl::simd::set_cross_core_flag(mode, pyacl::Pipe(pipe), flag_id, #name "_arrive"); \
  }                                                                                      \
  inline void name##_wait(pipe_t pipe, int64_t flag_id) {                                \
    pyacl::simd::wait_cross_core_flag(mode, pyacl::Pipe(pipe), flag_id, #name "_wait");  \
  }
PYACL_CROSS_CORE(asc_sync_inter, 0)
PYACL_CROSS_CORE(asc_sync_subblock, 1)
PYACL_CROSS_CORE(asc_sync_block, 2)
#if __NPU_ARCH__ == 3510
PYACL_CROSS_CORE(asc_sync_intra, 4)
#endif
#undef PYACL_CROSS_CORE

#if __NPU_ARCH__ == 3510
enum ascMutexExecuteMode { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };

inline void asc_lock(pipe_t pipe, uint8_t mutex_id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) {
  pyacl::simd::lock_mutex(pyacl::Pipe(pipe), mutex_id, mode == ASC_LOCK_BLOCK, "asc_lock");
}

inline void asc_unlock(pipe_t pipe, uint8_t mutex_id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) {
  pyacl::simd::unlock_mutex(pyacl::Pipe(pipe), mutex_id, mode == ASC_LOCK_BLOCK, "asc_unlock");
}

// Stores are never held back here, so none is lost.
inline void asc_dci() { dcci(nullptr, ENTIRE_DATA_CACHE); }
#else
inline void asc_dcci_entire_ub() {}
#endif

inline void asc_dcci_single(const volatile void* dst) { dcci(dst, SINGLE_CACHE_LINE); }
inline void asc_ub_dcci_single(const volatile void*) {}
inline void asc_dcci_entire_all() { dcci(nullptr, ENTIRE_DATA_CACHE); }
inline void asc_dcci_entire_out() { asc_dcci_entire_all(); }
inline void asc_dcci_entire_atomic() { asc_dcci_entire_all(); }

// Hints that change no result.
inline void asc_datacache_preload(const uint64_t*, int64_t /* offset */) {}
inline void asc_icache_preload(const void*, int64_t /* length */) {}
inline int64_t asc_get_icache_preload_status() { return 0; }
