// The high-level functions that change a tensor's shape or layout, fill it, or filter it.
#pragma once

#include "pyacl/simd/basic/layout.h"
#include "pyacl/simd/basic/reorder.h"
#include "pyacl/simd/runtime/advanced_reorder.h"
#include "pyacl/simd/runtime/copies.h"

namespace pyacl::simd {

template <class Shape, size_t... axes>
Dimensions dimensions_of(const Shape& shape, AscendC::Std::index_sequence<axes...>) {
  return {sizeof...(axes), {int64_t(AscendC::Std::get<axes>(shape))...}};
}

template <class... Sizes>
Dimensions dimensions_of(const AscendC::Shape<Sizes...>& shape) {
  return dimensions_of(shape, AscendC::Std::make_index_sequence<sizeof...(Sizes)>{});
}

}  // namespace pyacl::simd

namespace AscendC {

// Broadcast

#define PYACL_BROADCAST(name, tmp, ...)                                                      \
  template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>                  \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[], \
            __VA_ARGS__) {                                                                   \
    static_assert((dim == 1 || dim == 2) && (axis == 0 || axis == 1),                        \
                  #name " takes a dim of 1 or 2, and an axis of 0 or 1");                    \
    PYACL_TENSOR_CALL(name, kAdvBroadcast, dst, src);                                        \
    pyacl::simd::broadcast(call, tmp, dim, axis, dstShape, srcShape);                        \
  }
#define PYACL_BROADCASTS(name)                                                           \
  PYACL_BROADCAST(name, {}, const uint32_t srcShape[])                                   \
  PYACL_BROADCAST(name, pyacl::simd::tmp_of(sharedTmpBuffer), const uint32_t srcShape[], \
                  const LocalTensor<uint8_t>& sharedTmpBuffer)
PYACL_BROADCASTS(Broadcast)
PYACL_BROADCASTS(BroadCast)
#undef PYACL_BROADCASTS
#undef PYACL_BROADCAST

// The members that CANN derives from these are left out.
struct BroadcastTiling {
  uint32_t oriRank;
  uint32_t oriSrcShape[pyacl::simd::kMostBroadcastAxes];
  uint32_t oriDstShape[pyacl::simd::kMostBroadcastAxes];
};

template <class T, int constRank = -1, uint32_t* constDstShape = nullptr,
          uint32_t* constSrcShape = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* dstShape, const uint32_t* srcShape,
                            bool srcInnerPad, BroadcastTiling& tiling) {
  static_assert(sizeof(T) && __NPU_ARCH__ == 3510 && !constDstShape && !constSrcShape,
                "GetBroadcastTilingInfo needs dav-3510, and its constant shapes must be nullptr");
  if (!rank || rank > pyacl::simd::kMostBroadcastAxes || srcInnerPad ||
      (constRank != -1 && constRank != int(rank))) {
    pyacl::fault(
        "GetBroadcastTilingInfo: rank is %u, constRank %d and srcInnerPad %d. The rank must be 1 "
        "to 9, constRank the same or -1, and srcInnerPad false",
        rank, constRank, srcInnerPad);
  }
  tiling.oriRank = rank;
  __builtin_memcpy(tiling.oriSrcShape, srcShape, rank * sizeof *srcShape);
  __builtin_memcpy(tiling.oriDstShape, dstShape, rank * sizeof *dstShape);
}

template <class T, int constRank = -1, uint32_t* constDstShape = nullptr,
          uint32_t* constSrcShape = nullptr, bool constSrcInnerPad = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape,
               const uint32_t* srcShape, BroadcastTiling* tiling) {
  static_assert(!constDstShape && !constSrcShape && !constSrcInnerPad && __NPU_ARCH__ == 3510,
                "Broadcast with a tiling needs dav-3510, and the defaults behind constRank");
  PYACL_TENSOR_CALL(Broadcast, kAdvBroadcast, dst, src);
  if (!tiling || tiling->oriRank > pyacl::simd::kMostBroadcastAxes ||
      (constRank != -1 && constRank != int(tiling->oriRank)) ||
      __builtin_memcmp(tiling->oriDstShape, dstShape, tiling->oriRank * sizeof *dstShape) ||
      __builtin_memcmp(tiling->oriSrcShape, srcShape, tiling->oriRank * sizeof *srcShape)) {
    pyacl::fault("Broadcast: the tiling is not for these shapes. Call GetBroadcastTilingInfo");
  }
  pyacl::simd::broadcast(call, {}, tiling->oriRank, -1, dstShape, srcShape);
}

// Padding and layouts

struct PadParams {
  PadParams() = default;
  PadParams(uint16_t left, uint16_t right, int32_t value)
      : leftPad(left), rightPad(right), padValue(value) {}

  uint16_t leftPad = 0;
  uint16_t rightPad = 0;
  int32_t padValue = 0;
};

struct UnPadParams {
  UnPadParams() = default;
  UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}

  uint16_t leftPad = 0;  // Has no effect, as on the device.
  uint16_t rightPad = 0;
};

template <class T, class U>
struct TransDataParams {
  T srcLayout;
  U dstLayout;
};

#define PYACL_TRANSPOSE(TMP, tmp, name)                                                  \
  template <class T>                                                                     \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                        \
            TMP() TransposeType transposeType, const ConfusionTransposeTiling& tiling) { \
    PYACL_TENSOR_CALL(name, kAdvTranspose, dst, src);                                    \
    pyacl::simd::transpose_tiled(call, tmp, transposeType, tiling);                      \
  }
