// The strides that go with a mask and a number of repeats, and the sizes of blocks and repeats.
#pragma once

#include "pyacl/simd/basic/mask.h"

namespace AscendC {

constexpr int32_t DEFAULT_BLK_NUM = 8, DEFAULT_BLK_STRIDE = 1, MAX_REPEAT_TIMES = 255;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8, HALF_DEFAULT_REPEAT_STRIDE = 4,
                  ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256, FULL_MASK_LEN = 128, HALF_MASK_LEN = 64;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128, B32_DATA_NUM_PER_REPEAT = 64;
constexpr uint32_t ONE_REPEAT_HALF_SIZE = 128, ONE_REPEAT_FLOAT_SIZE = 64;
constexpr uint32_t HALF_REPEAT_SIZE = 128, FLOAT_REPEAT_SIZE = 64, B64_DATA_NUM_PER_REPEAT = 32;
constexpr uint32_t MAX_REPEAT_HALF_SIZE = MAX_REPEAT_TIMES * ONE_REPEAT_HALF_SIZE;
constexpr uint32_t MAX_REPEAT_FLOAT_SIZE = MAX_REPEAT_TIMES * ONE_REPEAT_FLOAT_SIZE;

struct UnaryRepeatParams {
  UnaryRepeatParams() {}
  UnaryRepeatParams(uint16_t dst_block, uint16_t src_block, uint8_t dst_repeat, uint8_t src_repeat,
                    bool half_block = false)
      : dstBlkStride(dst_block),
        srcBlkStride(src_block),
        dstRepStride(dst_repeat),
        srcRepStride(src_repeat),
        halfBlock(half_block) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;  // Reserved, as are the two modes.
  uint16_t dstBlkStride = 1, srcBlkStride = 1;
  uint8_t dstRepStride = 8, srcRepStride = 8;
  bool repeatStrideMode = false, strideSizeMode = false;
  bool halfBlock = false;  // For CastDequant.
};

struct BinaryRepeatParams {
  BinaryRepeatParams() {}
  BinaryRepeatParams(uint8_t dst_block, uint8_t src0_block, uint8_t src1_block, uint8_t dst_repeat,
                     uint8_t src0_repeat, uint8_t src1_repeat)
      : dstBlkStride(dst_block),
        src0BlkStride(src0_block),
        src1BlkStride(src1_block),
        dstRepStride(dst_repeat),
        src0RepStride(src0_repeat),
        src1RepStride(src1_repeat) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;  // Reserved, as are the two modes.
  uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
  uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
  bool repeatStrideMode = false, strideSizeMode = false;
};

// For the forms of dav-3510 in which a tensor's first element stands for a scalar.
struct BinaryConfig {
  int8_t scalarTensorIndex = 1;  // 0 for src0, and 1 for src1.
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG = {1};
struct BinaryDefaultType {};

}  // namespace AscendC

namespace pyacl::simd {

inline Repeats repeats_of(LaneMask mask, uint8_t times, const AscendC::UnaryRepeatParams& p) {
  return {mask, times, {p.dstBlkStride, p.dstRepStride}, {p.srcBlkStride, p.srcRepStride}, {}};
}

inline Repeats repeats_of(LaneMask mask, uint8_t times, const AscendC::BinaryRepeatParams& p) {
  return {mask,
          times,
          {p.dstBlkStride, p.dstRepStride},
          {p.src0BlkStride, p.src0RepStride},
          {p.src1BlkStride, p.src1RepStride}};
}

}  // namespace pyacl::simd
