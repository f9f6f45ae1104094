// The C API's comparisons and selection on registers.
#pragma once

#include "pyacl/simd/instructions.h"
#include "pyacl/simd/registers.h"
#include "pyacl/simd/runtime/comparison.h"

#define PYACL_COMPARISON(name, mode)                                                            \
  template <class T, class M>                                                                   \
  void name(pyacl::simd::Mask<M>& dst, const pyacl::simd::Register<T>& src0,                    \
            const pyacl::simd::Register<T>& src1, const pyacl::simd::Mask<M>& mask) {           \
    PYACL_REQUIRE_TYPE(name, kCReg, kCompare, T);                                               \
    dst.bits =                                                                                  \
        compare_registers(pyacl::simd::CMPMODE::mode, operand(src0), operand(src1), mask.bits); \
  }                                                                                             \
  template <class T, class M>                                                                   \
  void name##_scalar(pyacl::simd::Mask<M>& dst, const pyacl::simd::Register<T>& src,            \
                     pyacl::simd::Scalar<T> value, const pyacl::simd::Mask<M>& mask) {          \
    PYACL_REQUIRE_TYPE(name##_scalar, kCReg, kCompares, T);                                     \
    dst.bits = compare_register(pyacl::simd::CMPMODE::mode, operand(src), &value, mask.bits);   \
  }
PYACL_COMPARISON(asc_lt, LT)
PYACL_COMPARISON(asc_gt, GT)
PYACL_COMPARISON(asc_eq, EQ)
PYACL_COMPARISON(asc_le, LE)
PYACL_COMPARISON(asc_ge, GE)
PYACL_COMPARISON(asc_ne, NE)
#undef PYACL_COMPARISON

template <class T, class M>
void asc_select(pyacl::simd::Register<T>& dst, const pyacl::simd::Register<T>& src0,
                const pyacl::simd::Register<T>& src1, const pyacl::simd::Mask<M>& mask) {
  PYACL_REQUIRE_TYPE(asc_select, kCReg, kSelect, T);
  select_registers(operand(dst), operand(src0), operand(src1), mask.bits);
}
