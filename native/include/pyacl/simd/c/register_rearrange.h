// The C API's instructions that move, number, reduce or count the lanes of registers.
#pragma once

#include "pyacl/simd/c/registers.h"

template <class T, class M>
void asc_copy(pyacl::simd::Register<T>& dst, const pyacl::simd::Register<T>& src,
              const pyacl::simd::Mask<M>& mask) {
  PYACL_REQUIRE_TYPE(asc_copy, kCReg, kMoveLanes, T);
  move_lanes(operand(dst), operand(src), mask.bits);
}

template <class T, class I>
void asc_gather(pyacl::simd::Register<T>& dst, const pyacl::simd::Register<T>& src,
                const pyacl::simd::Register<I>& index) {
  PYACL_REQUIRE_TYPE(asc_gather, kCReg, kPermuteLanes, T);
  static_assert(std::is_unsigned_v<I> && sizeof(I) == sizeof(T),
                "asc_gather from a register takes unsigned indices as wide as the data");
  permute_lanes(operand(dst), operand(src), operand(index));
}

#define PYACL_INTERLEAVE(name, op)                                                            \
  template <class T>                                                                          \
  void name(pyacl::simd::Register<T>& dst0, pyacl::simd::Register<T>& dst1,                   \
            const pyacl::simd::Register<T>& src0, const pyacl::simd::Register<T>& src1) {     \
    PYACL_REQUIRE_TYPE(name, kCReg, op, T);                                                   \
    interleave_lanes(#name, pyacl::simd::Op::op, operand(dst0), operand(dst1), operand(src0), \
                     operand(src1));                                                          \
  }
PYACL_INTERLEAVE(asc_intlv, kInterleaveLanes)
PYACL_INTERLEAVE(asc_deintlv, kDeinterleaveLanes)
#undef PYACL_INTERLEAVE

#define PYACL_RESIZE(name, verb, op, upper, rule, text)                           \
  template <class D, class T>                                                     \
  void name(pyacl::simd::Register<D>& dst, const pyacl::simd::Register<T>& src) { \
    PYACL_REQUIRE_TYPE(name, kCReg, op, T);                                       \
    static_assert(pyacl::simd::rule<D, T>, #name " gives " text);                 \
    verb##_lanes(operand(dst), operand(src), upper);                              \
  }                                                                               \
  template <class M>                                                              \
  void name(pyacl::simd::Mask<M>& dst, const pyacl::simd::Mask<M>& src) {         \
    dst.bits = verb##_mask(src.bits, upper);                                      \
  }
#define PYACL_PACK(name, upper) \
  PYACL_RESIZE(name, pack, kPackLanes, upper, kPacks, "unsigned integers of half the width")
#define PYACL_UNPACK(name, upper)                          \
  PYACL_RESIZE(name, unpack, kUnpackLanes, upper, kWidens, \
               "integers of twice the width, signed if the source is")
PYACL_PACK(asc_pack_to_low, false)
PYACL_PACK(asc_pack_to_high, true)
PYACL_PACK(asc_pack, false)
PYACL_PACK(asc_pack_v2, true)
PYACL_UNPACK(asc_unpack_lower, false)
PYACL_UNPACK(asc_unpack_upper, true)
#undef PYACL_UNPACK
#undef PYACL_PACK
#undef PYACL_RESIZE

#define PYACL_SQUEEZE(name, counts)                                             \
  template <class T, class M>                                                   \
  void name(pyacl::simd::Register<T>& dst, const pyacl::simd::Register<T>& src, \
            const pyacl::simd::Mask<M>& mask) {                                 \
    PYACL_REQUIRE_TYPE(name, kCReg, kSqueezeLanes, T);                          \
    squeeze_lanes(#name, operand(dst), operand(src), mask.bits, counts);        \
  }
PYACL_SQUEEZE(asc_squeeze, false)
PYACL_SQUEEZE(asc_squeeze_with_status, true)
PYACL_SQUEEZE(asc_squeeze_v2, true)
#undef PYACL_SQUEEZE

#if __NPU_ARCH__ == 3510
inline int64_t asc_get_squeeze_status() { return pyacl::simd::squeezed_bytes(); }
inline int64_t asc_get_ar_spr() { return pyacl::simd::squeezed_bytes(); }
inline void asc_clear_ar_spr() { pyacl::simd::clear_squeezed_bytes(); }
#endif

template <class T, class M>
void asc_unsqueeze(pyacl::simd::Register<T>& dst, const pyacl::simd::Mask<M>& mask) {
  PYACL_REQUIRE_TYPE(asc_unsqueeze, kCReg, kUnsqueezeLanes, T);
  count_enabled_before(operand(dst), mask.bits);
}

#define PYACL_ARANGE(name, descends)                                       \
  template <class T>                                                       \
  void name(pyacl::simd::Register<T>& dst, pyacl::simd::Scalar<T> value) { \
    PYACL_REQUIRE_TYPE(name, kCReg, kNumberLanes, T);                      \
    number_lanes(operand(dst), &value, descends);                          \
  }
PYACL_ARANGE(asc_arange, false)
PYACL_ARANGE(asc_arange_descend, true)
#undef PYACL_ARANGE

#define PYACL_REDUCE(name, op, rule)                                                          \
  template <class D, class T, class M>                                                        \
  void name(pyacl::simd::Register<D>& dst, const pyacl::simd::Register<T>& src,               \
            const pyacl::simd::Mask<M>& mask) {                                               \
    PYACL_REQUIRE_TYPE(name, kCReg, op, T);                                                   \
    static_assert(rule<D, T>,                                                                 \
                  #name " keeps the element type, but a sum of 16-bit integers has 32 bits"); \
    reduce_lanes(pyacl::simd::Op::op, operand(dst), operand(src), mask.bits);                 \
  }
PYACL_REDUCE(asc_reduce_sum, kSumOfLanes, pyacl::simd::kIsSumOf)
PYACL_REDUCE(asc_reduce_max, kMaxOfLanes, std::is_same_v)
PYACL_REDUCE(asc_reduce_min, kMinOfLanes, std::is_same_v)
PYACL_REDUCE(asc_reduce_sum_datablock, kSumOfBlocks, pyacl::simd::kIsSumOf)
PYACL_REDUCE(asc_reduce_max_datablock, kMaxOfBlocks, std::is_same_v)
PYACL_REDUCE(asc_reduce_min_datablock, kMinOfBlocks, std::is_same_v)
PYACL_REDUCE(asc_pair_reduce_sum, kSumOfPairs, std::is_same_v)
#undef PYACL_REDUCE

#define PYACL_HISTOGRAM(name, op, upper)                                                 \
  template <class D, class T, class M>                                                   \
  void name(pyacl::simd::Register<D>& dst, const pyacl::simd::Register<T>& src,          \
            const pyacl::simd::Mask<M>& mask) {                                          \
    PYACL_REQUIRE_TYPE(name, kCReg, op, T);                                              \
    static_assert(std::is_same_v<D, uint16_t>, #name " counts in uint16_t");             \
    add_to_histogram(pyacl::simd::Op::op, operand(dst), operand(src), mask.bits, upper); \
  }
PYACL_HISTOGRAM(asc_frequency_histogram_bin0, kFrequencyHistogram, false)
PYACL_HISTOGRAM(asc_frequency_histogram_bin1, kFrequencyHistogram, true)
PYACL_HISTOGRAM(asc_cumulative_histogram_bin0, kCumulativeHistogram, false)
PYACL_HISTOGRAM(asc_cumulative_histogram_bin1, kCumulativeHistogram, true)
#undef PYACL_HISTOGRAM
