// Gathers, scatters, transposes and index vectors on tensors.
#pragma once

#include "pyacl/simd/advanced/common.h"
#include "pyacl/simd/basic/repeat_params.h"
#include "pyacl/simd/runtime/reorder.h"

namespace pyacl::simd {

template <class T, class U>
UbCall call_on(const char* api, Op op, const AscendC::LocalTensor<T>& dst,
               const AscendC::LocalTensor<U>& src) {
  return {api, op, type_of<AscendC::PrimT<U>>(), dst.pyacl_data(), src.pyacl_data()};
}

}  // namespace pyacl::simd

// Checks the element type T against a row, and declares `call` for the library.
#define PYACL_TENSOR_CALL(name, op, dst, src)      \
  PYACL_REQUIRE_TYPE(name, kTensor, op, PrimT<T>); \
  const pyacl::simd::UbCall call = pyacl::simd::call_on(#name, pyacl::simd::Op::op, dst, src)

#define PYACL_REQUIRE_MASK_FORM(name, op)                                          \
  static_assert(!(pyacl::simd::instruction(pyacl::simd::Op::op).count_only_types & \
                  pyacl::simd::type_of<PrimT<T>>()),                               \
                #name " has no form with a mask for this element type: pass a count")

namespace AscendC {

using pyacl::simd::TransposeParamsExt;
using pyacl::simd::TransposeType;

constexpr uint8_t NCHW_CONV_ADDR_LIST_SIZE = pyacl::simd::kTransposedBlocks;

// Only the strides of the destination have an effect, in these two.
struct GatherRepeatParams {
  GatherRepeatParams() = default;
  GatherRepeatParams(uint8_t blkStride, uint8_t repStride)
      : dstRepStride(repStride), dstBlkStride(blkStride) {}

  uint32_t blockNumber = 8;
  uint16_t dstRepStride = 8;
  uint8_t dstBlkStride = 1;
  uint8_t src0BlkStride = 1, src1BlkStride = 1, src0RepStride = 8, src1RepStride = 8;
  bool repeatStrideMode = false, strideSizeMode = false;
};

struct BrcbRepeatParams {
  BrcbRepeatParams() = default;
  BrcbRepeatParams(uint16_t blkStride, uint16_t repStride)
      : dstRepStride(repStride), dstBlkStride(blkStride) {}

  uint32_t blockNumber = 8;
  uint16_t dstRepStride = 8;
  uint16_t dstBlkStride = 1;
  uint8_t src0BlkStride = 1, src1BlkStride = 1, src0RepStride = 8, src1RepStride = 8;
  bool repeatStrideMode = false, strideSizeMode = false;
};

struct TransDataTo5HDParams {
  constexpr TransDataTo5HDParams() = default;
  constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, uint8_t repeats, uint16_t dstStride,
                                 uint16_t srcStride)
      : dstHighHalf(dstHigh),
        srcHighHalf(srcHigh),
        repeatTimes(repeats),
        dstRepStride(dstStride),
        srcRepStride(srcStride) {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;
};

#define PYACL_BY_OFFSETS(name, Stride)                                                           \
  template <class T>                                                                             \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                \
            const LocalTensor<uint32_t>& offsets, uint32_t baseAddr, uint32_t count) {           \
    PYACL_TENSOR_CALL(name, k##name, dst, src);                                                  \
    pyacl::simd::move_by_offsets(call, offsets.pyacl_data(), baseAddr, count);                   \
  }                                                                                              \
  template <class T>                                                                             \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                \
            const LocalTensor<uint32_t>& offsets, uint32_t baseAddr, pyacl::simd::LaneMask mask, \
            uint8_t repeatTime, Stride repStride) {                                              \
    PYACL_TENSOR_CALL(name, k##name, dst, src);                                                  \
    PYACL_REQUIRE_MASK_FORM(name, k##name);                                                      \
    pyacl::simd::move_by_offsets(call, offsets.pyacl_data(), baseAddr, mask, repeatTime,         \
                                 repStride);                                                     \
  }
PYACL_BY_OFFSETS(Gather, uint16_t)
PYACL_BY_OFFSETS(Scatter, uint8_t)
#undef PYACL_BY_OFFSETS

template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offset, uint8_t repeatTime,
             const GatherRepeatParams& repeatParams) {
  PYACL_TENSOR_CALL(Gatherb, kGatherb, dst, src);
  if (__NPU_ARCH__ == 2201) ResetMask();
  pyacl::simd::gather_ub_blocks(call, offset.pyacl_data(), repeatTime,
                                {repeatParams.dstBlkStride, repeatParams.dstRepStride});
}

template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeatTime,
          const BrcbRepeatParams& repeatParams) {
  PYACL_TENSOR_CALL(Brcb, kBrcb, dst, src);
  if (__NPU_ARCH__ == 2201) ResetMask();
  pyacl::simd::broadcast_to_blocks(call, repeatTime,
                                   {repeatParams.dstBlkStride, repeatParams.dstRepStride});
}

template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, const T& firstValue, uint32_t count) {
  PYACL_REQUIRE_TYPE(CreateVecIndex, kTensor, kCreateVecIndex, T);
  pyacl::simd::count_up({"CreateVecIndex", pyacl::simd::Op::kCreateVecIndex,
                         pyacl::simd::type_of<T>(), dst.pyacl_data(), &firstValue},
                        nullptr, count);
}

template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, const T& firstValue, pyacl::simd::LaneMask mask,
                    uint8_t repeatTime, uint16_t dstBlkStride, uint8_t dstRepStride) {
  PYACL_REQUIRE_TYPE(CreateVecIndex, kTensor, kCreateVecIndex, T);
  PYACL_REQUIRE_MASK_FORM(CreateVecIndex, kCreateVecIndex);
  pyacl::simd::count_up({"CreateVecIndex", pyacl::simd::Op::kCreateVecIndex,
                         pyacl::simd::type_of<T>(), dst.pyacl_data(), &firstValue},
                        mask, repeatTime, {dstBlkStride, dstRepStride});
}

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
  PYACL_TENSOR_CALL(Transpose, kTranspose, dst, src);
  pyacl::simd::transpose_square(call);
}

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<uint8_t>& sharedTmpBuffer,
               const TransposeParamsExt& transposeParams) {
  PYACL_TENSOR_CALL(Transpose, kTransposeChannels, dst, src);
  pyacl::simd::transpose_channels(call, pyacl::simd::tmp_of(sharedTmpBuffer), transposeParams);
}