PYACL_EITHER_TMP(PYACL_TRANSPOSE, Transpose)
PYACL_EITHER_TMP(PYACL_TRANSPOSE, ConfusionTranspose)
#undef PYACL_TRANSPOSE

#define PYACL_LAYOUTS(TMP, tmp, ...)                                                          \
  template <class T>                                                                          \
  void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params,     \
           TMP() const PadTiling& tiling) {                                                   \
    PYACL_TENSOR_CALL(Pad, kAdvPad, dst, src);                                                \
    const T value = T(params.padValue);                                                       \
    pyacl::simd::pad_rows(call, tmp, params.leftPad, params.rightPad, &value, tiling);        \
  }                                                                                           \
  template <class T>                                                                          \
  void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& params, \
             TMP() const UnPadTiling& tiling) {                                               \
    PYACL_TENSOR_CALL(UnPad, kAdvUnPad, dst, src);                                            \
    static_cast<void>(tmp);                                                                   \
    pyacl::simd::unpad_rows(call, params.rightPad, tiling);                                   \
  }                                                                                           \
  template <const TransDataConfig& config, class T, class U, class S>                         \
  void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src,                        \
                 TMP() const TransDataParams<U, S>& params) {                                 \
    PYACL_TENSOR_CALL(TransData, kAdvTransData, dst, src);                                    \
    pyacl::simd::change_format(call, tmp, config,                                             \
                               pyacl::simd::dimensions_of(params.dstLayout.GetShape()),       \
                               pyacl::simd::dimensions_of(params.srcLayout.GetShape()));      \
  }
PYACL_EITHER_TMP(PYACL_LAYOUTS, )
#undef PYACL_LAYOUTS

// Filling, under the new names and the old

#define PYACL_FILLS(fill, arange)                                                           \
  template <class T>                                                                        \
  void fill(const GlobalTensor<T>& gm, uint64_t size, T value) {                            \
    PYACL_REQUIRE_TYPE(fill, kTensor, kAdvFill, T);                                         \
    pyacl::simd::fill_gm(#fill, pyacl::simd::type_of<T>(), gm.GetPhyAddr(0), size, &value); \
  }                                                                                         \
  template <class T>                                                                        \
  void arange(const LocalTensor<T>& dst, T firstValue, T diffValue, int32_t count) {        \
    PYACL_REQUIRE_TYPE(arange, kTensor, kAdvArange, T);                                     \
    pyacl::simd::count_up({#arange, pyacl::simd::Op::kAdvArange, pyacl::simd::type_of<T>(), \
                           dst.pyacl_data(), &firstValue},                                  \
                          &diffValue, count);                                               \
  }
PYACL_FILLS(Fill, Arange)
PYACL_FILLS(InitGlobalMemory, ArithProgression)
#undef PYACL_FILLS

// Filters

struct SelectWithBytesMaskShapeInfo {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

struct DropOutShapeInfo {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

#define PYACL_SELECT(name, is_scalar_first, ...)                                              \
  template <class T, class U, bool isReuseMask = true>                                        \
  void name(const LocalTensor<T>& dst, __VA_ARGS__, const LocalTensor<U>& mask,               \
            const LocalTensor<uint8_t>& sharedTmpBuffer,                                      \
            const SelectWithBytesMaskShapeInfo& info) {                                       \
    static_assert(std::is_integral_v<U> && sizeof(U) <= 4,                                    \
                  #name " takes a mask of bool, or of integers up to 32 bits");               \
    PYACL_TENSOR_CALL(name, kAdvSelect, dst, src);                                            \
    pyacl::simd::select_by_bytes(call, src.GetSize(), &scalar, is_scalar_first,               \
                                 {mask.pyacl_data(), sizeof(U), mask.GetSize(), isReuseMask}, \
                                 pyacl::simd::tmp_of(sharedTmpBuffer),                        \
                                 {info.firstAxis, info.srcLastAxis, info.maskLastAxis});      \
  }
PYACL_SELECT(Select, false, const LocalTensor<T>& src, T scalar)
PYACL_SELECT(Select, true, T scalar, const LocalTensor<T>& src)
PYACL_SELECT(SelectWithBytesMask, false, const LocalTensor<T>& src, T scalar)
PYACL_SELECT(SelectWithBytesMask, true, T scalar, const LocalTensor<T>& src)
#undef PYACL_SELECT

#define PYACL_DROP_OUT(TMP, tmp, ...)                                                          \
  template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0>                     \
  void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src,                           \
               const LocalTensor<uint8_t>& mask, TMP() float keepProb,                         \
               const DropOutShapeInfo& info) {                                                 \
    static_assert(dropOutMode <= 4, "DropOut's dropOutMode is 0 to 4");                        \
    PYACL_TENSOR_CALL(DropOut, kAdvDropOut, dst, src);                                         \
    pyacl::simd::drop_out(call, mask.pyacl_data(), tmp, keepProb,                              \
                          {info.firstAxis, info.srcLastAxis, info.maskLastAxis}, dropOutMode); \
  }
PYACL_EITHER_TMP(PYACL_DROP_OUT, )
#undef PYACL_DROP_OUT

}  // namespace AscendC
