// The temporary buffers of quantisation and its inverses.
#pragma once

#include "pyacl/tiling/common.h"

namespace pyacl::host {

void GetAscendQuantMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                 uint32_t& minValue);
void GetAscendQuantTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf);
void GetQuantizeMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                              uint32_t& minValue);
void GetQuantizeTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf);

void GetAscendDequantMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                   uint32_t& minValue);
void GetAscendDequantTmpBufferFactorSize(const ge::Shape& srcShape, uint32_t& maxLiveNodeCount,
                                         uint32_t& extraBuf);
void GetDequantizeMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                uint32_t& minValue);
void GetDequantizeTmpBufferFactorSize(const ge::Shape& srcShape, uint32_t& maxLiveNodeCount,
                                      uint32_t& extraBuf);

#define PYACL_ANTIQUANT_CASE                                                \
  const ge::Shape &srcShape, const ge::Shape &scaleShape, bool isTranspose, \
      ge::DataType inputDataType, ge::DataType outputDataType
uint32_t GetAscendAntiQuantMaxTmpSize(PYACL_ANTIQUANT_CASE);
uint32_t GetAscendAntiQuantMinTmpSize(PYACL_ANTIQUANT_CASE);
void GetAscendAntiQuantMaxMinTmpSize(PYACL_ANTIQUANT_CASE, uint32_t& maxValue, uint32_t& minValue);
void GetAscendAntiQuantTmpBufferFactorSize(PYACL_ANTIQUANT_CASE, uint32_t& maxLiveNodeCount,
                                           uint32_t& extraBuf);
void GetAntiQuantizeMaxMinTmpSize(PYACL_ANTIQUANT_CASE, uint32_t& maxValue, uint32_t& minValue);
#undef PYACL_ANTIQUANT_CASE
void GetAntiQuantizeTmpBufferFactorSize(const ge::Shape& srcShape, const ge::Shape& scaleShape,
                                        ge::DataType inputDataType, ge::DataType outputDataType,
                                        uint32_t& maxLiveNodeCount, uint32_t& extraBuf);

}  // namespace pyacl::host
