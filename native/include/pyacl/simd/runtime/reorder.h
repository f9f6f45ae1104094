// Gathers, transposes and the other instructions that move elements within UB.
#pragma once

#include "pyacl/simd/instructions.h"
#include "pyacl/simd/runtime/mask.h"

namespace pyacl::simd {

// What most of these instructions have in common. `type` is that of the source.
struct UbCall {
  const char* api;
  Op op;
  Type type;
  void* dst;
  const void* src;
};

// The rows Gather and Scatter. Offsets and `base` are in bytes. `stride` is that of the repeats of
// the operand which the offsets do not apply to.
void move_by_offsets(const UbCall& call, const uint32_t* offsets, uint32_t base, uint32_t count);
void move_by_offsets(const UbCall& call, const uint32_t* offsets, uint32_t base,
                     const LaneMask& mask, uint8_t repeats, uint16_t stride);
void gather_ub_blocks(const UbCall& call, const uint32_t* offsets, uint8_t repeats, Strides dst);
void broadcast_to_blocks(const UbCall& call, uint8_t repeats, Strides dst);

// Here `src` points to the first value, which is not in UB. A null step is 1.
void count_up(const UbCall& call, const void* step, int64_t count);
void count_up(const UbCall& call, const LaneMask& mask, uint8_t repeats, Strides dst);

struct BlockTranspose {
  bool dst_high_half;
  bool src_high_half;
  uint8_t repeats;
  uint16_t dst_stride;
  uint16_t src_stride;
};

constexpr int kTransposedBlocks = 16;
// Here `dst` and `src` point to lists of addresses, as uint64_t, which may lie in UB.
void transpose_blocks(const UbCall& call, const BlockTranspose& how, bool are_lists_in_ub = false);
// The C API keeps the lists in address registers, eight to each.
void set_address_register(int number, const void* addresses);
void transpose_blocks(const char* api, Type type, int dst, int src, const BlockTranspose& how);
void transpose_square(const UbCall& call);

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
  TRANSPOSE_ND2ND_021,
  TRANSPOSE_ND2ND_102,
  TRANSPOSE_ND2ND_210,
  TRANSPOSE_ND2NZ_WITH_INTLV,
};

struct TransposeParamsExt {
  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;

  constexpr TransposeParamsExt() = default;
  constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}
};

struct TmpBuffer;
void transpose_channels(const UbCall& call, const TmpBuffer& tmp, const TransposeParamsExt& params);

// The rows Interleave and DeInterleave.
void interleave(const UbCall& call, void* dst1, const void* src1, int64_t count);
void deinterleave_one(const UbCall& call, void* dst1, int64_t src_count);

}  // namespace pyacl::simd
