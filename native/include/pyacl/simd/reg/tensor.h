// AscendC::Reg: its registers, and the options that its instructions share.
//
// A front takes `template <class T = DefaultType, ..., class U>` and `U& dstReg`. Its element type
// is `pyacl::simd::ElementOf<T, U>`, and it gives the library `pyacl::simd::operand(dstReg)` and
// `mask.bits`. See simd/registers/lanes.h in the library for the other side.
#pragma once

#include "pyacl/simd/registers.h"

namespace AscendC {

constexpr uint32_t GetVecLen() { return pyacl::simd::kVectorBytes; }

namespace Reg {

struct DefaultType {};

struct RegTrait {
  int REG_NUM = 1;
};

inline constexpr RegTrait RegTraitNumOne = {1};
inline constexpr RegTrait RegTraitNumTwo = {2};

// With two registers, reg[0] has the low half or real part of each element, and reg[1] the rest.
template <class T, const RegTrait& regTrait = RegTraitNumOne>
struct [[gnu::may_alias]] RegTensor {
  using ActualT = T;
  using RegType = pyacl::simd::Register<T>;
  static constexpr RegTrait trait = regTrait;
  static constexpr int REG_NUM = regTrait.REG_NUM;
  static_assert(REG_NUM == 1 ||
                    (REG_NUM == 2 && (sizeof(T) == 8 || std::is_same_v<T, AscendC::Complex<half>>)),
                "RegTensor: RegTraitNumTwo is for 64-bit types and complex32");

  RegTensor() {}
  operator RegType&() { return reg[0]; }

  RegType reg[REG_NUM];
};

using MaskReg = vector_bool;
using AddrReg = vector_address;
using UnalignReg = vector_align;
using UnalignRegForLoad = vector_align;
using UnalignRegForStore = vector_align;

enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class HighLowPart { LOWEST, HIGHEST };
enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };
enum class MaskPattern {
  ALL,
  VL1,
  VL2,
  VL3,
  VL4,
  VL8,
  VL16,
  VL32,
  VL64,
  VL128,
  M3,
  M4,
  H,
  Q,
  ALLF = 15
};

// The trait counts only for the types that can have two registers.
template <class T, const RegTrait& regTrait>
constexpr uint32_t kMaskBitsPerLane =
    sizeof(T) == 8 || std::is_same_v<T, AscendC::Complex<half>> ? sizeof(T) / regTrait.REG_NUM
                                                                : sizeof(T);

template <class T, MaskPattern mode = MaskPattern::ALL, const RegTrait& regTrait = RegTraitNumOne,
          class Result = MaskReg>
Result CreateMask() {
  return {pyacl::simd::pattern_mask(kMaskBitsPerLane<T, regTrait>, pyacl::simd::MaskPattern(mode))};
}

template <class T, const RegTrait& regTrait = RegTraitNumOne, class Result = MaskReg>
Result UpdateMask(uint32_t& scalarValue) {
  return {pyacl::simd::update_mask(kMaskBitsPerLane<T, regTrait>, scalarValue)};
}

}  // namespace Reg

namespace MicroAPI = Reg;

}  // namespace AscendC

namespace pyacl::simd {

template <class T, const AscendC::Reg::RegTrait& kTrait>
RegisterOperand operand(const AscendC::Reg::RegTensor<T, kTrait>& r) {
  return {const_cast<T*>(r.reg[0].lanes), type_of<T>(), sizeof(T), kTrait.REG_NUM};
}

template <class T, class U>
struct CheckedElement {
  using Type = typename U::ActualT;
  static_assert(std::is_same_v<T, AscendC::Reg::DefaultType> || std::is_same_v<T, Type>,
                "the type in the template arguments must be the RegTensor's element type: cast the "
                "register, as in (RegTensor<T>&)reg");
};

// The element type of the RegTensor U. The caller's T must be that, or DefaultType.
template <class T, class U>
using ElementOf = typename CheckedElement<T, U>::Type;

}  // namespace pyacl::simd
