// Conversions of tensors.
#pragma once

#include "pyacl/simd/basic/tensor.h"
#include "pyacl/simd/runtime/conversion.h"

namespace AscendC {

using pyacl::simd::RoundMode;

template <class To, class From>
void Cast(const LocalTensor<To>& dst, const LocalTensor<From>& src, RoundMode mode,
          uint32_t count) {
  constexpr auto to = pyacl::simd::type_of<To>(), from = pyacl::simd::type_of<From>();
  static_assert(pyacl::simd::instruction(pyacl::simd::Op::kCast)
                        .takes(pyacl::simd::Api::kTensor, __NPU_ARCH__, from) &&
                    pyacl::simd::cast_modes(__NPU_ARCH__, from, to) != 0,
                "Cast does not convert this pair of types: go through half for 8-bit integers, "
                "and through float otherwise");
  pyacl::simd::cast(to, dst.pyacl_data(), from, src.pyacl_data(), mode, count);
}

}  // namespace AscendC
