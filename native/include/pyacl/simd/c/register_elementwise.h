// The C API's arithmetic on registers. Disabled lanes become 0.
#pragma once

#include "pyacl/simd/c/registers.h"
#include "pyacl/simd/runtime/elementwise.h"

#if __NPU_ARCH__ == 3510

#define PYACL_REGISTER(T) pyacl::simd::Register<T>&
#define PYACL_SOURCE_PAIR(T) const PYACL_REGISTER(T) src0, const PYACL_REGISTER(T) src1
// For sources that hold a T.
#define PYACL_OPERATION(name, op, ...) \
  {#name, pyacl::simd::Op::op, pyacl::simd::type_of<T>(), dst.lanes, __VA_ARGS__}

// The trailing arguments declare the sources, which `a`, `b` and `scalar` then name.
#define PYACL_FORM(name, op, D, a, b, scalar, options, ...)                                      \
  template <class T>                                                                             \
  void name(PYACL_REGISTER(D) dst, __VA_ARGS__, const vector_bool& mask) {                       \
    PYACL_REQUIRE_TYPE(name, kCReg, op, T);                                                      \
    pyacl::simd::compute(                                                                        \
        PYACL_OPERATION(name, op, a, b, scalar, options, pyacl::simd::type_of<D>()), mask.bits); \
  }
#define PYACL_Unary(name, op) \
  PYACL_FORM(name, op, T, src.lanes, nullptr, nullptr, 0, const PYACL_REGISTER(T) src)
#define PYACL_OF_PAIR(name, op, D, options) \
  PYACL_FORM(name, op, D, src0.lanes, src1.lanes, nullptr, options, PYACL_SOURCE_PAIR(T))
#define PYACL_OF_SCALAR(name, op, D, options)                                               \
  PYACL_FORM(name, op, D, src.lanes, nullptr, &value, options, const PYACL_REGISTER(T) src, \
             pyacl::simd::Scalar<T> value)
#define PYACL_Binary(name, op) PYACL_OF_PAIR(name, op, T, 0)
#define PYACL_WithScalar(name, op) PYACL_OF_SCALAR(name, op, T, 0)
#define PYACL_ROW(name, kind, tensor, pointer, reg, c_reg, ...) \
  PYACL_IF_NAMED(PYACL_NAME_##c_reg, PYACL_##kind, k##name)
PYACL_PLAIN_ELEMENTWISE(PYACL_ROW)
PYACL_APPROXIMATE_ELEMENTWISE(PYACL_ROW)

PYACL_OF_SCALAR(asc_axpy, kAxpy, T, 0)
PYACL_OF_SCALAR(asc_muls, kMulsCast, half, 0)
PYACL_OF_SCALAR(asc_muls_v2, kMulsCast, half, pyacl::simd::kOddLanes)
PYACL_OF_PAIR(asc_exp_sub, kExpSub, float, 0)
PYACL_OF_PAIR(asc_exp_sub_v2, kExpSub, float, pyacl::simd::kOddLanes)
PYACL_FORM(asc_duplicate, kDuplicateFirst, T, src.lanes, nullptr, nullptr, 0,
           const PYACL_REGISTER(T) src)
PYACL_FORM(asc_duplicate_scalar, kDuplicate, T, nullptr, nullptr, &value, 0,
           pyacl::simd::Scalar<T> value)

template <class T>
void asc_duplicate_scalar(PYACL_REGISTER(T) dst, pyacl::simd::Scalar<T> value) {
  asc_duplicate_scalar(dst, value, vector_bool{pyacl::simd::kAllLanes});
}

#define PYACL_SHIFT(name, op)                                                               \
  PYACL_FORM(name, op, T, src0.lanes, src1.lanes, nullptr, 0, const PYACL_REGISTER(T) src0, \
             const PYACL_REGISTER(std::make_signed_t<T>) src1)                              \
  PYACL_FORM(name##_scalar, op##s, T, src.lanes, nullptr,                                   \
             &static_cast<const T&>(                                                        \
                 T(pyacl::simd::shift_distance(#name "_scalar", value, 8 * sizeof(T)))),    \
             0, const PYACL_REGISTER(T) src, int16_t value)
PYACL_SHIFT(asc_shiftleft, kShiftLeft)
PYACL_SHIFT(asc_shiftright, kShiftRight)

template <class T>
void asc_mull(PYACL_REGISTER(T) dst, PYACL_REGISTER(T) dst1, PYACL_SOURCE_PAIR(T),
              const vector_bool& mask) {
  PYACL_REQUIRE_TYPE(asc_mull, kCReg, kMull, T);
  pyacl::simd::multiply_wide(PYACL_OPERATION(asc_mull, kMull, src0.lanes, src1.lanes, nullptr),
                             dst1.lanes, mask.bits);
}

#define PYACL_WITH_CARRY(name, op, carry_in, ...)                                           \
  template <class T>                                                                        \
  void name(vector_bool& carry, PYACL_REGISTER(T) dst, PYACL_SOURCE_PAIR(T), __VA_ARGS__) { \
    PYACL_REQUIRE_TYPE(name, kCReg, op, T);                                                 \
    carry.bits = pyacl::simd::add_with_carry(                                               \
        PYACL_OPERATION(name, op, src0.lanes, src1.lanes, nullptr), carry_in, mask.bits);   \
  }
PYACL_WITH_CARRY(asc_add, kAddC, nullptr, const vector_bool& mask)
PYACL_WITH_CARRY(asc_sub, kSubC, nullptr, const vector_bool& mask)
PYACL_WITH_CARRY(asc_addc, kAddC, &carry_src.bits, const vector_bool& carry_src,
                 const vector_bool& mask)
PYACL_WITH_CARRY(asc_subc, kSubC, &carry_src.bits, const vector_bool& carry_src,
                 const vector_bool& mask)

#define PYACL_ON_MASKS(name, op, a, b, ...)                                                \
  inline void name(vector_bool& dst, __VA_ARGS__, const vector_bool& mask) {               \
    dst.bits = pyacl::simd::combine_masks(pyacl::simd::Op::op, a.bits, b.bits, mask.bits); \
  }
PYACL_ON_MASKS(asc_and, kAnd, src0, src1, const vector_bool& src0, const vector_bool& src1)
PYACL_ON_MASKS(asc_or, kOr, src0, src1, const vector_bool& src0, const vector_bool& src1)
PYACL_ON_MASKS(asc_xor, kXor, src0, src1, const vector_bool& src0, const vector_bool& src1)
PYACL_ON_MASKS(asc_not, kNot, src, src, const vector_bool& src)

#undef PYACL_ON_MASKS
#undef PYACL_WITH_CARRY
#undef PYACL_SHIFT
#undef PYACL_ROW
#undef PYACL_WithScalar
#undef PYACL_Binary
#undef PYACL_OF_SCALAR
#undef PYACL_OF_PAIR
#undef PYACL_Unary
#undef PYACL_FORM
#undef PYACL_OPERATION
#undef PYACL_SOURCE_PAIR
#undef PYACL_REGISTER

#endif
