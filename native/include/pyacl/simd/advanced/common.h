// What the functions of the high-level API share.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "pyacl/simd/basic/tensor.h"
#include "pyacl/simd/instructions.h"
#include "pyacl/simd/runtime/advanced.h"

namespace pyacl::simd {

// The caller's sharedTmpBuffer. An overload that has none passes TmpBuffer{}.
template <class T>
TmpBuffer tmp_of(const AscendC::LocalTensor<T>& tensor) {
  const uint32_t bytes = tensor.GetSize() * sizeof(T);
  return {true, bytes ? tensor.pyacl_data() : nullptr, bytes};
}

}  // namespace pyacl::simd
