// The C API's copies.
#pragma once

#include "pyacl/simd/c/sync.h"
#include "pyacl/simd/runtime/copies.h"

enum class asc_load_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_KEEP = 4,
  NOTALLOC_CLEAN,
  NOTALLOC_DROP,
};

enum class asc_store_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_CLEAN = 4,
};

namespace pyacl::simd {

// A hint that changes no result. Older code gives a number.
template <class Mode>
struct L2Hint {
  L2Hint(Mode mode) : L2Hint(uint8_t(mode)) {}
  L2Hint(uint8_t mode) : bypasses(mode & 4) {}

  void apply_to(const void* src) const {
    if (kIsInstrumented) tell_observers(bypasses ? Note::kPastL2 : Note::kThroughL2, src);
  }

  bool bypasses;
};

// A size that is not a multiple of 32 breaks the API's rule, and only dav-3510 copies it all.
inline void copy_plainly(const Copy& copy, uint32_t bytes) {
  if (__NPU_ARCH__ == 2201 || bytes % kBlockBytes == 0) return copy_contiguous(copy, bytes);
  check_whole_blocks(copy, bytes);
  copy_bytes(copy, {1, bytes, 0, 0});
}

template <class T>
Copy aligned_in(T* dst, const T* src) {
  static_assert(instruction(Op::kCopyInPadded).takes(Api::kPointer, __NPU_ARCH__, type_of<T>()),
                "asc_copy_gm2ub_align takes elements of 8, 16 or 32 bits: cast the pointers");
  return {"asc_copy_gm2ub_align", Route::kGmToUb, dst, src, sizeof(T), type_of<T>()};
}

template <class T>
Copy aligned_out(T* dst, const T* src) {
  static_assert(instruction(Op::kCopyOutPadded).takes(Api::kPointer, __NPU_ARCH__, type_of<T>()),
                "asc_copy_ub2gm_align takes elements of 8, 16 or 32 bits, and on dav-2201 of 64: "
                "cast the pointers");
  return {"asc_copy_ub2gm_align", Route::kUbToGm, dst, src, sizeof(T), type_of<T>()};
}

}  // namespace pyacl::simd

#define PYACL_COPY(name, route, copy)                                         \
  inline void name(void* dst, const void* src, uint32_t size) {               \
    pyacl::simd::copy({#name, pyacl::simd::Route::route, dst, src, 1}, size); \
  }                                                                           \
  inline void name##_sync(void* dst, const void* src, uint32_t size) {        \
    name(dst, src, size);                                                     \
    asc_sync();                                                               \
  }
PYACL_COPY(asc_copy_gm2ub, kGmToUb, copy_plainly)
PYACL_COPY(asc_copy_ub2gm, kUbToGm, copy_plainly)
PYACL_COPY(asc_copy_ub2ub, kUbToUb, copy_contiguous)
#undef PYACL_COPY

#define PYACL_COPY(name, ends)                                \
  template <class T>                                          \
  void name(T* dst, const T* src, uint32_t size) {            \
    copy_bytes(pyacl::simd::ends(dst, src), {1, size, 0, 0}); \
  }                                                           \
  template <class T>                                          \
  void name##_sync(T* dst, const T* src, uint32_t size) {     \
    name(dst, src, size);                                     \
    asc_sync();                                               \
  }
PYACL_COPY(asc_copy_gm2ub_align, aligned_in)
PYACL_COPY(asc_copy_ub2gm_align, aligned_out)
#undef PYACL_COPY

