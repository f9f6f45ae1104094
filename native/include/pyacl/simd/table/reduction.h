// The rows of the instruction table for reducing, sorting and reordering in UB.
#pragma once

#include "pyacl/simd/types.h"

namespace pyacl::simd {
constexpr int kMidIntegers = kInt16 | kUint16 | kInt32 | kUint32;
constexpr int kMidNumbers = kMidIntegers | kFloats;
constexpr int k16BitNumbers = kInt16 | kUint16 | kHalf | kBFloat16;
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
      kNumbers, Pipe::kVector, {0, 0}) \
  PYACL_HIGH_LEVEL_REORDERING(ROW)

#define PYACL_HIGH_LEVEL_ROW(ROW, name, on_2201, on_3510) \
  ROW(Adv##name, Other, as(name, on_2201, on_3510), none, none, none, 0, Pipe::kVector, {0, 0})

#define PYACL_HIGH_LEVEL_REORDERING(ROW) \
  PYACL_HIGH_LEVEL_ROW(ROW, Sum, kFloats, kFloats) \
  PYACL_HIGH_LEVEL_ROW(ROW, Mean, kFloats, kFloats) \
  PYACL_HIGH_LEVEL_ROW(ROW, CumSum, kFloats, kFloats) \
  PYACL_HIGH_LEVEL_ROW(ROW, ReduceXorSum, kInt16, kInt16) \
  PYACL_HIGH_LEVEL_ROW(ROW, ReduceSum, kFloat, kSummable & ~kHalf) \
  PYACL_HIGH_LEVEL_ROW(ROW, ReduceMean, kFloat, kFloat) \
  PYACL_HIGH_LEVEL_ROW(ROW, ReduceProd, kFloat, kFloat) \
  PYACL_HIGH_LEVEL_ROW(ROW, ReduceMax, kFloats, kNumbers) \
  PYACL_HIGH_LEVEL_ROW(ROW, ReduceMin, kFloats, kNumbers) \
  PYACL_HIGH_LEVEL_ROW(ROW, ReduceAny, kFloat | kUint8, kFloat | kUint8) \
  PYACL_HIGH_LEVEL_ROW(ROW, ReduceAll, kFloat | kUint8, kFloat | kUint8) \
  PYACL_HIGH_LEVEL_ROW(ROW, Concat, kFloats, kFloats) \
  PYACL_HIGH_LEVEL_ROW(ROW, Extract, kFloats, kFloats) \
  PYACL_HIGH_LEVEL_ROW(ROW, Sort, kFloats, kNumbers) \
  PYACL_HIGH_LEVEL_ROW(ROW, TopK, kFloats, kNumbers) \
  PYACL_HIGH_LEVEL_ROW(ROW, Broadcast, kNumbers & ~k64Bit, \
                       kNumbers | kBool | kFloat8s | kComplex) \
  PYACL_HIGH_LEVEL_ROW(ROW, Transpose, kMidNumbers, kMidNumbers | k8Bit | kBFloat16) \
  PYACL_HIGH_LEVEL_ROW(ROW, TransData, k16BitNumbers, k16BitNumbers) \
  PYACL_HIGH_LEVEL_ROW(ROW, Pad, kMidNumbers, kMidNumbers) \
  PYACL_HIGH_LEVEL_ROW(ROW, UnPad, kMidNumbers, kMidNumbers) \
  PYACL_HIGH_LEVEL_ROW(ROW, Fill, kMidNumbers | kBFloat16, kNumbers) \
  PYACL_HIGH_LEVEL_ROW(ROW, Arange, kIndexTypes, kIndexTypes | kInt64) \
  PYACL_HIGH_LEVEL_ROW(ROW, Select, kFloats, kFloats) \
  PYACL_HIGH_LEVEL_ROW(ROW, DropOut, kFloats, kFloats | kBFloat16)
// clang-format on
