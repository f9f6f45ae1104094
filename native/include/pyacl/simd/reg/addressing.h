// AscendC::Reg: what loads and stores share, and the barrier between them.
#pragma once

#include "pyacl/simd/reg/tensor.h"

namespace AscendC::Reg {

enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class MaskDist { DIST_NORM, DIST_US = 1, DIST_DS = 2, DIST_PACK = 1 };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };

template <class T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1, uint32_t stride1,
                      uint16_t index2, uint32_t stride2, uint16_t index3, uint32_t stride3) {
  const uint32_t elements =
      index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3;
  return {int32_t(elements * sizeof(T))};
}

template <class T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1, uint32_t stride1,
                      uint16_t index2, uint32_t stride2) {
  return CreateAddrReg<T>(index0, stride0, index1, stride1, index2, stride2, 0, 0);
}

template <class T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1, uint32_t stride1) {
  return CreateAddrReg<T>(index0, stride0, index1, stride1, 0, 0, 0, 0);
}

template <class T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0) {
  return CreateAddrReg<T>(index0, stride0, 0, 0, 0, 0, 0, 0);
}

template <MemType src, MemType dst>
void LocalMemBar() {
  // A bit for each `dst` that a `src` goes with.
  constexpr int kPairs[] = {0b001111, 0b000101, 0b000011, 0b000001, 0b110000, 0b010000};
  static_assert(kPairs[int(src)] >> int(dst) & 1,
                "LocalMemBar: there is no barrier between these. One side must be a vector access "
                "and one a store, or both must be VEC_ALL or SCALAR_ALL, with one VEC_ALL");
  if (dst != MemType::VEC_STORE && dst != MemType::SCALAR_STORE) {
    pyacl::simd::order_loads_after_stores("LocalMemBar");
  }
}

}  // namespace AscendC::Reg

#define PYACL_REQUIRE_UPDATE(function)                     \
  static_assert(postMode == PostLiteral::POST_MODE_UPDATE, \
                #function " has no POST_MODE_NORMAL in this form: add the offset to the address")

#define PYACL_REQUIRE_ONE_REGISTER(function, U) \
  static_assert(U::REG_NUM == 1, #function " does not take RegTraitNumTwo in this form")
