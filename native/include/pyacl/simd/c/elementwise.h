// The C API's arithmetic on UB pointers, which only dav-2201 has.
#pragma once

#include "pyacl/simd/builtins.h"
#include "pyacl/simd/runtime/elementwise.h"

#define PYACL_ON_UB(name, op, a, b, scalar, ...)                                            \
  template <class T>                                                                        \
  void name(T* dst, __VA_ARGS__, uint32_t count) {                                          \
    static_assert(sizeof(T) && __NPU_ARCH__ == 2201,                                        \
                  #name " on UB pointers exists only on dav-2201: use registers in a VF");  \
    if constexpr (__NPU_ARCH__ == 2201) PYACL_REQUIRE_TYPE(name, kPointer, op, T);          \
    pyacl::simd::compute(                                                                   \
        {#name, pyacl::simd::Op::op, pyacl::simd::type_of<T>(), dst, a, b, scalar}, count); \
  }                                                                                         \
  template <class... Arguments>                                                             \
  void name##_sync(Arguments... arguments) {                                                \
    name(arguments...);                                                                     \
    pipe_barrier(PIPE_ALL);                                                                 \
  }
// One for each kind of Operands.
#define PYACL_Binary(name, op) \
  PYACL_ON_UB(name, op, src0, src1, nullptr, const T* src0, const T* src1)
#define PYACL_WithScalar(name, op) \
  PYACL_ON_UB(name, op, src, nullptr, &value, const T* src, pyacl::simd::Scalar<T> value)
#define PYACL_Unary(name, op) PYACL_ON_UB(name, op, src, nullptr, nullptr, const T* src)
#define PYACL_Fill(name, op) \
  PYACL_ON_UB(name, op, nullptr, nullptr, &value, pyacl::simd::Scalar<T> value)

#define PYACL_ROW(name, operands, tensor, pointer, ...) \
  PYACL_IF_NAMED(PYACL_NAME_##pointer, PYACL_##operands, k##name)
PYACL_ELEMENTWISE(PYACL_ROW)

#undef PYACL_ROW
#undef PYACL_Fill
#undef PYACL_Unary
#undef PYACL_WithScalar
#undef PYACL_Binary
#undef PYACL_ON_UB