// The length and the gaps count blocks of 32 bytes.
#define PYACL_COPY(name, route)                                                      \
  inline void name(void* dst, const void* src, uint16_t n_burst, uint16_t len_burst, \
                   uint16_t src_gap, uint16_t dst_gap) {                             \
    pyacl::simd::copy_blocks({#name, pyacl::simd::Route::route, dst, src, 1},        \
                             {n_burst, len_burst, src_gap, dst_gap});                \
  }
PYACL_COPY(asc_copy_ub2ub, kUbToUb)
#if __NPU_ARCH__ == 2201
PYACL_COPY(asc_copy_gm2ub, kGmToUb)
PYACL_COPY(asc_copy_ub2gm, kUbToGm)
#endif
#undef PYACL_COPY

template <class T>
void asc_set_copy_pad_val(T pad_value) {
  static_assert(
      pyacl::simd::type_of<T>() & pyacl::simd::kUpTo32Bits,
      "asc_set_copy_pad_val takes a number of 8, 16 or 32 bits: cast it to the copy's type");
  pyacl::simd::set_pad_value(&pad_value, sizeof(T));
}

#if __NPU_ARCH__ == 2201

// The length and the gap in GM are in bytes, the gap in UB in blocks.
template <class T>
void asc_copy_gm2ub_align(T* dst, const T* src, uint16_t n_burst, uint32_t len_burst,
                          uint8_t left_padding_num, uint8_t right_padding_num, uint32_t src_gap,
                          uint32_t dst_gap) {
  copy_bytes(pyacl::simd::aligned_in(dst, src), {n_burst, len_burst, src_gap, dst_gap},
             {left_padding_num, right_padding_num, nullptr});
}

template <class T>
void asc_copy_ub2gm_align(T* dst, const T* src, uint16_t n_burst, uint32_t len_burst,
                          uint8_t left_padding_num, uint8_t right_padding_num, uint32_t src_gap,
                          uint32_t dst_gap) {
  if (left_padding_num || right_padding_num) {
    pyacl::fault("asc_copy_ub2gm_align: the emulator lacks padding on the way to GM. Pass 0 and 0");
  }
  copy_bytes(pyacl::simd::aligned_out(dst, src), {n_burst, len_burst, src_gap, dst_gap});
}

#else

// On dav-3510 all counts bytes, and a stride runs from start to start.

inline void asc_copy_gm2ub(void* dst, const void* src, uint16_t n_burst, uint16_t len_burst,
                           uint16_t src_stride, uint16_t dst_stride) {
  pyacl::simd::copy_rows({"asc_copy_gm2ub", pyacl::simd::Route::kGmToUb, dst, src, 1},
                         {n_burst, len_burst, src_stride, dst_stride});
}

inline void asc_copy_ub2gm(void* dst, const void* src, uint16_t n_burst, uint16_t len_burst,
                           uint16_t dst_stride, uint16_t src_stride) {
  pyacl::simd::copy_rows({"asc_copy_ub2gm", pyacl::simd::Route::kUbToGm, dst, src, 1},
                         {n_burst, len_burst, src_stride, dst_stride});
}

template <class T>
void asc_copy_gm2ub_align(T* dst, const T* src, uint16_t n_burst, uint32_t len_burst,
                          uint8_t left_padding_num, uint8_t right_padding_num,
                          bool enable_constant_pad,
                          pyacl::simd::L2Hint<asc_load_l2_cache_mode> hint, uint64_t src_stride,
                          uint32_t dst_stride) {
  hint.apply_to(src);
  copy_rows(pyacl::simd::aligned_in(dst, src),
            {n_burst, len_burst, int64_t(src_stride), dst_stride}, left_padding_num,
            right_padding_num, enable_constant_pad);
}

template <class T>
void asc_copy_ub2gm_align(T* dst, const T* src, uint16_t n_burst, uint32_t len_burst,
                          pyacl::simd::L2Hint<asc_store_l2_cache_mode>, uint64_t dst_stride,
                          uint32_t src_stride) {
  copy_rows(pyacl::simd::aligned_out(dst, src),
            {n_burst, len_burst, src_stride, int64_t(dst_stride)});
}

inline void asc_set_gm2ub_pad(uint32_t pad_val) { asc_set_copy_pad_val(pad_val); }

#define PYACL_LOOP(name, route, loop)                                                 \
  inline void name(uint64_t src_stride, uint64_t dst_stride) {                        \
    set_loop_strides(pyacl::simd::Route::route, loop, src_stride, dst_stride, #name); \
  }
#define PYACL_LOOPS(name, route, Size)                                                \
  inline void name##_size(Size loop1_size, Size loop2_size) {                         \
    set_loop_sizes(pyacl::simd::Route::route, loop1_size, loop2_size, #name "_size"); \
  }                                                                                   \
  PYACL_LOOP(name##1_stride, route, 1)                                                \
  PYACL_LOOP(name##2_stride, route, 2)
PYACL_LOOPS(asc_set_gm2ub_loop, kGmToUb, uint64_t)
PYACL_LOOPS(asc_set_ub2gm_loop, kUbToGm, uint32_t)
#undef PYACL_LOOPS
#undef PYACL_LOOP

#define PYACL_LOOP(loop)                                                                   \
  inline void asc_set_ndim_loop##loop##_stride(uint64_t dst_stride, uint64_t src_stride) { \
    pyacl::simd::nd_dma_registers().dst_strides[loop] = dst_stride;                        \
    pyacl::simd::nd_dma_registers().src_strides[loop] = src_stride;                        \
  }
PYACL_LOOP(0)
PYACL_LOOP(1)
PYACL_LOOP(2)
PYACL_LOOP(3)
PYACL_LOOP(4)
#undef PYACL_LOOP

constexpr uint64_t ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG_VALUE = 0;

union asc_ndim_pad_count_config {
  uint64_t config = ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG_VALUE;
  __extension__ struct {
    uint8_t loop1_lp_count, loop1_rp_count;
    uint8_t loop2_lp_count, loop2_rp_count;
    uint8_t loop3_lp_count, loop3_rp_count;
    uint8_t loop4_lp_count, loop4_rp_count;
  };
};

inline void asc_set_ndim_pad_count(const asc_ndim_pad_count_config& config) {
  pyacl::simd::set_nd_dma_paddings(config.config);
}

template <class T>
void asc_set_ndim_pad_value(T pad_value) {
  static_assert(
      pyacl::simd::type_of<T>() & pyacl::simd::kUpTo32Bits,
      "asc_set_ndim_pad_value takes a number of 8, 16 or 32 bits: cast it to the copy's type");
  __builtin_memcpy(&(pyacl::simd::nd_dma_registers().pad_value = 0), &pad_value, sizeof(T));
}

template <class T>
void asc_ndim_copy_gm2ub(T* dst, const T* src, uint32_t loop0_size, uint32_t loop1_size,
                         uint32_t loop2_size, uint32_t loop3_size, uint32_t loop4_size,
                         uint8_t loop0_lp_count, uint8_t loop0_rp_count, bool padding_mode,
                         pyacl::simd::L2Hint<asc_load_l2_cache_mode>) {
  PYACL_REQUIRE_TYPE(asc_ndim_copy_gm2ub, kPointer, kCopyDimensions, T);
  pyacl::simd::NdDma& shape = pyacl::simd::nd_dma_registers();
  const uint32_t sizes[] = {loop0_size, loop1_size, loop2_size, loop3_size, loop4_size};
  __builtin_memcpy(shape.sizes, sizes, sizeof sizes);
  shape.left[0] = loop0_lp_count;
  shape.right[0] = loop0_rp_count;
  copy_dimensions({"asc_ndim_copy_gm2ub", pyacl::simd::Route::kGmToUb, dst, src, sizeof(T),
                   pyacl::simd::type_of<T>()},
                  shape, !padding_mode);
}

// The emulator's NDDMA has no cache that could be stale.
inline void asc_ndim_copy_dci() {}

#endif
