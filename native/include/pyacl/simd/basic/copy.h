// DataCopy, DataCopyPad and Copy.
#pragma once

#include "pyacl/simd/basic/copy_params.h"
#include "pyacl/simd/basic/tensor.h"
#include "pyacl/simd/runtime/copies.h"
#include "pyacl/simd/runtime/mask.h"

namespace pyacl::simd {

// In a front whose row depends on a template parameter.
template <Op op, class T>
Copy typed_copy(const char* api, Route route, T* dst, const T* src) {
  static_assert(
      instruction(op).takes(Api::kTensor, __NPU_ARCH__, type_of<T>()),
      "this form of DataCopy, DataCopyPad or Copy does not take this element type on this "
      "architecture: ReinterpretCast to one that it takes");
  return {api, route, const_cast<std::remove_const_t<T>*>(dst), src, sizeof(T), type_of<T>()};
}

template <Op op = Op::kCopyIn, class T>
Copy between(const char* api, const AscendC::LocalTensor<T>& dst,
             const AscendC::GlobalTensor<T>& src) {
  return typed_copy<op>(api, Route::kGmToUb, dst.pyacl_data(), src.GetPhyAddr());
}

template <Op op = Op::kCopyOut, class T>
Copy between(const char* api, const AscendC::GlobalTensor<T>& dst,
             const AscendC::LocalTensor<T>& src) {
  return typed_copy<op>(api, Route::kUbToGm, dst.GetPhyAddr(0), src.pyacl_data());
}

template <Op op = Op::kCopyWithinUb, class T>
Copy between(const char* api, const AscendC::LocalTensor<T>& dst,
             const AscendC::LocalTensor<T>& src) {
  return typed_copy<op>(api, Route::kUbToUb, dst.pyacl_data(), src.pyacl_data());
}

inline Bursts bursts_of(const AscendC::DataCopyParams& params) {
  return {params.blockCount, params.blockLen, params.srcGap, params.dstGap};
}

inline Bursts bursts_of(const AscendC::DataCopyExtParams& params) {
  return {params.blockCount, params.blockLen, params.srcStride, params.dstStride};
}

template <class T>
Padding padding_of(const AscendC::DataCopyPadExtParams<T>& params) {
  return {params.leftPadding, params.rightPadding, params.isPad ? &params.paddingValue : nullptr};
}

template <AscendC::PaddingMode mode>
void copy_padded(const Copy& copy, const Bursts& bursts, const Padding& padding = {}) {
  constexpr bool is_compact = mode == AscendC::PaddingMode::Compact;
  static_assert(!is_compact || __NPU_ARCH__ == 3510, "PaddingMode::Compact needs dav-3510");
  is_compact ? copy_compactly(copy, bursts, padding) : copy_bytes(copy, bursts, padding);
}

inline SlicedShape sliced_shape(const AscendC::SliceInfo* slices, const AscendC::ShapeInfo& shape) {
  static_assert(sizeof *slices == sizeof(Slice));
  return {slices, shape.shape, shape.shapeDim};
}

}  // namespace pyacl::simd

namespace AscendC {

#define PYACL_DATA_COPY(Dst, Src)                                                            \
  template <class T>                                                                         \
  void DataCopy(const Dst<T>& dst, const Src<T>& src, uint32_t count) {                      \
    copy_contiguous(pyacl::simd::between("DataCopy", dst, src),                              \
                    pyacl::simd::bytes_of<PrimT<T>>(count));                                 \
  }                                                                                          \
  template <class T>                                                                         \
  void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& params) {        \
    copy_blocks(pyacl::simd::between("DataCopy", dst, src), pyacl::simd::bursts_of(params)); \
  }                                                                                          \
  template <class T>                                                                         \
  void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& params,          \
                const DataCopyEnhancedParams&) {                                             \
    DataCopy(dst, src, params);                                                              \
  }
PYACL_DATA_COPY(LocalTensor, GlobalTensor)
PYACL_DATA_COPY(GlobalTensor, LocalTensor)
PYACL_DATA_COPY(LocalTensor, LocalTensor)
#undef PYACL_DATA_COPY

// The forms on pointers, which CANN's own operators call. They also give them odd GM addresses.
#define PYACL_POINTER_COPY(name, route)                                       \
  template <class T>                                                          \
  void name(T* dst, const T* src, const DataCopyParams& params) {             \
    pyacl::simd::copy_blocks({#name, pyacl::simd::Route::route, dst, src, 1}, \
                             pyacl::simd::bursts_of(params));                 \
  }
PYACL_POINTER_COPY(DataCopyGM2UBImpl, kGmToUb)
PYACL_POINTER_COPY(DataCopyUB2GMImpl, kUbToGm)
PYACL_POINTER_COPY(DataCopyUB2UBImpl, kUbToUb)
#undef PYACL_POINTER_COPY

#define PYACL_SLICES(Dst, Src, op)                                                      \
  template <class T>                                                                    \
  void DataCopy(const Dst<T>& dst, const Src<T>& src, const SliceInfo dstSliceInfo[],   \
                const SliceInfo srcSliceInfo[], uint32_t dimValue = 1) {                \
    copy_slices(pyacl::simd::between<pyacl::simd::Op::op>("DataCopy", dst, src),        \
                pyacl::simd::sliced_shape(dstSliceInfo, dst.GetShapeInfo()),            \
                pyacl::simd::sliced_shape(srcSliceInfo, src.GetShapeInfo()), dimValue); \
  }
PYACL_SLICES(LocalTensor, GlobalTensor, kCopySlicesIn)
PYACL_SLICES(GlobalTensor, LocalTensor, kCopySlicesOut)
#undef PYACL_SLICES

template <class T, bool enableSmallC0 = false>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params) {
  static_assert(!enableSmallC0 || __NPU_ARCH__ == 3510, "enableSmallC0 needs dav-3510");
  copy_nd_to_nz(
      pyacl::simd::between<pyacl::simd::Op::kCopyNdToNz>("DataCopy", dst, src),
      {params.ndNum, params.nValue, params.dValue, params.srcNdMatrixStride, params.srcDValue,
       params.dstNzMatrixStride, params.dstNzC0Stride, params.dstNzNStride},
      enableSmallC0);
}

