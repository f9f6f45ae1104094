// The C API's copies.
#pragma once

#include "pyacl/simd/c/sync.h"
#include "pyacl/simd/runtime/copies.h"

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
    static_assert(pyacl::simd::type_of<T>() & pyacl::simd::kNumbers && sizeof(T) <= 4,          \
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
