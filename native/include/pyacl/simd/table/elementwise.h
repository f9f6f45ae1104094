// The rows of the instruction table for element-wise arithmetic and logic.
#pragma once

#include "pyacl/simd/types.h"

namespace pyacl::simd {

constexpr int kCommon = kFloats | kInt16 | kInt32;

}  // namespace pyacl::simd

// clang-format off
#define PYACL_ELEMENTWISE(ROW) \
  ROW(Add, Binary, \
      as(Add, kCommon, kNumbers), as(asc_add, kCommon, 0), \
      none, as(asc_add, 0, (kNumbers) & ~k64Bit), \
      k8Bit, Pipe::kVector, {128, 64}) \
  ROW(Sub, Binary, \
      as(Sub, kCommon, kNumbers), as(asc_sub, kCommon, 0), \
      none, as(asc_sub, 0, (kNumbers) & ~k64Bit), \
      k8Bit, Pipe::kVector, {128, 64}) \
  ROW(Mul, Binary, \
      as(Mul, kCommon, kNumbers), as(asc_mul, kCommon, 0), \
      none, as(asc_mul, 0, (kNumbers) & ~k64Bit), \
      k8Bit, Pipe::kVector, {128, 64}) \
  ROW(Div, Binary, \
      as(Div, kFloats, kFloats), as(asc_div, kFloats, 0), \
      none, as(asc_div, 0, (kFloats) & ~k64Bit), \
      k8Bit, Pipe::kVector, {32, 32}) \
  ROW(Max, Binary, \
      as(Max, kCommon, kNumbers), as(asc_max, kCommon, 0), \
      none, as(asc_max, 0, (kNumbers) & ~k64Bit), \
      k8Bit, Pipe::kVector, {128, 64}) \
  ROW(Min, Binary, \
      as(Min, kCommon, kNumbers), as(asc_min, kCommon, 0), \
      none, as(asc_min, 0, (kNumbers) & ~k64Bit), \
      k8Bit, Pipe::kVector, {128, 64}) \
  ROW(Adds, WithScalar, \
      as(Adds, kCommon, kNumbers), as(asc_add_scalar, kCommon, 0), \
      none, as(asc_add_scalar, 0, (kNumbers) & ~k64Bit), \
      k8Bit, Pipe::kVector, {128, 64}) \
  ROW(Muls, WithScalar, \
      as(Muls, kCommon, kNumbers), as(asc_mul_scalar, kCommon, 0), \
      none, as(asc_mul_scalar, 0, (kNumbers) & ~k64Bit), \
      k8Bit, Pipe::kVector, {128, 64}) \
  ROW(Maxs, WithScalar, \
      as(Maxs, kCommon, kNumbers), as(asc_max_scalar, kCommon, 0), \
      none, as(asc_max_scalar, 0, (kNumbers) & ~k64Bit), \
      k8Bit, Pipe::kVector, {128, 64}) \
  ROW(Mins, WithScalar, \
      as(Mins, kCommon, kNumbers), as(asc_min_scalar, kCommon, 0), \
      none, as(asc_min_scalar, 0, (kNumbers) & ~k64Bit), \
      k8Bit, Pipe::kVector, {128, 64}) \
  ROW(Abs, Unary, \
      as(Abs, kFloats, kFloats | kSigned), as(asc_abs, kFloats, 0), \
      none, as(asc_abs, 0, (kFloats | kSigned) & ~k64Bit), \
      k8Bit, Pipe::kVector, {128, 64}) \
  ROW(Relu, Unary, \
      as(Relu, kFloats | kInt32, kFloats | kInt32), as(asc_relu, kFloats | kInt32, 0), \
      none, as(asc_relu, 0, (kFloats | kInt32) & ~k64Bit), \
      k8Bit, Pipe::kVector, {128, 64}) \
  ROW(Exp, Unary, \
      as(Exp, kFloats, kFloats), as(asc_exp, kFloats, 0), \
      none, as(asc_exp, 0, (kFloats) & ~k64Bit), \
      k8Bit, Pipe::kVector, {32, 32}) \
  ROW(Ln, Unary, \
      as(Ln, kFloats, kFloats), none, \
      none, as(asc_ln, 0, (kFloats) & ~k64Bit), \
      k8Bit, Pipe::kVector, {32, 32}) \
  ROW(Sqrt, Unary, \
      as(Sqrt, kFloats, kFloats), as(asc_sqrt, kFloats, 0), \
      none, as(asc_sqrt, 0, (kFloats) & ~k64Bit), \
      k8Bit, Pipe::kVector, {32, 32}) \
  ROW(Rsqrt, Unary, \
      as(Rsqrt, kFloats, kFloats), none, \
      none, none, \
      k8Bit, Pipe::kVector, {128, 64}) \
  ROW(Reciprocal, Unary, \
      as(Reciprocal, kFloats, kFloats), none, \
      none, none, \
      k8Bit, Pipe::kVector, {128, 64}) \
  ROW(Not, Unary, \
      as(Not, kInt16 | kUint16, kNumbers & ~kBFloat16), as(asc_not, kInt16 | kUint16, 0), \
      none, as(asc_not, 0, (kNumbers & ~kBFloat16) & ~k64Bit), \
      k8Bit | k64Bit, Pipe::kVector, {128, 0}) \
  ROW(Duplicate, Fill, \
      as(Duplicate, kNumbers & ~k8Bit & ~k64Bit, kNumbers), as(asc_duplicate, kNumbers & ~k8Bit & ~k64Bit, 0), \
      none, as(asc_duplicate_scalar, 0, (kNumbers) & ~k64Bit), \
      k8Bit, Pipe::kVector, {128, 64})
// clang-format on
