// Reductions of tensors.
#pragma once

#include "pyacl/simd/basic/tensor.h"
#include "pyacl/simd/runtime/reduction.h"

namespace AscendC {

#define PYACL_REDUCE(name, with_index)                                                          \
  static_assert(pyacl::simd::instruction(pyacl::simd::Op::k##name)                              \
                    .takes(pyacl::simd::Api::kTensor, __NPU_ARCH__, pyacl::simd::type_of<T>()), \
                #name " takes half or float");                                                  \
  pyacl::simd::reduce(pyacl::simd::Op::k##name, pyacl::simd::type_of<T>(), dst.pyacl_data(),    \
                      src.pyacl_data(), scratch.pyacl_data(), count, with_index)

template <class T>
void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
               int32_t count, bool calIndex = false) {
  PYACL_REDUCE(ReduceMax, calIndex);
}

template <class T>
void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
               int32_t count, bool calIndex = false) {
  PYACL_REDUCE(ReduceMin, calIndex);
}

template <class T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
               int32_t count) {
  PYACL_REDUCE(ReduceSum, false);
}

#undef PYACL_REDUCE

}  // namespace AscendC
