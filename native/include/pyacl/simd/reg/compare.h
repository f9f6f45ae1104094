// AscendC::Reg: comparisons and selection.
#pragma once

#include "pyacl/simd/instructions.h"
#include "pyacl/simd/reg/tensor.h"
#include "pyacl/simd/runtime/comparison.h"

namespace AscendC {

using pyacl::simd::CMPMODE;

namespace Reg {

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class U>
void Compare(MaskReg& dst, U& srcReg0, U& srcReg1, MaskReg& mask) {
  using Element = pyacl::simd::ElementOf<T, U>;
  PYACL_REQUIRE_TYPE(Reg::Compare, kReg, kCompare, Element);
  dst.bits = pyacl::simd::compare_registers(mode, pyacl::simd::operand(srcReg0),
                                            pyacl::simd::operand(srcReg1), mask.bits);
}

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class U, class S>
void Compares(MaskReg& dst, U& srcReg, S scalarValue, MaskReg& mask) {
  using Element = pyacl::simd::ElementOf<T, U>;
  PYACL_REQUIRE_TYPE(Reg::Compares, kReg, kCompares, Element);
  const auto value = static_cast<Element>(scalarValue);
  dst.bits = pyacl::simd::compare_register(mode, pyacl::simd::operand(srcReg), &value, mask.bits);
}

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class U, class S>
void CompareScalar(MaskReg& dst, U& srcReg, S scalarValue, MaskReg& mask) {
  Compares<T, mode>(dst, srcReg, scalarValue, mask);
}

template <class T = DefaultType, class U>
void Select(U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask) {
  using Element = pyacl::simd::ElementOf<T, U>;
  PYACL_REQUIRE_TYPE(Reg::Select, kReg, kSelect, Element);
  pyacl::simd::select_registers(pyacl::simd::operand(dstReg), pyacl::simd::operand(srcReg0),
                                pyacl::simd::operand(srcReg1), mask.bits);
}

}  // namespace Reg
}  // namespace AscendC