// As with Cast, CANN takes any type in a branch that an operator does not take.
#ifdef PYACL_OPERATOR_KERNEL
#define PYACL_REQUIRE_5HD_TYPE
#else
#define PYACL_REQUIRE_5HD_TYPE \
  PYACL_REQUIRE_TYPE(TransDataTo5HD, kTensor, kTransDataTo5HD, PrimT<T>)
#endif

#define PYACL_TO_5HD(dst, src, are_lists_in_ub)                                              \
  PYACL_REQUIRE_5HD_TYPE;                                                                    \
  pyacl::simd::transpose_blocks({"TransDataTo5HD", pyacl::simd::Op::kTransDataTo5HD,         \
                                 pyacl::simd::type_of<PrimT<T>>(), dst, src},                \
                                {params.dstHighHalf, params.srcHighHalf, params.repeatTimes, \
                                 params.dstRepStride, params.srcRepStride},                  \
                                are_lists_in_ub)

template <class T>
void TransDataTo5HD(uint64_t dstList[], uint64_t srcList[], const TransDataTo5HDParams& params) {
  PYACL_TO_5HD(dstList, srcList, false);
}

template <class T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& params) {
  PYACL_TO_5HD(dst.pyacl_data(), src.pyacl_data(), true);
}

template <class T>
void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const TransDataTo5HDParams& params) {
  uint64_t dst[NCHW_CONV_ADDR_LIST_SIZE], src[NCHW_CONV_ADDR_LIST_SIZE];
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    dst[i] = reinterpret_cast<uint64_t>(dstList[i].pyacl_data());
    src[i] = reinterpret_cast<uint64_t>(srcList[i].pyacl_data());
  }
  PYACL_TO_5HD(dst, src, false);
}

#undef PYACL_TO_5HD
#undef PYACL_REQUIRE_5HD_TYPE

template <class T>
void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                const LocalTensor<T>& src1, int32_t count) {
  PYACL_TENSOR_CALL(Interleave, kInterleave, dst0, src0);
  pyacl::simd::interleave(call, dst1.pyacl_data(), src1.pyacl_data(), count);
}

template <class T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1,
                  const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count) {
  PYACL_TENSOR_CALL(DeInterleave, kDeInterleave, dst0, src0);
  pyacl::simd::interleave(call, dst1.pyacl_data(), src1.pyacl_data(), count);
}

template <class T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src,
                  int32_t srcCount) {
  PYACL_TENSOR_CALL(DeInterleave, kDeInterleave, dst0, src);
  pyacl::simd::deinterleave_one(call, dst1.pyacl_data(), srcCount);
}

}  // namespace AscendC
