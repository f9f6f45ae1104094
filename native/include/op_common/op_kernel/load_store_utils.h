// Loads into registers of float, and stores from them, for data of another type. dav-3510 only.
#pragma once

#include "kernel_operator.h"

namespace ops {

using namespace AscendC;  // Kernels that include this header rely on it.

constexpr Reg::CastTrait castTraitB162B32 = {Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN,
                                             Reg::MaskMergeMode::ZEROING, RoundMode::UNKNOWN};
constexpr Reg::CastTrait castTraitB322B16 = {Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT,
                                             Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
constexpr Reg::CastTrait castTraitB322Int32 = {Reg::RegLayout::UNKNOWN, Reg::SatMode::NO_SAT,
                                               Reg::MaskMergeMode::ZEROING, RoundMode::CAST_TRUNC};
constexpr Reg::CastTrait castTraitB322Int16 = {Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT,
                                               Reg::MaskMergeMode::ZEROING, RoundMode::CAST_TRUNC};
constexpr Reg::CastTrait castTraitB162Int8 = castTraitB322Int16;

template <class T>
constexpr bool pyacl_is_narrow_float = std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>;

// Any type but half and bfloat16_t is read as the bits of a float.
template <typename T>
__aicore__ inline void LoadOneTensorForDtypeT(__ubuf__ T* input, Reg::RegTensor<float>& dst,
                                              Reg::MaskReg& preg, uint32_t offset) {
  if constexpr (pyacl_is_narrow_float<T>) {
    Reg::RegTensor<T> spread;
    Reg::LoadAlign<T, Reg::LoadDist::DIST_UNPACK_B16>(spread, input + offset);
    Reg::Cast<float, T, castTraitB162B32>(dst, spread, preg);
  } else {
    Reg::LoadAlign(dst, (__ubuf__ float*)input + offset);
  }
}

template <typename T>
__aicore__ inline void LoadTwoTensorForDtypeT(__ubuf__ T* src1, __ubuf__ T* src2,
                                              Reg::RegTensor<float>& dst1,
                                              Reg::RegTensor<float>& dst2, Reg::MaskReg& dst1Preg,
                                              Reg::MaskReg& dst2Preg, uint32_t src1Offset,
                                              uint32_t src2Offset) {
  LoadOneTensorForDtypeT<T>(src1, dst1, dst1Preg, src1Offset);
  LoadOneTensorForDtypeT<T>(src2, dst2, dst2Preg, src2Offset);
}

// Integers are truncated. Those of 8 bits pass through half.
template <typename T>
__aicore__ inline void StoreOneTensorForDtypeT(__ubuf__ T* output, Reg::RegTensor<float>& src,
                                               Reg::MaskReg& preg, uint32_t offset) {
  if constexpr (pyacl_is_narrow_float<T>) {
    Reg::RegTensor<T> result;
    Reg::Cast<T, float, castTraitB322B16>(result, src, preg);
    Reg::StoreAlign<T, Reg::StoreDist::DIST_PACK_B32>(output + offset, result, preg);
  } else if constexpr (std::is_same_v<T, int32_t>) {
    Reg::RegTensor<T> result;
    Reg::Cast<T, float, castTraitB322Int32>(result, src, preg);
    Reg::StoreAlign(output + offset, result, preg);
  } else if constexpr (std::is_same_v<T, int16_t>) {
    Reg::RegTensor<T> result;
    Reg::Cast<T, float, castTraitB322Int16>(result, src, preg);
    Reg::StoreAlign<T, Reg::StoreDist::DIST_PACK_B32>(output + offset, result, preg);
  } else if constexpr (std::is_same_v<T, int8_t> || std::is_same_v<T, uint8_t>) {
    Reg::RegTensor<half> halves;
    Reg::RegTensor<T> result;
    Reg::Cast<half, float, castTraitB322Int16>(halves, src, preg);
    Reg::Cast<T, half, castTraitB162Int8>(result, halves, preg);
    Reg::StoreAlign<T, Reg::StoreDist::DIST_PACK4_B32>(output + offset, result, preg);
  } else {
    Reg::StoreAlign((__ubuf__ float*)output + offset, src, preg);
  }
}

// These two move the pointer on by `postUpdateStride` elements.
template <typename T>
__aicore__ inline void LoadUnAlignOneTensor(__ubuf__ T*& input, Reg::RegTensor<float>& dst,
                                            Reg::UnalignReg& uSrc, Reg::MaskReg& preg,
                                            uint32_t postUpdateStride) {
  if constexpr (pyacl_is_narrow_float<T>) {
    Reg::RegTensor<T> packed, spread;
    Reg::LoadUnAlign(packed, uSrc, input, postUpdateStride);
    Reg::UnPack((Reg::RegTensor<uint32_t>&)spread, (Reg::RegTensor<uint16_t>&)packed);
    Reg::Cast<float, T, castTraitB162B32>(dst, spread, preg);
  } else {
    Reg::LoadUnAlign(dst, uSrc, input, postUpdateStride);
  }
}

template <typename T>
__aicore__ inline void StoreUnAlignOneTensor(__ubuf__ T*& output, Reg::RegTensor<float>& src,
                                             Reg::UnalignReg& uValue, Reg::MaskReg& preg,
                                             uint32_t postUpdateStride) {
  if constexpr (pyacl_is_narrow_float<T>) {
    Reg::RegTensor<T> spread, packed;
    Reg::Cast<T, float, castTraitB322B16>(spread, src, preg);
    Reg::Pack((Reg::RegTensor<uint16_t>&)packed, (Reg::RegTensor<uint32_t>&)spread);
    Reg::StoreUnAlign(output, packed, uValue, postUpdateStride);
  } else {
    Reg::StoreUnAlign(output, src, uValue, postUpdateStride);
  }
}

}  // namespace ops
