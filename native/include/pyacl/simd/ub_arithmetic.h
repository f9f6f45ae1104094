// The C API's arithmetic on UB pointers, which only dav-2201 has.
#pragma once

#include "pyacl/simd/builtins.h"

#define PYACL_ON_UB(name, op, a, b, scalar, ...)                                            \
  template <class T>                                                                        \
  void name(T* dst, __VA_ARGS__, uint32_t count) {                                          \
    static_assert(sizeof(T) && __NPU_ARCH__ == 2201,                                        \
                  #name " on UB pointers exists only on dav-2201: use registers in a VF");  \
    PYACL_REQUIRE_TYPE(name, op, T);                                                        \
    pyacl::simd::compute(                                                                   \
        {#name, pyacl::simd::Op::op, pyacl::simd::type_of<T>(), dst, a, b, scalar}, count); \
  }                                                                                         \
  template <class... Arguments>                                                             \
  void name##_sync(Arguments... arguments) {                                                \
    name(arguments...);                                                                     \
    pipe_barrier(PIPE_ALL);                                                                 \
  }
#define PYACL_BINARY(name, op) \
  PYACL_ON_UB(name, op, src0, src1, nullptr, const T* src0, const T* src1)
#define PYACL_WITH_SCALAR(name, op) \
  PYACL_ON_UB(name, op, src, nullptr, &value, const T* src, pyacl::simd::Scalar<T> value)
#define PYACL_UNARY(name, op) PYACL_ON_UB(name, op, src, nullptr, nullptr, const T* src)

PYACL_BINARY(asc_add, kAdd)
PYACL_BINARY(asc_sub, kSub)
PYACL_BINARY(asc_mul, kMul)
PYACL_BINARY(asc_div, kDiv)
PYACL_BINARY(asc_max, kMax)
PYACL_BINARY(asc_min, kMin)
PYACL_WITH_SCALAR(asc_add_scalar, kAdd)
PYACL_WITH_SCALAR(asc_mul_scalar, kMul)
PYACL_WITH_SCALAR(asc_max_scalar, kMax)
PYACL_WITH_SCALAR(asc_min_scalar, kMin)
PYACL_UNARY(asc_abs, kAbs)
PYACL_UNARY(asc_relu, kRelu)
PYACL_UNARY(asc_exp, kExp)
PYACL_UNARY(asc_sqrt, kSqrt)
PYACL_ON_UB(asc_duplicate, kDuplicate, nullptr, nullptr, &value, pyacl::simd::Scalar<T> value)

#undef PYACL_UNARY
#undef PYACL_WITH_SCALAR
#undef PYACL_BINARY
#undef PYACL_ON_UB
