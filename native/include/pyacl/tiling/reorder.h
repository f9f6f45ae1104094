// The tilings and temporary buffers of the high-level reductions, sorts, transposes and filters.
#pragma once

#include "pyacl/tiling/common.h"
#include "pyacl/tiling/reduce_pattern.h"
#include "pyacl/tiling/reorder_configs.h"
#include "tiling/platform/platform_ascendc.h"

namespace pyacl::host {

// Reductions

void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool isReuseSource, uint32_t& maxSize,
                         uint32_t& minSize);
void GetMeanMaxMinTmpSize(uint32_t n, uint32_t srcTypeSize, uint32_t accTypeSize,
                          bool isReuseSource, uint32_t& maxSize, uint32_t& minSize);
void GetMeanTmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount,
                                uint32_t& extraBuffer);
void GetReduceXorSumMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource,
                                  uint32_t& maxValue, uint32_t& minValue);
void GetCumSumMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isLastAxis,
                            bool isReuseSource, uint32_t& maxValue, uint32_t& minValue);

#define PYACL_PATTERN_REDUCTIONS(EACH) \
  EACH(ReduceSum)                      \
  EACH(ReduceMean) EACH(ReduceProd) EACH(ReduceMax) EACH(ReduceMin) EACH(ReduceAny) EACH(ReduceAll)
#define PYACL_PATTERN_SIZES(name)                                                   \
  void Get##name##MaxMinTmpSize(const ge::Shape& srcShape, ge::DataType dataType,   \
                                AscendC::ReducePattern pattern, bool isSrcInnerPad, \
                                bool isReuseSource, uint32_t& maxValue, uint32_t& minValue);
PYACL_PATTERN_REDUCTIONS(PYACL_PATTERN_SIZES)
#undef PYACL_PATTERN_SIZES

// Sorting

uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t elemCount,
                          uint32_t dataTypeSize);
uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t elemCount,
                        uint32_t dataTypeSize);
void GetSortMaxMinTmpSize(const ge::Shape& srcShape, ge::DataType valueType, ge::DataType indexType,
                          bool isReuseSource, const AscendC::SortConfig& config, uint32_t& maxValue,
                          uint32_t& minValue);
bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, int32_t inner,
                          int32_t outter, bool isReuseSource, bool isInitIndex,
                          AscendC::TopKMode mode, bool isLargest, uint32_t dataTypeSize,
                          uint32_t& maxValue, uint32_t& minValue);
// For TopKAlgo::RADIX_SELECT.
bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outter, int32_t k, bool isReuseSource,
                          bool isInitIndex, AscendC::TopKMode mode, bool isLargest,
                          ge::DataType dataType, const AscendC::TopKConfig& config,
                          uint32_t& maxValue, uint32_t& minValue);
bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& platform, int32_t inner,
                    int32_t outter, int32_t k, uint32_t dataTypeSize, bool isInitIndex,
                    AscendC::TopKMode mode, bool isLargest, AscendC::tiling::TopkTiling& tiling);

// Shapes and layouts

void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform,
                               const ge::Shape& srcShape, const ge::Shape& dstShape,
                               uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                               uint32_t& minValue);
void GetPadMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                         uint32_t& minValue);
void PadTilingFunc(const ge::Shape& srcShape, const ge::Shape& oriSrcShape,
                   uint32_t stackBufferSize, uint32_t typeSize, AscendC::tiling::PadTiling& tiling);
void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform,
                           const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                           uint32_t& minValue);
void UnPadTilingFunc(const ge::Shape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                     AscendC::tiling::UnPadTiling& tiling);
bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform,
                               const ge::Shape& srcShape, const ge::Shape& dstShape,
                               ge::DataType dataType, const AscendC::TransDataConfig& config,
                               uint32_t& maxValue, uint32_t& minValue);

#define PYACL_TRANSPOSE(name)                                                                      \
  void Get##name##MaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize,                      \
                                uint32_t transposeTypeIn, uint32_t& maxValue, uint32_t& minValue); \
  void Get##name##TilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize,                  \
                             uint32_t typeSize, uint32_t transposeTypeIn,                          \
                             AscendC::tiling::ConfusionTransposeTiling& tiling);
PYACL_TRANSPOSE(Transpose)
PYACL_TRANSPOSE(ConfusionTranspose)
#undef PYACL_TRANSPOSE
void GetConfusionTransposeOnlyTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize,
                                         uint32_t typeSize,
                                         AscendC::tiling::ConfusionTransposeTiling& tiling);

// Indices and filters

inline void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) {
  maxValue = minValue = 0;
}
inline void GetArithProgressionMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) {
  maxValue = minValue = 0;
}

void GetDropOutMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource,
                             uint32_t& maxValue, uint32_t& minValue);
uint32_t GetDropOutMaxTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource);
uint32_t GetDropOutMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource);

#define PYACL_SELECT_SHAPES                                                     \
  const ge::Shape &src0Shape, const ge::Shape &src1Shape, uint32_t srcTypeSize, \
      const ge::Shape &maskShape, uint32_t maskTypeSize, bool isReuseMask
#define PYACL_SELECT(name)                                                                    \
  void Get##name##MaxMinTmpSize(PYACL_SELECT_SHAPES, uint32_t& maxValue, uint32_t& minValue); \
  uint32_t Get##name##MaxTmpSize(PYACL_SELECT_SHAPES);                                        \
  uint32_t Get##name##MinTmpSize(PYACL_SELECT_SHAPES);
PYACL_SELECT(Select)
PYACL_SELECT(SelectWithBytesMask)
#undef PYACL_SELECT

}  // namespace pyacl::host
