// The C API's arithmetic on registers. Disabled lanes become 0.
#pragma once

#include "pyacl/simd/c/registers.h"
#include "pyacl/simd/runtime/elementwise.h"

#define PYACL_ON_REGISTERS(name, op, a, b, scalar, ...)                                     \
  template <class T, class M>                                                               \
  void name(pyacl::simd::Register<T>& dst, __VA_ARGS__, const pyacl::simd::Mask<M>& mask) { \
    PYACL_REQUIRE_TYPE(name, kCReg, op, T);                                                 \
    static_assert(sizeof(T) <= 4, #name " takes no 64-bit registers");                      \
    pyacl::simd::compute(                                                                   \
        {#name, pyacl::simd::Op::op, pyacl::simd::type_of<T>(), dst.lanes, a, b, scalar},   \
        mask.bits);                                                                         \
  }
// One for each kind of Operands.
#define PYACL_Binary(name, op)                                  \
  PYACL_ON_REGISTERS(name, op, src0.lanes, src1.lanes, nullptr, \
                     const pyacl::simd::Register<T>& src0, const pyacl::simd::Register<T>& src1)
#define PYACL_WithScalar(name, op)                                                              \
  PYACL_ON_REGISTERS(name, op, src.lanes, nullptr, &value, const pyacl::simd::Register<T>& src, \
                     pyacl::simd::Scalar<T> value)
#define PYACL_Unary(name, op) \
  PYACL_ON_REGISTERS(name, op, src.lanes, nullptr, nullptr, const pyacl::simd::Register<T>& src)
#define PYACL_Fill(name, op)                                                                \
  PYACL_ON_REGISTERS(name, op, nullptr, nullptr, &value, pyacl::simd::Scalar<T> value)      \
  template <class T>                                                                        \
  void name(pyacl::simd::Register<T>& dst, pyacl::simd::Scalar<T> value) {                  \
    PYACL_REQUIRE_TYPE(name, kCReg, op, T);                                                 \
    pyacl::simd::compute({#name, pyacl::simd::Op::op, pyacl::simd::type_of<T>(), dst.lanes, \
                          nullptr, nullptr, &value},                                        \
                         pyacl::simd::kAllLanes);                                           \
  }

#define PYACL_ROW(name, operands, tensor, pointer, reg, c_reg, ...) \
  PYACL_IF_NAMED(PYACL_NAME_##c_reg, PYACL_##operands, k##name)
PYACL_ELEMENTWISE(PYACL_ROW)

#undef PYACL_ROW
#undef PYACL_Fill
#undef PYACL_Unary
#undef PYACL_WithScalar
#undef PYACL_Binary
#undef PYACL_ON_REGISTERS
