// What describes a tensor: its position, its shape and its element type.
#pragma once

#include "pyacl/kernel_runtime.h"
#include "pyacl/simd/basic/utils.h"
#include "pyacl/tiling/data_format.h"

#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif

namespace AscendC {

enum class TPosition : uint8_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX,
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

enum class CacheMode {
  CACHE_MODE_DISABLE = 0,
  CACHE_MODE_NORMAL = 1,
  CACHE_MODE_LAST = 2,
  CACHE_MODE_PERSISTENT = 4,
};
enum class CacheRwMode { READ = 1, WRITE = 2, RW = 3 };

using TTagType = int32_t;
using TBufHandle = uint8_t*;

struct TBuffAddr {
  uint32_t dataLen = 0;
  uint32_t bufferAddr = 0;
  TBufHandle bufferHandle = nullptr;
  uint8_t logicPos = 0;
};

struct ShapeInfo {
  ShapeInfo() = default;
  ShapeInfo(uint8_t dims, const uint32_t sizes[], uint8_t originalDims,
            const uint32_t originalSizes[], DataFormat format)
      : shapeDim(dims), originalShapeDim(originalDims), dataFormat(format) {
    if (dims > K_MAX_SHAPE_DIM || originalDims > K_MAX_SHAPE_DIM) {
      pyacl::fault("ShapeInfo: the shapes have %d and %d dimensions, but K_MAX_SHAPE_DIM is %d",
                   dims, originalDims, K_MAX_SHAPE_DIM);
    }
    __builtin_memcpy(shape, sizes, dims * sizeof(uint32_t));
    __builtin_memcpy(originalShape, originalSizes, originalDims * sizeof(uint32_t));
  }
  ShapeInfo(uint8_t dims, const uint32_t sizes[], DataFormat format = DataFormat::ND)
      : ShapeInfo(dims, sizes, dims, sizes, format) {}

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  // Kernels define K_MAX_SHAPE_DIM as 0 to save stack. That only lowers the limit here.
  uint32_t shape[K_MAX_SHAPE_DIM > K_MAX_DIM ? K_MAX_SHAPE_DIM : K_MAX_DIM];
  uint32_t originalShape[K_MAX_SHAPE_DIM > K_MAX_DIM ? K_MAX_SHAPE_DIM : K_MAX_DIM];
  DataFormat dataFormat = DataFormat::ND;
};

inline uint64_t GetShapeSize(const ShapeInfo& shapeInfo) {
  uint64_t size = 1;
  for (int dim = 0; dim < shapeInfo.shapeDim; ++dim) size *= shapeInfo.shape[dim];
  return size;
}

}  // namespace AscendC

namespace pyacl::simd {

constexpr bool is_in_ub(AscendC::TPosition position) {
  return position >= AscendC::TPosition::VECIN && position <= AscendC::TPosition::VECCALC;
}

// What a tensor of T holds besides its memory. layout.h has the one for a TensorTrait.
template <class T>
class TensorInfo {
 public:
  void SetShapeInfo(const AscendC::ShapeInfo& shapeInfo) { shape_ = shapeInfo; }
  AscendC::ShapeInfo GetShapeInfo() const { return shape_; }

 private:
  AscendC::ShapeInfo shape_;
};

}  // namespace pyacl::simd

namespace AscendC {

template <class T>
using PrimT = typename pyacl::simd::Primitive<T>::Type;

}  // namespace AscendC

#define PYACL_REQUIRE_UB(what, position)                                                    \
  static_assert(position != AscendC::TPosition::GM, what " cannot lie in GM");              \
  static_assert(position == AscendC::TPosition::GM || pyacl::simd::is_in_ub(position), what \
                " at this position is part of Ascend C, but the emulator has no Cube "      \
                "unit: it has VECIN, VECOUT and VECCALC")
