#include "simd/reorder/reshape_sizes.h"

#include "simd/reorder/host_types.h"

namespace pyacl::simd {

TmpSize broadcast_tmp_size(int arch, size_t src_count, size_t rows, size_t columns, uint32_t size,
                           bool repeats_columns) {
  // 8-bit elements are broadcast as halves.
  const uint32_t halves =
      size > 1 ? 0 : 2 * (round_up(src_count, 16) + round_up(rows * columns, 16));
  const TmpSize plain{halves + kBlockBytes, halves + kBlockBytes};
  if (src_count == 1 || src_count == rows * columns) return size == 1 ? plain : TmpSize{};
  if (arch != 2201) return {};
  if (!repeats_columns) return plain;
  const uint32_t wide = std::max(size, 2u), least_rows = kBlockBytes / wide;
  const uint32_t padded_row = columns * wide % kBlockBytes ? round_up_to_block(columns * wide) : 0;
  return {halves + least_rows * (kBlockBytes + padded_row),
          uint32_t(halves + round_up(rows, 8) * kBlockBytes + rows * padded_row)};
}

TmpSize select_tmp_size(uint32_t count, uint32_t mask_size, bool copies_mask) {
  const auto for_part = [&](uint32_t part) {
    return uint32_t(std::max<size_t>(1024, 2 * round_up(part, 32) + 512) +
                    copies_mask * round_up_to_block(count * mask_size));
  };
  return {for_part(std::min(count, 4096u)), for_part(count)};
}

TmpSize drop_out_tmp_size(uint32_t count) { return {512, std::max(512u, 8 * count)}; }

const char* plan_format_change(AscendC::TransDataConfig config, const Dimensions& dst,
                               const Dimensions& src, FormatChange& plan) {
  using AscendC::DataFormat;
  const bool is_from_ncdhw = config.srcFormat == DataFormat::NCDHW;
  const DataFormat other = is_from_ncdhw ? config.dstFormat : config.srcFormat;
  const bool is_fractal_z = other == DataFormat::FRACTAL_Z_3D;
  if ((!is_from_ncdhw && config.dstFormat != DataFormat::NCDHW) ||
      (!is_fractal_z && other != DataFormat::NDC1HWC0)) {
    return "it converts only between NCDHW and either NDC1HWC0 or FRACTAL_Z_3D";
  }
  const Dimensions &plain = is_from_ncdhw ? src : dst, &split = is_from_ncdhw ? dst : src;
  if (plain.rank != 5 || *std::min_element(plain.sizes, plain.sizes + 5) < 1) {
    return "the shape for NCDHW must have five positive sizes";
  }
  const int64_t n = plain.sizes[0], c = plain.sizes[1], d = plain.sizes[2];
  const int64_t h = plain.sizes[3], w = plain.sizes[4];
  const int64_t n1 = divide_up(n, kFractal), c1 = divide_up(c, kFractal);
  const Dimensions expected = is_fractal_z ? Dimensions{7, {d, c1, h, w, n1, kFractal, kFractal}}
                                           : Dimensions{6, {n, d, c1, h, w, kFractal}};
  if (split.rank != expected.rank ||
      !std::equal(split.sizes, split.sizes + split.rank, expected.sizes)) {
    return is_fractal_z ? "the shape for FRACTAL_Z_3D must be [D, C / 16, H, W, N / 16, 16, 16], "
                          "with the quotients rounded up"
                        : "the shape for NDC1HWC0 must be [N, D, C / 16, H, W, 16], with the "
                          "quotient rounded up";
  }
  const int64_t channel = 2 * d * round_up(h * w, kFractal), image = c1 * kFractal * channel;
  const int64_t all = n1 * kFractal * image;
  const int64_t bytes = !is_fractal_z   ? image + (is_from_ncdhw ? channel : 512)
                        : is_from_ncdhw ? all + std::max(c * channel, 2 * d * h * w * n1 * kFractal)
                                        : all * (n % kFractal || c % kFractal ? 2 : 1);
  plan = {size_t(n),     size_t(c),    size_t(d),      size_t(h * w),
          is_from_ncdhw, is_fractal_z, uint32_t(bytes)};
  return nullptr;
}

}  // namespace pyacl::simd

