// Conversions of tensors.
#pragma once

#include "pyacl/simd/basic/repeat_params.h"
#include "pyacl/simd/basic/tensor.h"
#include "pyacl/simd/runtime/conversion.h"

namespace pyacl::simd {

template <class T, class U>
CastOperands cast_operands(const char* api, const AscendC::LocalTensor<T>& dst,
                           const AscendC::LocalTensor<U>& src) {
  return {api, type_of<AscendC::PrimT<T>>(), dst.pyacl_data(), type_of<AscendC::PrimT<U>>(),
          src.pyacl_data()};
}

template <bool kHasMask, class T, class U>
void cast_tensor(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src,
                 RoundMode mode, Extent extent) {
  constexpr Type kTo = type_of<AscendC::PrimT<T>>(), kFrom = type_of<AscendC::PrimT<U>>();
  // An operator has one source for all its dtypes, and CANN takes any pair in a branch not taken.
#ifndef PYACL_OPERATOR_KERNEL
  static_assert(cast_modes(__NPU_ARCH__, kFrom, kTo) != 0,
                "Cast does not convert this pair of types: go through half for 8-bit integers, "
                "and through float otherwise");
#endif
  static_assert(!kHasMask || !((kTo | kFrom) & instruction(Op::kCast).count_only_types),
                "Cast takes double and complex types only with a count");
  cast(cast_operands("Cast", dst, src), mode, extent);
}

template <bool kHasTable, bool kToUpperHalves, class T, class U>
void dequant_tensor(const char* api, const AscendC::LocalTensor<T>& dst,
                    const AscendC::LocalTensor<U>& src, Extent extent) {
  constexpr Type kTo = type_of<AscendC::PrimT<T>>(), kFrom = type_of<AscendC::PrimT<U>>();
  static_assert(kFrom == kInt16 ? (kTo & k8Bit) != 0 : kFrom == kInt32 && kTo == kHalf,
                "CastDequant converts int16_t to int8_t or uint8_t, and int32_t to half");
  cast_dequant(cast_operands(api, dst, src), kHasTable, kToUpperHalves, extent);
}

}  // namespace pyacl::simd

namespace AscendC {

using pyacl::simd::RoundMode;

template <class T, class U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode,
          uint32_t count) {
  pyacl::simd::cast_tensor<false>(dst, src, roundMode, count);
}

template <class T, class U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode,
          pyacl::simd::LaneMask mask, uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {
  pyacl::simd::cast_tensor<true>(dst, src, roundMode,
                                 repeats_of(mask_if(isSetMask, mask), repeatTime, repeatParams));
}

template <class T, RoundMode roundMode>
void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  PYACL_REQUIRE_TYPE(Truncate, kTensor, kTruncate, PrimT<T>);
  static_assert(RoundMode::CAST_RINT <= roundMode && roundMode <= RoundMode::CAST_TRUNC,
                "Truncate takes CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND or CAST_TRUNC");
  pyacl::simd::truncate(pyacl::simd::cast_operands("Truncate", dst, src), roundMode, count);
}

#define PYACL_DEQUANT(name)                                                                       \
  template <class T, class U, bool isVecDeq = true, bool halfBlock = true>                        \
  void name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count) {               \
    pyacl::simd::dequant_tensor<isVecDeq, halfBlock>(#name, dst, src, count);                     \
  }                                                                                               \
  template <class T, class U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true> \
  void name(const LocalTensor<T>& dst, const LocalTensor<U>& src, pyacl::simd::LaneMask mask,     \
            uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {                          \
    pyacl::simd::dequant_tensor<isVecDeq, halfBlock>(                                             \
        #name, dst, src, repeats_of(mask_if(isSetMask, mask), repeatTime, repeatParams));         \
  }
PYACL_DEQUANT(CastDequant)
PYACL_DEQUANT(CastDeq)
#undef PYACL_DEQUANT

constexpr uint8_t VDEQ_TENSOR_SIZE = pyacl::simd::kDeqScales;

struct VdeqInfo {
  VdeqInfo() {}
  VdeqInfo(const float* scales, const int16_t* offsets, const bool* sign_modes) {
    __builtin_memcpy(vdeqScale, scales, sizeof vdeqScale);
    __builtin_memcpy(vdeqOffset, offsets, sizeof vdeqOffset);
    __builtin_memcpy(vdeqSignMode, sign_modes, sizeof vdeqSignMode);
  }

  float vdeqScale[VDEQ_TENSOR_SIZE] = {};
  int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
  bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

inline void SetDeqScale(half scale) { pyacl::simd::set_deq_scale(scale); }

inline void SetDeqScale(float scale, int16_t offset, bool signMode) {
  pyacl::simd::set_deq_scale(scale, offset, signMode);
}

template <class T>
void SetDeqScale(const LocalTensor<T>& vdeq, const VdeqInfo& vdeqInfo) {
  static_assert(pyacl::simd::type_of<PrimT<T>>() == pyacl::simd::kUint64,
                "SetDeqScale takes a tensor of uint64_t");
  pyacl::simd::set_deq_scale("SetDeqScale", vdeq.pyacl_data(), vdeqInfo.vdeqScale,
                             vdeqInfo.vdeqOffset, vdeqInfo.vdeqSignMode);
}

}  // namespace AscendC
