// AscendC::Reg: from UB to registers.
#pragma once

#include "pyacl/simd/reg/tensor.h"

namespace AscendC::Reg {

template <class T = DefaultType, class U>
void LoadAlign(U& dstReg, T* srcAddr) {
  pyacl::simd::load_register("LoadAlign", pyacl::simd::operand(dstReg), srcAddr);
}

template <class T = DefaultType, class U>
void StoreAlign(T* dstAddr, U& srcReg, MaskReg& mask) {
  pyacl::simd::store_register("StoreAlign", dstAddr, pyacl::simd::operand(srcReg), mask.bits);
}

}  // namespace AscendC::Reg
