// The maths functions and activations of the high-level API.
#pragma once

#include "pyacl/simd/advanced/common.h"

namespace pyacl::simd {
void sigmoid(Type type, void* dst, const void* src, TmpBuffer tmp, uint32_t count);
}

namespace AscendC {

template <class T, bool isReuseSource = false>
void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& tmp,
             uint32_t count) {
  PYACL_REQUIRE_TYPE(Sigmoid, kTensor, kSigmoid, T);
  pyacl::simd::sigmoid(pyacl::simd::type_of<T>(), dst.pyacl_data(), src.pyacl_data(),
                       pyacl::simd::tmp_of(tmp), count);
}

}  // namespace AscendC
