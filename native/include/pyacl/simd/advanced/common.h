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

// For a parameter that takes a tensor or a scalar.
template <class T>
inline constexpr bool kIsTensor = false;
template <class T>
inline constexpr bool kIsTensor<AscendC::LocalTensor<T>> = true;
template <class T>
inline constexpr Type kElementType = type_of<T>();
template <class T>
inline constexpr Type kElementType<AscendC::LocalTensor<T>> = type_of<T>();

// The default of a count that may be left out, and then is the size of a tensor.
constexpr int64_t kWholeTensor = INT64_MIN;

template <class T>
uint32_t count_or_size(int64_t count, const AscendC::LocalTensor<T>& tensor) {
  return count == kWholeTensor ? tensor.GetSize() : uint32_t(count);
}

}  // namespace pyacl::simd

// Gives DEFINE(TMP, tmp, ...) for the overload that takes sharedTmpBuffer and for the one that does
// not. TMP() declares that parameter, with a comma behind it, and `tmp` is its TmpBuffer.
#define PYACL_EITHER_TMP(DEFINE, ...)                                            \
  DEFINE(PYACL_TMP_PARAMETER, pyacl::simd::tmp_of(sharedTmpBuffer), __VA_ARGS__) \
  DEFINE(PYACL_NO_PARAMETER, pyacl::simd::TmpBuffer{}, __VA_ARGS__)
#define PYACL_TMP_PARAMETER() const LocalTensor<uint8_t>&sharedTmpBuffer,
#define PYACL_NO_PARAMETER()

#define PYACL_ADV_OP(name) pyacl::simd::Op::kAdv##name
#define PYACL_REQUIRE_ADV_TYPE(name, T) PYACL_REQUIRE_TYPE(name, kTensor, kAdv##name, T)
