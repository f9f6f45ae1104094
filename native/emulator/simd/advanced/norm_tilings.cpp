// The host functions of BatchNorm, DeepNorm, GroupNorm and RmsNorm.
#include "pyacl/tiling/normalization.h"
#include "simd/advanced/norm_rounds.h"

namespace pyacl::host {
namespace {

bool is_row_shape(const char* api, const ge::Shape& shape, uint32_t size, bool is_basic_block) {
  return has_rank(api, shape, 3, "{B, S, H}") && is_float_size(api, size) &&
         expect(!is_basic_block || simd::has_basic_block(rows_of(shape, size)), api,
                "isBasicBlock needs a multiple of 8 for B * S, and one of 64 below 2048 for H");
}

bool is_padding_of(const char* api, const ge::Shape& shape, const ge::Shape& origin,
                   uint32_t size) {
  return has_rank(api, origin, 3, "{B, S, H}") &&
         expect(shape.GetDim(0) == origin.GetDim(0) && shape.GetDim(1) == origin.GetDim(1) &&
                    shape.GetDim(2) >= origin.GetDim(2) && shape.GetDim(2) * size % 32 == 0,
                api, "srcShape must be originSrcShape with H padded to a multiple of 32 bytes");
}

NormShape batch_shape(const ge::Shape& shape, const ge::Shape& origin, uint32_t size) {
  return {uint32_t(origin.GetDim(0)), uint32_t(shape.GetDim(1) * shape.GetDim(2)), size};
}

bool is_group_shape(const char* api, const ge::Shape& shape, uint32_t size, uint32_t groups) {
  return has_rank(api, shape, 4, "{N, C, H, W}") && is_float_size(api, size) &&
         expect(groups && shape.GetDim(1) % groups == 0, api, "groupNum is %u, but must divide C",
                groups);
}

NormShape group_shape(const ge::Shape& shape, uint32_t size, uint32_t groups) {
  const uint32_t plane = align_up(shape.GetDim(2) * shape.GetDim(3), simd::kBlockBytes / size);
  return {uint32_t(shape.GetDim(0) * groups), uint32_t(shape.GetDim(1) / groups * plane), size};
}

// The largest number up to 8 that divides `count`.
uint32_t small_divisor(uint32_t count) {
  uint32_t divisor = 8;
  while (count % divisor) --divisor;
  return divisor;
}

}  // namespace

bool GetBatchNormMaxMinTmpSize(const ge::Shape& shape, const ge::Shape& origin, uint32_t size, bool,
                               uint32_t& max, uint32_t& min, bool is_basic_block) {
  const NormShape x = batch_shape(shape, origin, size);
  return is_row_shape(__func__, shape, size, false) &&
         is_row_shape(__func__, origin, size, false) &&
         expect(!is_basic_block || (x.length % 64 == 0 && x.rows % 8 == 0), __func__,
                "isBasicBlock needs a multiple of 8 for B, and one of 64 for S * H") &&
         give(simd::batch_norm_tmp_size(x, is_basic_block), max, min);
}

bool GetBatchNormNDTilingInfo(const ge::Shape& shape, const ge::Shape& origin, uint32_t bytes,
                              uint32_t size, bool reuses, BatchNormTiling& tiling,
                              bool is_basic_block) {
  uint32_t max, min;
  const NormShape x = batch_shape(shape, origin, size);
  if (!GetBatchNormMaxMinTmpSize(shape, origin, size, reuses, max, min, is_basic_block) ||
      !expect(x.length * size % 32 == 0, __func__, "S * H must be a multiple of 32 bytes") ||
      !fits_a_row(__func__, bytes >= min)) {
    return false;
  }
  BatchNormTiling t;
  t.originalBLength = x.rows;
  t.meanVarSize = x.length;
  t.varianceTmpTensorPos = align_up(x.length, 8);
  t.tmpBufSize = bytes / 4;
  t.firstTmpStartPos = statistic_floats(x.length, size);
  const uint32_t columns = std::min((t.tmpBufSize - t.firstTmpStartPos) / 3 / x.rows, x.length);
  t.shCurLength = simd::align_down(columns, is_basic_block ? 64 : simd::kBlockBytes / size);
  t.bshCurLength = t.oneTmpSize = t.shCurLength * x.rows;
  t.secondTmpStartPos = t.firstTmpStartPos + t.oneTmpSize;
  t.thirdTmpStartPos = t.secondTmpStartPos + t.oneTmpSize;
  t.loopRound = x.length / t.shCurLength;
  t.meanVarTailSize = x.length % t.shCurLength;
  t.inputTailSize = t.meanVarTailSize * x.rows;
  t.inputTailPos = t.meanVarTailPos = x.length - t.meanVarTailSize;
  t.firstDimValueBack = 1.0f / x.rows;
  t.castHalfRepStride = 4;
  t.shCurLengthBlockNum = t.shCurLength / 8;
  t.castHalfOutRepStride = x.length / 16;
  tiling = t;
  return true;
}

bool GetDeepNormMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuses,
                              bool is_basic_block, uint32_t& max, uint32_t& min) {
  return is_row_shape(__func__, shape, size, is_basic_block) &&
         give(simd::layer_norm_tmp_size(rows_of(shape, size), reuses), max, min);
}

