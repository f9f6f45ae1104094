// The Ascend C C API for vector cores. docs/dialect.md lists what is here.
#pragma once

#ifdef PYACL_PURE_SIMT
#error \
    "c_api/asc_simd.h cannot be used with --enable-simt: include simt_api/asc_simt.h, or drop the option"
#elif !defined(__NPU_ARCH__)
#error "c_api/asc_simd.h is for .asc files: build this one with pyacl-gather cc or pg.compile"
#else

#include "pyacl/simd/registers.h"
#include "pyacl/simd/ub_arithmetic.h"
#include "pyacl/simd/vf_call.h"

// It resets masks and modes that the emulator has no way to change.
inline void asc_init() {}

inline int64_t asc_get_block_idx() { return get_block_idx(); }
inline int64_t asc_get_block_num() { return get_block_num(); }

inline uint64_t asc_get_phy_buf_addr(uint64_t offset) {
  if (pyacl::kIsInstrumented) tell_observers(pyacl::Note::kPlainUbAddress);
  return reinterpret_cast<uint64_t>(pyacl::this_block().ub) + offset;
}

inline void asc_sync_notify(pipe_t from, pipe_t to, event_t id) {
  pyacl::simd::set_flag(pyacl::Pipe(from), pyacl::Pipe(to), id, "asc_sync_notify");
}

inline void asc_sync_wait(pipe_t from, pipe_t to, event_t id) {
  pyacl::simd::wait_flag(pyacl::Pipe(from), pyacl::Pipe(to), id, "asc_sync_wait");
}

inline void asc_sync_pipe(pipe_t pipe) { pyacl::simd::barrier(pyacl::Pipe(pipe), "asc_sync_pipe"); }
inline void asc_sync() { asc_sync_pipe(PIPE_ALL); }

namespace pyacl::simd {

inline void copy_exactly(const Copy& copy, uint32_t bytes) { copy_bytes(copy, {1, bytes, 0, 0}); }

// A size that is not a multiple of 32 breaks the API's rule, and only dav-3510 copies it all.
inline void copy_plainly(const Copy& copy, uint32_t bytes) {
  if (kIsInstrumented && this_block().arch == 3510) check_whole_blocks(copy, bytes);
  this_block().arch == 3510 ? copy_exactly(copy, bytes) : copy_contiguous(copy, bytes);
}

}  // namespace pyacl::simd

#define PYACL_COPY(name, route)                                                                 \
  inline void name(void* dst, const void* src, uint32_t bytes) {                                \
    pyacl::simd::copy_plainly({#name, pyacl::simd::Route::route, dst, src, 1}, bytes);          \
  }                                                                                             \
  inline void name##_sync(void* dst, const void* src, uint32_t bytes) {                         \
    name(dst, src, bytes);                                                                      \
    asc_sync();                                                                                 \
  }                                                                                             \
  template <class T>                                                                            \
  void name##_align(T* dst, const T* src, uint32_t bytes) {                                     \
    static_assert(pyacl::simd::type_of<T>() && sizeof(T) <= 4,                                  \
                  #name "_align takes elements of 8, 16 or 32 bits: cast the pointers");        \
    pyacl::simd::copy_exactly({#name "_align", pyacl::simd::Route::route, dst, src, sizeof(T)}, \
                              bytes);                                                           \
  }                                                                                             \
  template <class T>                                                                            \
  void name##_align_sync(T* dst, const T* src, uint32_t bytes) {                                \
    name##_align(dst, src, bytes);                                                              \
    asc_sync();                                                                                 \
  }
PYACL_COPY(asc_copy_gm2ub, kGmToUb)
PYACL_COPY(asc_copy_ub2gm, kUbToGm)
#undef PYACL_COPY

inline void asc_copy_ub2ub(void* dst, const void* src, uint32_t bytes) {
  pyacl::simd::copy_contiguous({"asc_copy_ub2ub", pyacl::simd::Route::kUbToUb, dst, src, 1}, bytes);
}

inline void asc_copy_ub2ub_sync(void* dst, const void* src, uint32_t bytes) {
  asc_copy_ub2ub(dst, src, bytes);
  asc_sync();
}

#endif
