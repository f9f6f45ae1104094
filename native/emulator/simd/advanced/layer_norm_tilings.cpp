// The host functions of LayerNorm, of its gradients, and of the parts that it can be made of.
#include "pyacl/tiling/normalization.h"
#include "simd/advanced/norm_rounds.h"

namespace pyacl::host {
namespace {

bool is_layer_shape(const char* api, const ge::Shape& shape, uint32_t size) {
  return has_rank(api, shape, 4, "{B, S, H, H without padding}") && is_float_size(api, size);
}

bool is_separate_shape(const char* api, const ge::Shape& shape, uint32_t size) {
  return has_rank(api, shape, 2, "{A, R}") && is_float_size(api, size);
}

NormShape separate_shape(const ge::Shape& shape, uint32_t size) {
  const uint32_t length = shape.GetDim(arch() == 3510 ? shape.GetDimNum() - 1 : 1);
  return {uint32_t(shape.GetDim(0)), align_up(length, simd::kBlockBytes / size), size};
}

uint32_t bits_of(float value) { return __builtin_bit_cast(uint32_t, value); }

}  // namespace

void GetLayerNormMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuses, uint32_t& max,
                               uint32_t& min) {
  if (!has_rank(__func__, shape, 3, "{B, S, H, H without padding}")) return;
  give(simd::layer_norm_tmp_size(rows_of(shape, size), reuses), max, min);
}

void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t bytes, uint32_t size, bool reuses,
                              LayerNormTiling& tiling) {
  if (!is_layer_shape(__func__, shape, size)) return;
  const NormShape x = rows_of(shape, size);
  LayerNormTiling t;
  if (!split_rows(__func__, t, x, bytes / 4, reuses, rows_that_fit(x, bytes / 4, reuses))) return;
  set_lengths(t, shape, shape.GetDim(3));
  t.lastDimValueBack = 1.0f / t.originalHLength;
  tiling = t;
}

void GetLayerNormNDTillingInfo(const ge::Shape& shape, uint32_t bytes, uint32_t size, bool reuses,
                               LayerNormTiling& tiling) {
  GetLayerNormNDTilingInfo(shape, bytes, size, reuses, tiling);
}

void GetLayerNormMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool, bool gives_rstd,
                               bool only_output, uint32_t& max, uint32_t& min) {
  if (!is_separate_shape(__func__, shape, size) ||
      !expect(!only_output, __func__, "isOnlyOutput must be false")) {
    return;
  }
  give(simd::separate_norm_tmp_size(arch(), separate_shape(shape, size), gives_rstd), max, min);
}

void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t bytes, uint32_t size, bool, bool,
                              LayerNormSeparateTiling& tiling) {
  if (!is_separate_shape(__func__, shape, size)) return;
  LayerNormSeparateTiling t;
  if (arch() == 3510) {
    // The device adds up a power of two elements, and folds the rest onto them.
    t.rLength = shape.GetDim(shape.GetDimNum() - 1);
    t.rHeadLength = std::max(simd::power_of_two_in(t.rLength), 64u);
    t.oneTmpSize = __builtin_ctz(t.rHeadLength);
    const float covering = t.rHeadLength < t.rLength ? 2 * t.rHeadLength : t.rHeadLength;
    t.k2Rec = 1 / covering;
    t.k2RRec = covering / t.rLength;
    tiling = t;
    return;
  }
  const NormShape x = separate_shape(shape, size);
  t.aLength = x.rows;
  t.rLength = shape.GetDim(1);
  t.numberOfTmpBuf = 2;
  t.tmpBufSize = bytes / 4;
  t.firstTmpStartPos = t.varianceTmpTensorSize = align_up(x.rows, 8);
  t.aCurLength = std::min(left_of(t.tmpBufSize, t.firstTmpStartPos) / 2 / x.length, x.rows);
  if (!set_rounds(__func__, t, x, t.aCurLength)) return;
  t.arCurLength = t.oneTmpSize;
  t.rValueBack = 1.0f / t.rLength;
  tiling = t;
}

void GetNormalizeMaxMinTmpSize(const ge::Shape& shape, uint32_t weight_size, uint32_t size, bool,
                               bool gives_rstd, bool only_output, uint32_t& max, uint32_t& min) {
  if (!is_separate_shape(__func__, shape, size) ||
      !expect(gives_rstd && !only_output, __func__,
              "isComputeRstd must be true, and isOnlyOutput false")) {
    return;
  }
  give(simd::normalize_tmp_size(arch(), separate_shape(shape, size), weight_size), max, min);
}

void GetWelfordUpdateMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t, bool reuses,
                                   bool, uint32_t& max, uint32_t& min) {
  if (arch() != 3510 && !has_rank(__func__, shape, 2, "{rnLength, abLength}")) return;
  give(simd::welford_update_tmp_size(arch(), shape.GetShapeSize(), size, reuses), max, min);
}

void GetWelfordFinalizeMaxMinTmpSize(const ge::Shape& shape, uint32_t, bool, uint32_t& max,
                                     uint32_t& min) {
  if (!has_elements(__func__, shape)) return;
  give(simd::welford_finalize_tmp_size(arch(), shape.GetDim(shape.GetDimNum() - 1)), max, min);
}

void GetLayerNormGradMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuses,
                                   uint32_t& max, uint32_t& min) {
  if (!is_layer_shape(__func__, shape, size)) return;
  give(simd::grad_tmp_size(arch(), rows_of(shape, size), reuses), max, min);
}

void GetLayerNormGradNDTilingInfo(const ge::Shape& shape, uint32_t bytes, uint32_t size,
                                  bool reuses, LayerNormGradTiling& tiling) {
  if (!is_layer_shape(__func__, shape, size)) return;
  const NormShape x = rows_of(shape, size);
  LayerNormGradTiling t;
  t.nohCalSize = t.oneCalSize = 1;
  if (arch() != 3510) {
    const uint32_t rows = bytes / 4 / simd::grad_buffers(size, reuses) / x.length;
    if (!fits_a_row(__func__, rows)) return;
    t.nohCalSize = align_up(rows, simd::kBlockBytes / size);
    t.oneCalSize = t.nohCalSize * x.length;
  }
  set_lengths(t, shape, shape.GetDim(3));
  t.stackBufferSize = bytes;
  t.loopNum = x.rows * x.length / t.oneCalSize;
  t.tailSize = x.rows * x.length % t.oneCalSize;
  t.nohTailSize = t.tailSize / x.length;
  uint32_t next = 0;
  const auto place = [&](uint32_t& position, uint32_t& length, bool is_used) {
    length = t.oneCalSize;
    if (is_used) position = next++ * t.oneCalSize;
  };
  place(t.tmpTensorBSHPos, t.tmpTensorBSHSize, true);
  place(t.pdVarTensorPos, t.pdVarTensorSize, true);
  place(t.pdMeanTensorPos, t.pdMeanTensorSize, true);
  place(t.x1TensorPos, t.x1TensorSize, !reuses || size == 2);
  place(t.x2TensorPos, t.x2TensorSize, !reuses || size == 2);
  place(t.x3TensorPos, t.x3TensorSize, true);
  place(t.tmpTensorPos, t.tmpTensorSize, size == 2);
  place(t.tmpTensor1Pos, t.tmpTensor1Size, size == 2);
  place(t.tmpTensor2Pos, t.tmpTensor2Size, size == 2);
  t.lastDimValueBack = bits_of(1.0f / t.originalHLength);
  t.lastDimValueBackMulTwo = bits_of(2.0f / t.originalHLength);
  tiling = t;
}

void GetLayerNormGradBetaMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool, uint32_t& max,
                                       uint32_t& min) {
  if (!is_layer_shape(__func__, shape, size)) return;
  give(simd::grad_beta_tmp_size(rows_of(shape, size)), max, min);
}

void GetLayerNormGradBetaNDTilingInfo(const ge::Shape& shape, uint32_t bytes, uint32_t size, bool,
                                      LayerNormGradBetaTiling& tiling) {
  if (!is_layer_shape(__func__, shape, size)) return;
  const NormShape x = rows_of(shape, size);
  LayerNormGradBetaTiling t;
  set_lengths(t, shape, shape.GetDim(3));
  t.stackBufferSize = bytes / 4;
  t.numberOfTmpBuf = size == 2 ? 2 : 1;
  const uint32_t sums = size == 2 ? 2 * x.length : 0;
  t.bsCurLength = std::min(left_of(bytes / 4, sums) / t.numberOfTmpBuf / x.length, x.rows);
  if (!fits_a_row(__func__, bytes / 4 < 2 * x.length ? 0 : t.bsCurLength)) return;
  t.bsLength = x.rows;
  t.bshLength = x.rows * x.length;
  t.bshCurLength = t.oneCalSize = t.bsCurLength * x.length;
  t.loopRound = x.rows / t.bsCurLength;
  t.bsTailSize = x.rows % t.bsCurLength;
  t.inputTailSize = t.bsTailSize * x.length;
  t.inputTailPos = t.bshLength - t.inputTailSize;
  if (size == 2) {
    t.betaTempTensorPos = x.length;
    t.inputDyTmpTensorPos = sums;
    t.resForGammaTmpTensorPos = sums + t.oneCalSize;
  }
  tiling = t;
}

}  // namespace pyacl::host
