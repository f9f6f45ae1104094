// The rows of the instruction table for masks, and for moving lanes to, from and between registers.
#pragma once

#include "pyacl/simd/types.h"

namespace pyacl::simd {

// What the C API has registers of, up to 32 bits.
constexpr int k8BitLanes = k8Bit | kFloat8s | kFloat4Pairs | kInt4Pair;
constexpr int k16BitLanes = kInt16 | kUint16 | kHalf | kBFloat16;
constexpr int k32BitLanes = kInt32 | kUint32 | kFloat;
constexpr int kCLanes = k8BitLanes | k16BitLanes | k32BitLanes;
constexpr int kUnpairedLanes = kCLanes & ~kFloat4Pairs & ~kInt4Pair;
// What a RegTensor holds, up to 32 bits and in all.
constexpr int kNarrowLanes = kCLanes | kBool | kComplex32 | kInt4;
constexpr int kAnyLanes = kNarrowLanes | k64Bit | kDouble | kComplex64;
constexpr int kReducibleLanes = (k16BitLanes & ~kBFloat16) | k32BitLanes;

}  // namespace pyacl::simd

// clang-format off
#define PYACL_ON_3510(ROW, name, reg, reg_types, c_reg, c_reg_types) \
  ROW(name, Other, none, none, as(reg, 0, reg_types), as(c_reg, 0, c_reg_types), \
      0, Pipe::kVector, {0, 0})