template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
              const Nz2NdParamsFull& params) {
  copy_nz_to_nd(pyacl::simd::between<pyacl::simd::Op::kCopyNzToNd>("DataCopy", dst, src),
                {params.ndNum, params.nValue, params.dValue, params.dstNdMatrixStride,
                 params.dstDStride, params.srcNdMatrixStride, params.srcNStride, 0});
}

template <class T, uint8_t dim, const NdDmaConfig& config = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
              const NdDmaParams<T, dim>& params) {
  static_assert((config.loopLpSize < 256 || config.loopLpSize == config.unsetPad) &&
                    (config.loopRpSize < 256 || config.loopRpSize == config.unsetPad),
                "the paddings of an NdDmaConfig must be 0 to 255, or unsetPad");
  const NdDmaLoopInfo<dim>& loops = params.loopInfo;
  copy_dimensions(pyacl::simd::between<pyacl::simd::Op::kCopyDimensions>("DataCopy", dst, src),
                  pyacl::simd::NdDmaArrays{dim, loops.loopSrcStride, loops.loopDstStride,
                                           loops.loopSize, loops.loopLpSize, loops.loopRpSize,
                                           config.loopLpSize, config.loopRpSize},
                  config.isNearestValueMode ? nullptr : &params.constantValue);
}

#define PYACL_DATA_COPY_PAD(Params, PadParams)                                                    \
  template <class T, PaddingMode mode = PaddingMode::Normal>                                      \
  void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params,   \
                   const PadParams& padding) {                                                    \
    pyacl::simd::copy_padded<mode>(                                                               \
        pyacl::simd::between<pyacl::simd::Op::kCopyInPadded>("DataCopyPad", dst, src),            \
        pyacl::simd::bursts_of(params), pyacl::simd::padding_of(padding));                        \
  }                                                                                               \
  template <class T, PaddingMode mode = PaddingMode::Normal>                                      \
  void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Params& params) { \
    pyacl::simd::copy_padded<mode>(                                                               \
        pyacl::simd::between<pyacl::simd::Op::kCopyOutPadded>("DataCopyPad", dst, src),           \
        pyacl::simd::bursts_of(params));                                                          \
  }
PYACL_DATA_COPY_PAD(DataCopyExtParams, DataCopyPadExtParams<PrimT<T>>)
PYACL_DATA_COPY_PAD(DataCopyParams, DataCopyPadParams)
#undef PYACL_DATA_COPY_PAD

template <class T>
void InitOutput(GlobalTensor<T> gmWorkspaceAddr, uint32_t size, T value = 0) {
  PYACL_REQUIRE_TYPE(InitOutput, kTensor, kFillGm, T);
  fill_gm("InitOutput", pyacl::simd::type_of<T>(), gmWorkspaceAddr.GetPhyAddr(0), size, &value);
}

template <class T, TPosition pos = TPosition::MAX>
void SetPadValue(T paddingValue) {
  PYACL_REQUIRE_TYPE(SetPadValue, kTensor, kCopyInPadded, T);
  static_assert(pos == TPosition::MAX || pos == TPosition::VECIN || pos == TPosition::VECOUT,
                "the position of SetPadValue must be VECIN, VECOUT or MAX");
  pyacl::simd::set_pad_value(&paddingValue, sizeof(T));
}

template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, pyacl::simd::LaneMask mask,
          uint8_t repeatTime, const CopyRepeatParams& params) {
  static_assert(sizeof(PrimT<T>) == 2 || sizeof(PrimT<T>) == 4,
                "Copy with a mask takes elements of 16 or 32 bits");
  copy_repeats(pyacl::simd::between<pyacl::simd::Op::kCopyRepeats>("Copy", dst, src),
               {mask_if(isSetMask, mask),
                repeatTime,
                {params.dstStride, params.dstRepeatSize},
                {params.srcStride, params.srcRepeatSize},
                {}});
}

#if __NPU_ARCH__ == 3510
template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  copy_elements(pyacl::simd::between<pyacl::simd::Op::kCopyRepeats>("Copy", dst, src), count);
}

inline void SetLoopModePara(const LoopModeParams& loops, DataCopyMVType type) {
  using pyacl::simd::Route;
  const Route route = type == DataCopyMVType::OUT_TO_UB ? Route::kGmToUb : Route::kUbToGm;
  set_loop_sizes(route, loops.loop1Size, loops.loop2Size, "SetLoopModePara");
  set_loop_strides(route, 1, loops.loop1SrcStride, loops.loop1DstStride, "SetLoopModePara");
  set_loop_strides(route, 2, loops.loop2SrcStride, loops.loop2DstStride, "SetLoopModePara");
}

inline void ResetLoopModePara(DataCopyMVType type) { SetLoopModePara({1, 1, 0, 0, 0, 0}, type); }

// The emulator's NDDMA has no cache that could be stale.
inline void NdDmaDci() {}
#endif

}  // namespace AscendC