namespace pyacl::host {
namespace {

bool is_matrix(const char* api, const ge::Shape& shape, uint32_t size) {
  return has_exact_rank(api, shape, 2) && is_float_size(api, size);
}

// The members that Pad and UnPad share. Returns whether there is a buffer to divide.
template <class Tiling>
bool tile_by_width(const char* api, const ge::Shape& shape, uint32_t buffer_bytes, uint32_t size,
                   Tiling& tiling) {
  tiling.srcHeight = shape.GetDim(0);
  tiling.srcWidth = shape.GetDim(1);
  const uint32_t units = buffer_bytes / simd::kPadUnitBytes;
  if (!buffer_bytes ||
      !expect(units, api, "stackBufferSize is %u, but must be 0 or at least 1024", buffer_bytes)) {
    return false;
  }
  tiling.tmpBuffer1BlockNum = units;
  tiling.tmpBuffer1RowNum = tiling.widthTiling = 16 * units;
  tiling.tmpBuffer2Offset = units * simd::kPadUnitBytes / 2 / size;
  tiling.widthFractal = tiling.srcWidth / tiling.widthTiling;
  tiling.widthFractalTail = tiling.srcWidth % tiling.widthTiling;
  return true;
}

simd::Dimensions dimensions_of(const ge::Shape& shape) {
  simd::Dimensions dimensions{shape.GetDimNum(), {}};
  for (size_t i = 0; i < std::size(dimensions.sizes); ++i) dimensions.sizes[i] = shape.GetDim(i);
  return dimensions;
}

simd::TmpSize select_size(const ge::Shape& src0, const ge::Shape& src1, const ge::Shape& mask,
                          uint32_t mask_size, bool reuses_mask) {
  const ge::Shape& src = src0.GetShapeSize() > 1 ? src0 : src1;
  const int64_t pitch = mask.GetDim(mask.GetDimNum() - 1);
  const bool copies = !reuses_mask && pitch > 1 && pitch != src.GetDim(src.GetDimNum() - 1);
  return simd::select_tmp_size(src.GetShapeSize(), mask_size, copies);
}

}  // namespace

void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform,
                               const ge::Shape& srcShape, const ge::Shape& dstShape,
                               uint32_t typeSize, bool, uint32_t& maxValue, uint32_t& minValue) {
  const size_t rank = dstShape.GetDimNum();
  bool fits = typeSize && (rank <= 2 || arch_of(platform) == 3510);
  for (size_t i = 0; i < rank; ++i) {
    fits &= srcShape.GetDim(i) == 1 || srcShape.GetDim(i) == dstShape.GetDim(i);
  }
  if (!has_exact_rank(__func__, srcShape, rank) || !has_elements(__func__, dstShape) ||
      !expect(fits, __func__,
              "each size of srcShape must be 1 or that of dstShape, and dav-2201 "
              "takes at most two")) {
    return;
  }
  const size_t columns = dstShape.GetDim(rank - 1);
  give(simd::broadcast_tmp_size(arch_of(platform), srcShape.GetShapeSize(),
                                dstShape.GetShapeSize() / columns, columns, typeSize,
                                srcShape.GetDim(1) == 1),
       maxValue, minValue);
}

void GetPadMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                         uint32_t& minValue) {
  if (!is_matrix(__func__, srcShape, typeSize)) return;
  minValue = simd::kPadUnitBytes;
  maxValue = simd::divide_up(srcShape.GetShapeSize(), 16) * simd::kPadUnitBytes;
}