// The types are those of the source.
#define PYACL_REGISTER_MOVES(ROW) \
  PYACL_ON_3510(ROW, LoadRegister, LoadAlign, kAnyLanes, asc_loadalign, kCLanes | k64Bit) \
  PYACL_ON_3510(ROW, LoadBroadcast, LoadAlign, kNarrowLanes, asc_loadalign_brc_elem, kCLanes) \
  PYACL_ON_3510(ROW, LoadBroadcastBlock, LoadAlign, kNarrowLanes, \
      asc_loadalign_brc_datablock, kCLanes) \
  PYACL_ON_3510(ROW, LoadToBlocks, LoadAlign, kNarrowLanes, \
      asc_loadalign_brc_elem2datablock, k16BitLanes | k32BitLanes) \
  PYACL_ON_3510(ROW, LoadUpsample, LoadAlign, kNarrowLanes, \
      asc_loadalign_upsample, k8BitLanes | k16BitLanes) \
  PYACL_ON_3510(ROW, LoadDownsample, LoadAlign, kNarrowLanes, \
      asc_loadalign_downsample, k8BitLanes | k16BitLanes) \
  PYACL_ON_3510(ROW, LoadUnpack, LoadAlign, kNarrowLanes, asc_loadalign_unpack, kCLanes) \
  PYACL_ON_3510(ROW, LoadUnpack4, LoadAlign, kNarrowLanes, asc_loadalign_unpack4, k8BitLanes) \
  PYACL_ON_3510(ROW, LoadDeinterleave, LoadAlign, kAnyLanes, asc_loadalign_deintlv, kCLanes) \
  PYACL_ON_3510(ROW, LoadBlocks, LoadAlign, kNarrowLanes, asc_loadalign, kCLanes | kInt64) \
  PYACL_ON_3510(ROW, LoadUnaligned, LoadUnAlign, kAnyLanes, asc_loadunalign, kCLanes | kInt64) \
  PYACL_ON_3510(ROW, StoreRegister, StoreAlign, kAnyLanes, asc_storealign, kCLanes) \
  PYACL_ON_3510(ROW, StoreFirst, StoreAlign, kNarrowLanes, asc_storealign_1st, kCLanes) \
  PYACL_ON_3510(ROW, StorePack, StoreAlign, kAnyLanes, \
      asc_storealign_pack, k16BitLanes | k32BitLanes | k64Bit) \
  PYACL_ON_3510(ROW, StorePack4, StoreAlign, kNarrowLanes, \
      asc_storealign_pack_quarter, k32BitLanes) \
  PYACL_ON_3510(ROW, StoreInterleave, StoreAlign, kAnyLanes, \
      asc_storealign_intlv, kCLanes & ~kFloat) \
  PYACL_ON_3510(ROW, StoreBlocks, StoreAlign, kNarrowLanes, asc_storealign, kUnpairedLanes) \
  PYACL_ON_3510(ROW, StoreUnaligned, StoreUnAlign, kAnyLanes, \
      asc_storeunalign, kCLanes | kInt64) \
  PYACL_ON_3510(ROW, GatherLanes, Gather, kNumbers, asc_gather, kUnpairedLanes) \
  PYACL_ON_3510(ROW, GatherRegisterBlocks, GatherB, kAnyLanes, \
      asc_gather_datablock, kCLanes | k64Bit) \
  PYACL_ON_3510(ROW, ScatterLanes, Scatter, kNumbers, asc_scatter, kNumbers & ~k64Bit) \
  PYACL_ON_3510(ROW, PermuteLanes, Gather, kNarrowLanes, asc_gather, kUnpairedLanes & ~kFloat) \
  PYACL_ON_3510(ROW, MoveLanes, Move, kNumbers | kBool, asc_copy, kNumbers & ~k64Bit) \
  PYACL_ON_3510(ROW, InterleaveLanes, Interleave, kNumbers | kBool, asc_intlv, kUnpairedLanes) \
  PYACL_ON_3510(ROW, DeinterleaveLanes, DeInterleave, kNumbers | kBool, \
      asc_deintlv, kUnpairedLanes) \
  PYACL_ON_3510(ROW, PackLanes, Pack, kIntegers & ~k8Bit, \
      asc_pack_to_low, kIntegers & ~k8Bit & ~k64Bit) \
  PYACL_ON_3510(ROW, UnpackLanes, UnPack, kIntegers & ~k64Bit, \
      asc_unpack_lower, k8Bit | kInt16 | kUint16) \
  PYACL_ON_3510(ROW, SqueezeLanes, Squeeze, kReducibleLanes | k8Bit, \
      asc_squeeze, kUnpairedLanes) \
  PYACL_ON_3510(ROW, UnsqueezeLanes, Unsqueeze, kIntegers & ~k64Bit, \
      asc_unsqueeze, kIntegers & ~k64Bit) \
  PYACL_ON_3510(ROW, NumberLanes, Arange, kSigned | kFloats, \
      asc_arange, (kSigned & ~kInt64) | kFloats) \
  PYACL_ON_3510(ROW, SumOfLanes, Reduce, kReducibleLanes | k64Bit, \
      asc_reduce_sum, kReducibleLanes) \
  PYACL_ON_3510(ROW, MaxOfLanes, Reduce, kReducibleLanes | k64Bit, \
      asc_reduce_max, kReducibleLanes) \
  PYACL_ON_3510(ROW, MinOfLanes, Reduce, kReducibleLanes | k64Bit, \
      asc_reduce_min, kReducibleLanes) \
  PYACL_ON_3510(ROW, SumOfBlocks, ReduceDataBlock, kReducibleLanes, \
      asc_reduce_sum_datablock, kReducibleLanes) \
  PYACL_ON_3510(ROW, MaxOfBlocks, ReduceDataBlock, kReducibleLanes, \
      asc_reduce_max_datablock, kReducibleLanes) \
  PYACL_ON_3510(ROW, MinOfBlocks, ReduceDataBlock, kReducibleLanes, \
      asc_reduce_min_datablock, kReducibleLanes) \
  PYACL_ON_3510(ROW, SumOfPairs, PairReduceElem, kFloats, asc_pair_reduce_sum, kFloats) \
  PYACL_ON_3510(ROW, FrequencyHistogram, Histograms, kUint8, \
      asc_frequency_histogram_bin0, kUint8) \
  PYACL_ON_3510(ROW, CumulativeHistogram, Histograms, kUint8, \
      asc_cumulative_histogram_bin0, kUint8) \
  PYACL_ON_3510(ROW, MaskFromRegister, MaskGenWithRegTensor, k16BitLanes | k32BitLanes, \
      asc_copy, kUint16 | kUint32) \
  PYACL_ON_3510(ROW, LoadMask, LoadAlign, kBool, asc_loadalign, kBool) \
  PYACL_ON_3510(ROW, StoreMask, StoreAlign, kBool, asc_storealign, kBool) \
  PYACL_ON_3510(ROW, SelectMasks, Select, kBool, asc_select, kBool) \
  PYACL_ON_3510(ROW, PackMask, Pack, kBool, asc_pack_to_low, kBool) \
  PYACL_ON_3510(ROW, UnpackMask, UnPack, kBool, asc_unpack_lower, kBool) \
  PYACL_ON_3510(ROW, InterleaveMasks, Interleave, kBool, asc_intlv_b8, kBool) \
  PYACL_ON_3510(ROW, DeinterleaveMasks, DeInterleave, kBool, asc_deintlv_b8, kBool)
// clang-format on
