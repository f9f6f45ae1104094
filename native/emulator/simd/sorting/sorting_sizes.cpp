#include "simd/sorting/sorting_sizes.h"

#include "simd/reorder/common.h"
#include "simd/reorder/host_types.h"

namespace pyacl::simd {

// TopK's small mode on dav-2201 keeps its masks for GatherMask in this many bytes.
constexpr uint32_t kTopKMaskBytes = 64;

uint32_t sort_tmp_bytes(uint32_t count, uint32_t size, uint32_t index_size,
                        AscendC::SortConfig config, bool reuses_source) {
  if (config.type == AscendC::SortType::MERGE_SORT) return count * kRecordBytes;
  const bool makes_indices = config.hasDstIndex && !config.hasSrcIndex;
  const uint32_t copied = reuses_source ? 0 : size + config.hasSrcIndex * index_size;
  const uint32_t each = size == 1 ? 7 - 2 * makes_indices : 7 + 4 * makes_indices + copied;
  return round_up(count, 32) * each + 512;
}

uint32_t top_k_tmp_bytes(int arch, Type type, const TopKOptions& options) {
  const bool is_small = options.mode == AscendC::TopKMode::TOPK_NSMALL;
  const uint32_t row = options.pitch, at_once = is_small ? options.rows * row : row;
  const uint32_t indices = options.has_indices ? 0 : at_once * sizeof(int32_t);
  if (options.config.algo == AscendC::TopKAlgo::MERGE_SORT) {
    if (!is_small) return indices + 2 * row * kRecordBytes;
    const uint32_t negated = options.is_largest ? 0 : at_once * sizeof(float);
    return indices + at_once * kRecordBytes + (arch == 2201 ? negated + kTopKMaskBytes : 0);
  }
  const uint32_t size = size_of(type);
  const bool copies = !options.reuses_source && (!(type & kUnsigned) || !options.is_largest);
  const uint32_t sorting =
      sort_tmp_bytes(options.k, size, 4, {AscendC::SortType::RADIX_SORT, true, true, true}, false);
  return indices + size * (size == 8 ? std::max(row, 256u) : row) + std::max(4 * row, 512u) +
         copies * size * row + options.config.sorted * sorting;
}

}  // namespace pyacl::simd

namespace pyacl::host {
namespace {

using AscendC::TopKMode;
using AscendC::tiling::TopkTiling;

bool is_top_k_shape(const char* api, int32_t inner, int32_t outter, int32_t k, TopKMode mode) {
  return expect(inner > 0 && inner % 32 == 0 && (mode == TopKMode::TOPK_NORMAL || inner == 32), api,
                "inner is %d, but must be a multiple of 32, and 32 for TOPK_NSMALL", inner) &&
         expect(outter > 0, api, "outter is %d, but must be at least 1", outter) &&
         expect(k >= 1 && k <= inner, api, "k is %d, but must be 1 to %d", k, inner);
}

void tile_normal_top_k(bool is_2201, int32_t inner, int32_t outter, int32_t k, int32_t size,
                       bool has_indices, TopkTiling& tiling) {
  const int32_t record = simd::kRecordBytes / size;
  tiling.innerDataSize = inner * record;
  tiling.tmpLocalSize = 2 * inner * record + (has_indices ? 0 : inner * record / 2);
  tiling.srcIndexOffset = has_indices ? 0 : 2 * inner * record;
  tiling.sortRepeat = inner / simd::kSortedPerRepeat;
  tiling.kAlignFourBytes = simd::round_up(k, 8);
  tiling.kAlignTwoBytes = simd::round_up(k, 16);
  tiling.maskOffset = outter * (size == 2 ? tiling.kAlignTwoBytes : tiling.kAlignFourBytes);
  tiling.maskVreducev2FourBytes = 2 * k;
  tiling.maskVreducev2TwoBytes = 4 * k;
  if (!is_2201) return;
  tiling.copyUbToUbBlockCount = tiling.mrgSortRepeat = inner / 4;
  tiling.mrgSortSrc1offset = tiling.mrgSortTwoQueueSrc1Offset = record;
  tiling.mrgSortSrc2offset = 2 * record;
  tiling.mrgSortSrc3offset = 3 * record;
  tiling.mrgFourQueueTailPara1 = 2 * inner;
  tiling.mrgFourQueueTailPara2 = record / 2;
}

void tile_small_top_k(bool is_2201, int32_t outter, int32_t k, int32_t size, bool has_indices,
                      bool is_largest, TopkTiling& tiling) {
  const int32_t all = tiling.allDataSize, indices = has_indices ? 0 : all * 4 / size;
  tiling.innerDataSize = all * simd::kRecordBytes / size;
  tiling.maskOffset = outter * k;
  tiling.tmpLocalSize = tiling.innerDataSize + indices;
  if (!is_2201) return;
  tiling.kAlignFourBytes = simd::round_up(k, 8);
  tiling.topkMrgSrc1MaskSizeOffset = tiling.innerDataSize + (is_largest ? 0 : all);
  const int32_t after_masks = tiling.topkMrgSrc1MaskSizeOffset + simd::kTopKMaskBytes / size;
  tiling.tmpLocalSize = after_masks + indices;
  tiling.topkNSmallSrcIndexOffset = has_indices ? 0 : after_masks;

  // These masks pick the indices and the scores of the first k records.
  const auto part = [&](uint32_t pattern, int bits_each, int width, int number) {
    const int bits = std::clamp(k * bits_each - number * width, 0, width);
    return uint32_t(pattern & ((1ull << bits) - 1));
  };
  tiling.vreduceIdxMask0 = part(0xaaaaaaaa, 2, 32, 0);
  tiling.vreduceIdxMask1 = part(0xaaaaaaaa, 2, 32, 1);
  if (size == 4) {
    tiling.vreduceValMask0 = tiling.vreduceIdxMask0 >> 1;
    tiling.vreduceValMask1 = tiling.vreduceIdxMask1 >> 1;
    return;
  }
  int number = 0;
  for (uint16_t* mask :
       {&tiling.vreducehalfValMask0, &tiling.vreducehalfValMask1, &tiling.vreducehalfValMask2,
        &tiling.vreducehalfValMask3, &tiling.vreducehalfValMask4, &tiling.vreducehalfValMask5,
        &tiling.vreducehalfValMask6, &tiling.vreducehalfValMask7}) {
    *mask = part(0x1111, 4, 16, number++);
  }
}

}  // namespace

uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC&, uint32_t,
                          uint32_t dataTypeSize) {
  is_float_size(__func__, dataTypeSize);
  return 0;
}

uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC&, uint32_t elemCount,
                        uint32_t dataTypeSize) {
  is_float_size(__func__, dataTypeSize);
  return elemCount * simd::kRecordBytes;
}

void GetSortMaxMinTmpSize(const ge::Shape& srcShape, ge::DataType valueType, ge::DataType indexType,
                          bool isReuseSource, const AscendC::SortConfig& config, uint32_t& maxValue,
                          uint32_t& minValue) {
  const simd::Type index = element_type(indexType);
  const int index_types = simd::kUint32 | (config.hasSrcIndex ? simd::kInt32 | simd::k64Bit : 0);
  if (!expect(arch() == 3510, __func__, "it needs dav-3510. Use GetSortTmpSize") ||
      !takes_type(__func__, simd::Op::kAdvSort, 3510, valueType) ||
      !expect(config.hasDstIndex ? index & index_types : !config.hasSrcIndex, __func__,
              "hasSrcIndex needs hasDstIndex and 32 or 64 bits, and hasDstIndex alone DT_UINT32") ||
      !has_elements(__func__, srcShape)) {
    return;
  }
  maxValue = minValue =
      simd::sort_tmp_bytes(srcShape.GetShapeSize(), size_of(element_type(valueType)),
                           size_of(index), config, isReuseSource);
}

bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, int32_t inner,
                          int32_t outter, bool isReuseSource, bool isInitIndex, TopKMode mode,
                          bool isLargest, uint32_t dataTypeSize, uint32_t& maxValue,
                          uint32_t& minValue) {
  if (!is_top_k_shape(__func__, inner, outter, 1, mode) || !is_float_size(__func__, dataTypeSize)) {
    return false;
  }
  maxValue = minValue = simd::top_k_tmp_bytes(
      arch_of(platform), dataTypeSize == 2 ? simd::kHalf : simd::kFloat,
      {outter, inner, inner, 1, mode, {}, isLargest, isInitIndex, false, isReuseSource});
  return true;
}

bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outter, int32_t k, bool isReuseSource,
                          bool isInitIndex, TopKMode mode, bool isLargest, ge::DataType dataType,
                          const AscendC::TopKConfig& config, uint32_t& maxValue,
                          uint32_t& minValue) {
  if (!expect(arch() == 3510, __func__, "the form with a TopKConfig needs dav-3510") ||
      !is_top_k_shape(__func__, inner, outter, k, mode) ||
      !takes_type(__func__, simd::Op::kAdvTopK, 3510, dataType)) {
    return false;
  }
  const AscendC::TopKConfig radix{AscendC::TopKAlgo::RADIX_SELECT, config.order, config.sorted};
  maxValue = minValue = simd::top_k_tmp_bytes(
      3510, element_type(dataType),
      {outter, inner, inner, k, mode, radix, isLargest, isInitIndex, false, isReuseSource});
  return true;
}

bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& platform, int32_t inner,
                    int32_t outter, int32_t k, uint32_t dataTypeSize, bool isInitIndex,
                    TopKMode mode, bool isLargest, TopkTiling& tiling) {
  if (!is_top_k_shape(__func__, inner, outter, k, mode) || !is_float_size(__func__, dataTypeSize)) {
    return false;
  }
  const bool is_2201 = arch_of(platform) == 2201;
  tiling = {};
  tiling.allDataSize = inner * outter;
  if (mode == TopKMode::TOPK_NORMAL) {
    tile_normal_top_k(is_2201, inner, outter, k, dataTypeSize, isInitIndex, tiling);
  } else {
    tile_small_top_k(is_2201, outter, k, dataTypeSize, isInitIndex, isLargest, tiling);
  }
  return true;
}

}  // namespace pyacl::host
