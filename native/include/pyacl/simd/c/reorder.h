// The C API's reductions, sorts, gathers and transposes on UB pointers.
#pragma once

#include "pyacl/simd/builtins.h"
#include "pyacl/simd/runtime/reduction.h"
#include "pyacl/simd/runtime/sorting.h"

// Checks the element type T against a row, and declares `call` for the library.
#define PYACL_CALL(name, op, src)            \
  PYACL_REQUIRE_TYPE(name, kPointer, op, T); \
  const pyacl::simd::UbCall call { #name, pyacl::simd::Op::op, pyacl::simd::type_of<T>(), dst, src }

#define PYACL_WITH_SYNC(name)                \
  template <class... Arguments>              \
  void name##_sync(Arguments... arguments) { \
    name(arguments...);                      \
    pipe_barrier(PIPE_ALL);                  \
  }

// Stands for the mask register.
#define PYACL_CURRENT_MASK pyacl::simd::mask_if(false, 0)

#define PYACL_REDUCE(name, op, order)                                                         \
  template <class T>                                                                          \
  void name(T* dst, const T* src, uint32_t count) {                                           \
    PYACL_CALL(name, op, src);                                                                \
    pyacl::simd::reduce_groups(call, count, pyacl::simd::ReduceOrder::ORDER_##order);         \
  }                                                                                           \
  template <class T>                                                                          \
  void name(T* dst, const T* src, uint8_t repeat, uint16_t dst_repeat_stride,                 \
            uint16_t src_block_stride, uint16_t src_repeat_stride) {                          \
    PYACL_CALL(name, op, src);                                                                \
    pyacl::simd::reduce_groups(                                                               \
        call,                                                                                 \
        {PYACL_CURRENT_MASK, repeat, dst_repeat_stride, src_block_stride, src_repeat_stride}, \
        pyacl::simd::ReduceOrder::ORDER_##order);                                             \
  }                                                                                           \
  PYACL_WITH_SYNC(name)
#define PYACL_EXTREMES(which, Which)                                                            \
  PYACL_REDUCE(asc_datablock_reduce_##which, kBlockReduce##Which, ONLY_VALUE)                   \
  PYACL_REDUCE(asc_repeat_reduce_##which##_value_index, kRepeatReduce##Which, VALUE_INDEX)      \
  PYACL_REDUCE(asc_repeat_reduce_##which##_index_value, kRepeatReduce##Which, INDEX_VALUE)      \
  PYACL_REDUCE(asc_repeat_reduce_##which##_only_value, kRepeatReduce##Which, ONLY_VALUE)        \
  PYACL_REDUCE(asc_repeat_reduce_##which##_only_index, kRepeatReduce##Which, ONLY_INDEX)        \
  template <class T>                                                                            \
  void asc_get_reduce_##which##_cnt(T& val, uint32_t& index) {                                  \
    PYACL_REQUIRE_TYPE(asc_get_reduce_##which##_cnt, kPointer, kRepeatReduce##Which, T);        \
    const auto last =                                                                           \
        pyacl::simd::last_extremum("asc_get_reduce_" #which "_cnt", pyacl::simd::type_of<T>()); \
    val = pyacl::simd::from_bits<T>(last.value);                                                \
    index = last.index;                                                                         \
  }

#if __NPU_ARCH__ == 2201

PYACL_EXTREMES(max, Max)
PYACL_EXTREMES(min, Min)
PYACL_REDUCE(asc_repeat_reduce_sum, kRepeatReduceSum, ONLY_VALUE)
PYACL_REDUCE(asc_datablock_reduce_sum, kBlockReduceSum, ONLY_VALUE)
PYACL_REDUCE(asc_pair_reduce_sum, kPairReduceSum, ONLY_VALUE)

template <class T>
void asc_gather(T* dst, const T* src, const uint32_t* src_offset, uint32_t count) {
  PYACL_CALL(asc_gather, kGather, src);
  pyacl::simd::move_by_offsets(call, src_offset, 0, count);
}

template <class T>
void asc_gather(T* dst, const T* src, const uint32_t* src_offset, uint16_t dst_repeat_stride,
                uint8_t repeat) {
  PYACL_CALL(asc_gather, kGather, src);
  pyacl::simd::move_by_offsets(call, src_offset, 0, PYACL_CURRENT_MASK, repeat, dst_repeat_stride);
}
PYACL_WITH_SYNC(asc_gather)

template <class T>
void asc_gather_datablock(T* dst, const T* src, const uint32_t* src_offset,
                          uint16_t dst_repeat_stride, uint8_t dst_block_stride, uint8_t repeat) {
  PYACL_CALL(asc_gather_datablock, kGatherb, src);
  pyacl::simd::gather_ub_blocks(call, src_offset, repeat, {dst_block_stride, dst_repeat_stride});
}
PYACL_WITH_SYNC(asc_gather_datablock)

template <class T>
void asc_brcb(T* dst, const T* src, uint16_t dst_block_stride, uint16_t dst_repeat_stride,
              uint8_t repeat) {
  PYACL_CALL(asc_brcb, kBrcb, src);
  pyacl::simd::broadcast_to_blocks(call, repeat, {dst_block_stride, dst_repeat_stride});
}
PYACL_WITH_SYNC(asc_brcb)

inline void asc_get_vms4_sr(uint16_t sorted_num[]) {
  __builtin_memcpy(sorted_num, pyacl::simd::merged_counts("asc_get_vms4_sr"),
                   pyacl::simd::kMergedLists * sizeof(uint16_t));
}

#endif

constexpr uint8_t ASC_C_API_MRGSORT_ELEMENT_LEN = pyacl::simd::kMergedLists;

template <class T>
void asc_bitsort(T* dst, const T* src0, const uint32_t* src1, int32_t repeat) {
  PYACL_CALL(asc_bitsort, kSort32, src0);
  pyacl::simd::sort_records(call, src1, repeat, false);
}
PYACL_WITH_SYNC(asc_bitsort)

template <class T>
void asc_mrgsort4(T* dst, T* const src[], uint8_t repeat, uint16_t element_length_0,
                  uint16_t element_length_1, uint16_t element_length_2, uint16_t element_length_3,
                  bool if_exhausted_suspension, uint8_t valid_bit) {
  PYACL_CALL(asc_mrgsort4, kMrgSort, src[0]);
  const uint16_t lengths[] = {element_length_0, element_length_1, element_length_2,
                              element_length_3};
  pyacl::simd::merge_records(
      call, {{src[0], src[1], valid_bit & 4 ? src[2] : nullptr, valid_bit & 8 ? src[3] : nullptr},
             lengths,
             if_exhausted_suspension,
             valid_bit,
             repeat});
}
PYACL_WITH_SYNC(asc_mrgsort4)

template <class T>
void asc_transpose(T* dst, const T* src) {
  PYACL_CALL(asc_transpose, kTranspose, src);
  pyacl::simd::transpose_square(call);
}
PYACL_WITH_SYNC(asc_transpose)

enum ub_addr8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };

template <class T>
void asc_set_va_reg(ub_addr8_t addr, T* const* src_array) {
  PYACL_REQUIRE_TYPE(asc_set_va_reg, kPointer, kTransDataTo5HD, T);
  pyacl::simd::set_address_register(addr, src_array);
}

inline void asc_transto5hd_b8(ub_addr8_t dst, ub_addr8_t src, uint8_t repeat, uint16_t dst_stride,
                              uint16_t src_stride, bool dst_high_half, bool src_high_half) {
  pyacl::simd::transpose_blocks("asc_transto5hd_b8", pyacl::simd::kUint8, dst, src,
                                {dst_high_half, src_high_half, repeat, dst_stride, src_stride});
}
PYACL_WITH_SYNC(asc_transto5hd_b8)

#define PYACL_TO_5HD(name, type)                                                        \
  inline void name(ub_addr8_t dst, ub_addr8_t src, uint8_t repeat, uint16_t dst_stride, \
                   uint16_t src_stride) {                                               \
    pyacl::simd::transpose_blocks(#name, pyacl::simd::type, dst, src,                   \
                                  {false, false, repeat, dst_stride, src_stride});      \
  }                                                                                     \
  PYACL_WITH_SYNC(name)
PYACL_TO_5HD(asc_transto5hd_b16, kUint16)
PYACL_TO_5HD(asc_transto5hd_b32, kUint32)

#undef PYACL_TO_5HD
#undef PYACL_EXTREMES
#undef PYACL_REDUCE
#undef PYACL_CURRENT_MASK
#undef PYACL_WITH_SYNC
#undef PYACL_CALL
