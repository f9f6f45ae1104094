#include "simd/advanced/quant_sizes.h"

#include "pyacl/tiling/quantization.h"

namespace pyacl::host {
namespace {

bool is_fp4(ge::DataType type) { return type == ge::DT_FLOAT4_E2M1 || type == ge::DT_FLOAT4_E1M2; }

}  // namespace

void GetAscendQuantMaxMinTmpSize(const ge::Shape& shape, uint32_t, uint32_t& max, uint32_t& min) {
  if (has_elements(__func__, shape)) give(simd::quant_tmp_size(shape.GetShapeSize()), max, min);
}

void GetAscendQuantTmpBufferFactorSize(uint32_t& nodes, uint32_t& extra) {
  nodes = 2;
  extra = 0;
}

void GetAscendDequantMaxMinTmpSize(const ge::Shape& shape, uint32_t, uint32_t& max, uint32_t& min) {
  const size_t rank = shape.GetDimNum();
  if (!has_elements(__func__, shape) ||
      !expect(rank <= 2, __func__, "the shape has %zu dimensions, but must have 1 or 2", rank)) {
    return;
  }
  give(simd::dequant_tmp_size(rank == 2 ? shape.GetDim(0) : 1, shape.GetDim(rank - 1)), max, min);
}

void GetAscendDequantTmpBufferFactorSize(const ge::Shape& shape, uint32_t& nodes, uint32_t& extra) {
  const size_t rank = shape.GetDimNum();
  nodes = rank == 1 ? 2 : rank == 2 ? 1 : 0;
  extra = nodes ? 72 + shape.GetDim(1) : 0;
}

void GetAscendAntiQuantMaxMinTmpSize(const ge::Shape& shape, const ge::Shape& scales,
                                     bool is_transposed, ge::DataType from, ge::DataType to,
                                     uint32_t& max, uint32_t& min) {
  if (!has_elements(__func__, shape)) return;
  const uint32_t count = scales.GetDimNum() ? scales.GetShapeSize() : 1;
  give(simd::antiquant_tmp_size(shape.GetDim(0), shape.GetShapeSize(), count, is_transposed,
                                is_fp4(from), to == ge::DT_FLOAT16),
       max, min);
}

uint32_t GetAscendAntiQuantMaxTmpSize(const ge::Shape& shape, const ge::Shape& scales,
                                      bool is_transposed, ge::DataType from, ge::DataType to) {
  uint32_t max = 0, min = 0;
  GetAscendAntiQuantMaxMinTmpSize(shape, scales, is_transposed, from, to, max, min);
  return max;
}

uint32_t GetAscendAntiQuantMinTmpSize(const ge::Shape& shape, const ge::Shape& scales,
                                      bool is_transposed, ge::DataType from, ge::DataType to) {
  uint32_t max = 0, min = 0;
  GetAscendAntiQuantMaxMinTmpSize(shape, scales, is_transposed, from, to, max, min);
  return min;
}

void GetAscendAntiQuantTmpBufferFactorSize(const ge::Shape& shape, const ge::Shape& scales,
                                           bool is_transposed, ge::DataType from, ge::DataType to,
                                           uint32_t& nodes, uint32_t& extra) {
  nodes = !is_fp4(from) && to != ge::DT_FLOAT16 && scales.GetShapeSize() <= 1;
  extra = nodes ? 0 : GetAscendAntiQuantMinTmpSize(shape, scales, is_transposed, from, to);
}

void GetQuantizeMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t& max, uint32_t& min) {
  GetAscendQuantMaxMinTmpSize(shape, size, max, min);
}

void GetQuantizeTmpBufferFactorSize(uint32_t& nodes, uint32_t& extra) {
  GetAscendQuantTmpBufferFactorSize(nodes, extra);
}

void GetDequantizeMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t& max,
                                uint32_t& min) {
  GetAscendDequantMaxMinTmpSize(shape, size, max, min);
}

void GetDequantizeTmpBufferFactorSize(const ge::Shape& shape, uint32_t& nodes, uint32_t& extra) {
  GetAscendDequantTmpBufferFactorSize(shape, nodes, extra);
}

void GetAntiQuantizeMaxMinTmpSize(const ge::Shape&, const ge::Shape&, bool, ge::DataType,
                                  ge::DataType, uint32_t& max, uint32_t& min) {
  max = min = 0;
}

void GetAntiQuantizeTmpBufferFactorSize(const ge::Shape&, const ge::Shape&, ge::DataType,
                                        ge::DataType, uint32_t& nodes, uint32_t& extra) {
  nodes = extra = 0;
}

}  // namespace pyacl::host
