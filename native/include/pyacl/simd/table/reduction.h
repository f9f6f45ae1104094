// The rows of the instruction table for reducing, sorting and reordering in UB.
#pragma once

#include "pyacl/simd/types.h"

namespace pyacl::simd {
constexpr int kMidIntegers = kInt16 | kUint16 | kInt32 | kUint32;
constexpr int kMidNumbers = kMidIntegers | kFloats;
constexpr int kSummable = kFloats | kInt32 | kUint32 | k64Bit;
constexpr int kIndexTypes = kFloats | kInt16 | kInt32;
}  // namespace pyacl::simd

// clang-format off
#define PYACL_REDUCTIONS(ROW) \
  ROW(ReduceMax, Other, as(ReduceMax, kFloats, kMidNumbers | k64Bit), none, none, none, \
      k64Bit, Pipe::kVector, {0, 0}) \
  ROW(ReduceMin, Other, as(ReduceMin, kFloats, kMidNumbers | k64Bit), none, none, none, \
      k64Bit, Pipe::kVector, {0, 0}) \
  ROW(ReduceSum, Other, as(ReduceSum, kFloats, kSummable), none, none, none, \
      k64Bit, Pipe::kVector, {0, 0}) \
  ROW(RepeatReduceSum, Other, as(ReduceRepeat, kFloats, kMidNumbers), \
      as(asc_repeat_reduce_sum, kFloats, 0), none, none, 0, Pipe::kVector, {18, 9}) \
  ROW(RepeatReduceMax, Other, as(ReduceRepeat, kFloats, kMidNumbers), \
      as(asc_repeat_reduce_max_value_index, kFloats, 0), none, none, 0, Pipe::kVector, {18, 9}) \
  ROW(RepeatReduceMin, Other, as(ReduceRepeat, kFloats, kMidNumbers), \
      as(asc_repeat_reduce_min_value_index, kFloats, 0), none, none, 0, Pipe::kVector, {18, 9}) \
  ROW(BlockReduceSum, Other, as(ReduceDataBlock, kFloats, kFloats), \
      as(asc_datablock_reduce_sum, kFloats, 0), none, none, 0, Pipe::kVector, {18, 64}) \
  ROW(BlockReduceMax, Other, as(ReduceDataBlock, kFloats, kFloats), \
      as(asc_datablock_reduce_max, kFloats, 0), none, none, 0, Pipe::kVector, {18, 64}) \
  ROW(BlockReduceMin, Other, as(ReduceDataBlock, kFloats, kFloats), \
      as(asc_datablock_reduce_min, kFloats, 0), none, none, 0, Pipe::kVector, {18, 64}) \
  ROW(PairReduceSum, Other, as(ReducePairElem, kFloats, kFloats), \
      as(asc_pair_reduce_sum, kFloats, 0), none, none, 0, Pipe::kVector, {128, 64}) \
  ROW(Sort32, Other, as(Sort32, kFloats, kFloats), as(asc_bitsort, kFloats, kFloats), none, none, \
      0, Pipe::kVector, {2, 2}) \
  ROW(MrgSort, Other, as(MrgSort, kFloats, kFloats), as(asc_mrgsort4, kFloats, kFloats), \
      none, none, 0, Pipe::kVector, {2, 2}) \
  ROW(Gather, Other, as(Gather, kMidNumbers | kBFloat16, kNumbers), \
      as(asc_gather, kMidNumbers | kBFloat16, 0), none, none, k8Bit, Pipe::kVector, {0, 0}) \
  ROW(Gatherb, Other, as(Gatherb, kUint16 | kUint32, kNumbers), \
      as(asc_gather_datablock, kUint16 | kUint32, 0), none, none, 0, Pipe::kVector, {42, 21}) \
  ROW(Scatter, Other, as(Scatter, 0, kNumbers), none, none, none, k8Bit, Pipe::kVector, {0, 0}) \
  ROW(Brcb, Other, as(Brcb, kMidNumbers | kBFloat16, kNumbers), \
      as(asc_brcb, kUint16 | kUint32, 0), none, none, 0, Pipe::kVector, {128, 64}) \
  ROW(CreateVecIndex, Other, as(CreateVecIndex, kIndexTypes, kFloats | kSigned), none, none, none, \
      kInt8 | kInt64, Pipe::kVector, {0, 0}) \
  ROW(Transpose, Other, as(Transpose, kHalf | kInt16 | kUint16, kHalf | kInt16 | kUint16), \
      as(asc_transpose, kInt16 | kUint16, kInt16 | kUint16), none, none, \
      0, Pipe::kVector, {128, 64}) \
  ROW(TransposeChannels, Other, \
      as(Transpose, kMidNumbers | k8Bit, kMidNumbers | k8Bit | kBFloat16 | kFloat8s | \
                                         kFloat4Pairs | kInt4Pair | kComplex32), \
      none, none, none, 0, Pipe::kVector, {128, 64}) \
  ROW(TransDataTo5HD, Other, \
      as(TransDataTo5HD, kMidNumbers | k8Bit, kMidNumbers | k8Bit | kBFloat16), \
      as(asc_transto5hd_b16, kMidNumbers | k8Bit, kMidNumbers | k8Bit), none, none, \
      0, Pipe::kVector, {128, 64}) \
  ROW(Interleave, Other, as(Interleave, 0, kNumbers), none, none, none, \
      kNumbers, Pipe::kVector, {0, 0}) \
  ROW(DeInterleave, Other, as(DeInterleave, 0, kNumbers), none, none, none, \
      kNumbers, Pipe::kVector, {0, 0})
// clang-format on