bool GetDeepNormTilingInfo(const ge::Shape& shape, const ge::Shape& origin, uint32_t bytes,
                           uint32_t size, bool reuses, bool is_basic_block,
                           DeepNormTiling& tiling) {
  uint32_t max, min;
  const NormShape x = rows_of(shape, size);
  if (!GetDeepNormMaxMinTmpSize(shape, size, reuses, is_basic_block, max, min) ||
      !is_padding_of(__func__, shape, origin, size) ||
      !expect(x.length <= 2040 && (!is_basic_block || origin.GetDim(2) == x.length), __func__,
              "H is %u, but must be at most 2040, and without padding for isBasicBlock",
              x.length)) {
    return false;
  }
  uint32_t rows = bytes < min ? 0 : rows_that_fit(x, bytes / 4, reuses);
  if (is_basic_block && rows >= 8) rows = simd::align_down(rows, 8);
  DeepNormTiling t;
  if (!split_rows(__func__, t, x, bytes / 4, reuses, rows)) return false;
  set_lengths(t, shape, origin.GetDim(2));
  t.lastDimValueBack = 1.0f / t.originalHLength;
  tiling = t;
  return true;
}

void GetGroupNormMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuses, uint32_t groups,
                               uint32_t& max, uint32_t& min) {
  if (!is_group_shape(__func__, shape, size, groups)) return;
  give(simd::layer_norm_tmp_size(group_shape(shape, size, groups), reuses), max, min);
}

void GetGroupNormNDTilingInfo(const ge::Shape& shape, uint32_t bytes, uint32_t size, bool reuses,
                              uint32_t groups, GroupNormTiling& tiling) {
  if (!is_group_shape(__func__, shape, size, groups)) return;
  const NormShape x = group_shape(shape, size, groups);
  GroupNormTiling t;
  t.n = shape.GetDim(0);
  t.c = shape.GetDim(1);
  t.hw = shape.GetDim(2) * shape.GetDim(3);
  t.g = groups;
  t.d = t.c / groups;
  t.hwAlignSize = x.length / t.d;
  t.dhwAlignSize = x.length;
  t.factor = 1.0f / (t.d * t.hw);
  const uint32_t floats = simd::align_down(bytes / 4, 8);
  uint32_t rows = rows_that_fit(x, floats, reuses);
  // Small groups are summed by one instruction, which has at most 255 repeats.
  const uint32_t blocks = x.length / 8, blocks_per_repeat = small_divisor(blocks);
  t.smallShape = t.hwAlignSize <= 64 && x.length <= 64 * blocks_per_repeat;
  if (t.smallShape) rows = std::min(rows, simd::align_down(255 / (blocks / blocks_per_repeat), 8));
  if (size == 2 && rows < x.rows && rows * x.length < t.c) rows = 0;
  if (split_rows(__func__, t, x, floats, reuses, rows)) tiling = t;
}

bool GetRmsNormMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t& max, uint32_t& min,
                             bool is_basic_block) {
  return is_row_shape(__func__, shape, size, is_basic_block) &&
         give(simd::rms_norm_tmp_size(rows_of(shape, size)), max, min);
}

bool GetRmsNormTilingInfo(const ge::Shape& shape, const ge::Shape& origin, uint32_t bytes,
                          uint32_t size, RmsNormTiling& tiling, bool is_basic_block) {
  const NormShape x = rows_of(shape, size);
  if (!is_row_shape(__func__, shape, size, is_basic_block) ||
      !is_padding_of(__func__, shape, origin, size) ||
      !fits_a_row(__func__, bytes >= simd::rms_norm_tmp_size(x).min)) {
    return false;
  }
  const uint32_t row = x.length * (size == 2 ? 2 : 1);
  uint32_t rows = std::min(bytes / 4 / (row + 1), x.rows);
  while (rows * row + align_up(rows, 8) > bytes / 4) --rows;
  rows = !is_basic_block ? std::min(rows, 255u) : rows < 8 ? rows : simd::align_down(rows, 8);
  set_lengths(tiling, shape, origin.GetDim(2));
  tiling.reciprocalOfHLength = 1.0f / tiling.originalHLength;
  tiling.mainBshLength = rows * x.length;
  tiling.mainBsLength = rows;
  tiling.mainBsLengthAlign = align_up(rows, 8);
  tiling.loopRound = x.rows / rows;
  tiling.tailBsLength = x.rows % rows;
  tiling.tailBshLength = tiling.tailBsLength * x.length;
  tiling.inputTailPos = x.rows * x.length - tiling.tailBshLength;
  return true;
}

}  // namespace pyacl::host