void PadTilingFunc(const ge::Shape& srcShape, const ge::Shape& oriSrcShape,
                   uint32_t stackBufferSize, uint32_t typeSize,
                   AscendC::tiling::PadTiling& tiling) {
  if (!is_matrix(__func__, srcShape, typeSize) || !has_exact_rank(__func__, oriSrcShape, 2)) return;
  tiling = {};
  const bool has_buffer = tile_by_width(__func__, srcShape, stackBufferSize, typeSize, tiling);
  const uint32_t height = tiling.srcHeight, width = tiling.srcWidth;
  const uint32_t block = simd::kBlockBytes / typeSize;
  tiling.srcOriWidth = oriSrcShape.GetDim(1);
  tiling.widthWithoutLastBlock = width - block;
  tiling.blocksPerRow = width / block;
  tiling.heightTiling = UINT8_MAX;
  tiling.heightFractal = height / UINT8_MAX;
  tiling.heightFractalTail = height % UINT8_MAX;
  tiling.mainLoopOffset = UINT8_MAX * width;
  tiling.tailBlockOffset = tiling.heightFractal * tiling.mainLoopOffset + width - block;
  if (!has_buffer) return;
  tiling.widthFractalTailAlingned = simd::round_up(tiling.widthFractalTail, block);
  tiling.brcbTiling = tiling.widthTiling;
  tiling.brcbFractal = height * width / tiling.brcbTiling;
  tiling.brcbFractalTail = height * width % tiling.brcbTiling;
  const uint32_t most = tiling.maxRepeatTimes = 254;
  tiling.brcbTilingRepeatTimes = tiling.brcbTiling / 8 / most;
  tiling.brcbTilingRepeatTimesTail = tiling.brcbTiling / 8 % most;
  tiling.brcbFractalTailRepeatTimes = tiling.brcbFractalTail / 8 / most;
  tiling.brcbFractalTailRepeatTimesTail = tiling.brcbFractalTail / 8 % most;
}

void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const ge::Shape& srcShape,
                           uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue) {
  if (is_matrix(__func__, srcShape, typeSize)) maxValue = minValue = 0;
}

void UnPadTilingFunc(const ge::Shape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                     AscendC::tiling::UnPadTiling& tiling) {
  if (!is_matrix(__func__, srcShape, typeSize)) return;
  tiling = {};
  if (!tile_by_width(__func__, srcShape, stackBufferSize, typeSize, tiling)) return;
  // Here the last part counts as one, and is never empty.
  tiling.widthFractal = simd::divide_up(tiling.srcWidth, tiling.widthTiling);
  tiling.widthFractalTail = (tiling.srcWidth - 1) % tiling.widthTiling + 1;
}

bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform,
                               const ge::Shape& srcShape, const ge::Shape& dstShape,
                               ge::DataType dataType, const AscendC::TransDataConfig& config,
                               uint32_t& maxValue, uint32_t& minValue) {
  simd::FormatChange plan{};
  const char* problem =
      simd::plan_format_change(config, dimensions_of(dstShape), dimensions_of(srcShape), plan);
  return takes_type(__func__, simd::Op::kAdvTransData, arch_of(platform), dataType) &&
         expect(!problem, __func__, "%s", problem ? problem : "") &&
         give({plan.tmp_bytes, plan.tmp_bytes}, maxValue, minValue);
}

void GetDropOutMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool, uint32_t& maxValue,
                             uint32_t& minValue) {
  if (!has_elements(__func__, srcShape) || !is_float_size(__func__, typeSize)) return;
  give(simd::drop_out_tmp_size(srcShape.GetShapeSize()), maxValue, minValue);
}

uint32_t GetDropOutMaxTmpSize(const ge::Shape& srcShape, uint32_t, bool) {
  return simd::drop_out_tmp_size(srcShape.GetShapeSize()).max;
}

uint32_t GetDropOutMinTmpSize(const ge::Shape& srcShape, uint32_t, bool) {
  return simd::drop_out_tmp_size(srcShape.GetShapeSize()).min;
}

#define PYACL_SELECT_SIZE                \
  (is_float_size(__func__, srcTypeSize), \
   select_size(src0Shape, src1Shape, maskShape, maskTypeSize, isReuseMask))
#define PYACL_SELECT(name)                                                                     \
  void Get##name##MaxMinTmpSize(PYACL_SELECT_SHAPES, uint32_t& maxValue, uint32_t& minValue) { \
    give(PYACL_SELECT_SIZE, maxValue, minValue);                                               \
  }                                                                                            \
  uint32_t Get##name##MaxTmpSize(PYACL_SELECT_SHAPES) { return PYACL_SELECT_SIZE.max; }        \
  uint32_t Get##name##MinTmpSize(PYACL_SELECT_SHAPES) { return PYACL_SELECT_SIZE.min; }
PYACL_SELECT(Select)
PYACL_SELECT(SelectWithBytesMask)
#undef PYACL_SELECT
#undef PYACL_SELECT_SIZE

}  // namespace pyacl::host
