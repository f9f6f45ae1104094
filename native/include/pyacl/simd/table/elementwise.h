// The rows of the instruction table for element-wise arithmetic and logic. The types are those of
// the sources.
#pragma once

#include "pyacl/simd/types.h"

namespace pyacl::simd {

constexpr int kCommon = kFloats | kInt16 | kInt32;
constexpr int kShorts = kInt16 | kUint16;
constexpr int kShortsAndInts = kShorts | kInt32 | kUint32;
constexpr int kAddends = kNumbers | kComplex;
constexpr int kFactors = kAddends & ~k8Bit;
constexpr int kFillable = kAddends | kBool | kFloat8s | kFloat4Pairs;
constexpr int kOnlyInVectors = kUint16 | kUint32;  // Arithmetic on tensors takes no such scalar.
constexpr int kCountOnly = ~(kShortsAndInts | kFloats | kBFloat16);
constexpr int kEveryType = ~0;

// Without those that take more than one instruction, which the C API leaves out.
constexpr int narrow_only(int types) { return types & ~k64Bit & ~kComplex; }

}  // namespace pyacl::simd

// clang-format off

// Each API declares the functions of these from the rows.
#define PYACL_PLAIN_ELEMENTWISE(ROW) \
  ROW(Add, Binary, \
      as(Add, kCommon, kAddends), as(asc_add, kCommon, 0), \
      as(Add, 0, kAddends), as(asc_add, 0, narrow_only(kAddends)), \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(Sub, Binary, \
      as(Sub, kCommon, kAddends), as(asc_sub, kCommon, 0), \
      as(Sub, 0, kAddends), as(asc_sub, 0, narrow_only(kAddends)), \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(Mul, Binary, \
      as(Mul, kCommon, kFactors), as(asc_mul, kCommon, 0), \
      as(Mul, 0, kFactors), as(asc_mul, 0, narrow_only(kFactors)), \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(Max, Binary, \
      as(Max, kCommon, kNumbers), as(asc_max, kCommon, 0), \
      as(Max, 0, kNumbers), as(asc_max, 0, narrow_only(kNumbers)), \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(Min, Binary, \
      as(Min, kCommon, kNumbers), as(asc_min, kCommon, 0), \
      as(Min, 0, kNumbers), as(asc_min, 0, narrow_only(kNumbers)), \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(Prelu, Binary, \
      as(Prelu, 0, kFloats), none, \
      as(Prelu, 0, kFloats), as(asc_prelu, 0, kFloats), \
      kEveryType, Pipe::kVector, {0, 0}) \
  ROW(Abs, Unary, \
      as(Abs, kFloats, kFloats | kSigned), as(asc_abs, kFloats, 0), \
      as(Abs, 0, kFloats | kSigned), as(asc_abs, 0, narrow_only(kFloats | kSigned)), \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(Neg, Unary, \
      as(Neg, 0, kFloats | kSigned), none, \
      as(Neg, 0, kFloats | kSigned), as(asc_neg, 0, narrow_only(kFloats | kSigned)), \
      kEveryType, Pipe::kVector, {0, 0}) \
  ROW(Relu, Unary, \
      as(Relu, kFloats | kInt32, kFloats | kInt32 | kInt64), \
      as(asc_relu, kFloats | kInt32, 0), \
      as(Relu, 0, kFloats | kInt32 | kInt64), as(asc_relu, 0, kFloats | kInt32), \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(Adds, WithScalar, \
      as(Adds, kCommon, kAddends & ~kOnlyInVectors), as(asc_add_scalar, kCommon, 0), \
      as(Adds, 0, kAddends), as(asc_add_scalar, 0, narrow_only(kAddends)), \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(Subs, WithScalar, \
      as(Subs, 0, kFactors & ~kOnlyInVectors), as(asc_sub_scalar, kCommon, 0), \
      none, none, \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(Muls, WithScalar, \
      as(Muls, kCommon, kFactors & ~kOnlyInVectors), as(asc_mul_scalar, kCommon, 0), \
      as(Muls, 0, kFactors & ~kBFloat16), \
      as(asc_mul_scalar, 0, narrow_only(kFactors & ~kBFloat16)), \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(Divs, WithScalar, \
      as(Divs, 0, kFloats | k64Bit | kComplex), none, \
      none, none, \
      kCountOnly, Pipe::kVector, {0, 0}) \
  ROW(Maxs, WithScalar, \
      as(Maxs, kCommon, kNumbers & ~kOnlyInVectors), as(asc_max_scalar, kCommon, 0), \
      as(Maxs, 0, kNumbers), as(asc_max_scalar, 0, narrow_only(kNumbers)), \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(Mins, WithScalar, \
      as(Mins, kCommon, kNumbers & ~kOnlyInVectors), as(asc_min_scalar, kCommon, 0), \
      as(Mins, 0, kNumbers), as(asc_min_scalar, 0, narrow_only(kNumbers & ~kBFloat16)), \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(LeakyRelu, WithScalar, \
      as(LeakyRelu, kFloats, kFloats), as(asc_leakyrelu, kFloats, 0), \
      as(LeakyRelu, 0, kFloats), as(asc_leakyrelu, 0, kFloats), \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(Not, Unary, \
      as(Not, kShorts, kIntegers | kFloats), as(asc_not, kShorts, 0), \
      as(Not, 0, kIntegers | kFloats), as(asc_not, 0, narrow_only(kIntegers | kFloats)), \
      kCountOnly, Pipe::kVector, {128, 0}) \
  ROW(And, Binary, \
      as(And, kShortsAndInts, kIntegers), as(asc_and, kShorts, 0), \
      as(And, 0, kIntegers | kBool), as(asc_and, 0, narrow_only(kNumbers) | kE4M3 | kE5M2), \
      kCountOnly, Pipe::kVector, {128, 0}) \
  ROW(Or, Binary, \
      as(Or, kShortsAndInts, kIntegers), as(asc_or, kShorts, 0), \
      as(Or, 0, kIntegers | kBool), as(asc_or, 0, narrow_only(kIntegers | kFloats)), \
      kCountOnly, Pipe::kVector, {128, 0}) \
  ROW(Xor, Binary, \
      none, none, \
      as(Xor, 0, kIntegers | kBool), as(asc_xor, 0, narrow_only(kIntegers)), \
      0, Pipe::kVector, {0, 0}) \
  ROW(Ands, WithScalar, \
      as(Ands, 0, kShorts | k64Bit), none, \
      none, none, \
      kCountOnly, Pipe::kVector, {0, 0}) \
  ROW(Ors, WithScalar, \
      as(Ors, 0, kShorts | k64Bit), none, \
      none, none, \
      kCountOnly, Pipe::kVector, {0, 0}) \
  ROW(AddRelu, Binary, \
      as(AddRelu, kFloats | kInt16, kFloats | kInt16 | k64Bit), \
      as(asc_add_relu, kFloats | kInt16, 0), \
      none, none, \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(SubRelu, Binary, \
      as(SubRelu, kFloats | kInt16, kFloats | kInt16 | k64Bit), \
      as(asc_sub_relu, kFloats | kInt16, 0), \
      none, none, \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(AbsSub, Binary, \
      as(AbsSub, 0, kFloats), none, \
      as(AbsSub, 0, kFloats | kInt64), as(asc_abs_sub, 0, kFloats), \
      kEveryType, Pipe::kVector, {0, 0}) \
  ROW(MulDstAdd, Binary, \
      as(FusedMulAdd, kFloats, kFloats | kBFloat16 | k64Bit), as(asc_mul_add, kFloats, 0), \
      as(MulDstAdd, 0, kFloats | kBFloat16), as(asc_madd, 0, kFloats), \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(MulAddRelu, Binary, \
      as(MulAddRelu, kFloats, kFloats | k64Bit), as(asc_mul_add_relu, kFloats, 0), \
      none, none, \
      kCountOnly, Pipe::kVector, {128, 64})

// And of these, which on dav-3510 also take a choice of algorithm.
#define PYACL_APPROXIMATE_ELEMENTWISE(ROW) \
  ROW(Div, Binary, \
      as(Div, kFloats, kFactors & ~kBFloat16), as(asc_div, kFloats, 0), \
      as(Div, 0, kFactors & ~kBFloat16), as(asc_div, 0, narrow_only(kFactors & ~kBFloat16)), \
      kCountOnly, Pipe::kVector, {32, 32}) \
  ROW(Exp, Unary, \
      as(Exp, kFloats, kFloats), as(asc_exp, kFloats, 0), \
      as(Exp, 0, kFloats), as(asc_exp, 0, kFloats), \
      kCountOnly, Pipe::kVector, {32, 32}) \
  ROW(Ln, Unary, \
      as(Ln, kFloats, kFloats), as(asc_log, kFloats, 0), \
      as(Ln, 0, kFloats), as(asc_ln, 0, kFloats), \
      kCountOnly, Pipe::kVector, {32, 32}) \
  ROW(Log, Unary, \
      none, none, \
      as(Log, 0, kFloats), none, \
      0, Pipe::kVector, {0, 0}) \
  ROW(Log2, Unary, \
      none, none, \
      as(Log2, 0, kFloats), none, \
      0, Pipe::kVector, {0, 0}) \
  ROW(Log10, Unary, \
      none, none, \
      as(Log10, 0, kFloats), none, \
      0, Pipe::kVector, {0, 0}) \
  ROW(Sqrt, Unary, \
      as(Sqrt, kFloats, kFloats), as(asc_sqrt, kFloats, 0), \
      as(Sqrt, 0, kFloats), as(asc_sqrt, 0, kFloats), \
      kCountOnly, Pipe::kVector, {32, 32}) \
  ROW(Rsqrt, Unary, \
      as(Rsqrt, kFloats, kFloats), as(asc_rsqrt, kFloats, 0), \
      none, none, \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(Reciprocal, Unary, \
      as(Reciprocal, kFloats, kFloats | k64Bit), as(asc_rcp, kFloats, 0), \
      none, none, \
      kCountOnly, Pipe::kVector, {128, 64})

// Each API lists these itself, since their operands differ in type or number.
#define PYACL_MIXED_ELEMENTWISE(ROW) \
  ROW(Duplicate, Fill, \
      as(Duplicate, kShortsAndInts | kFloats | kBFloat16, kFillable), \
      as(asc_duplicate, kShortsAndInts | kFloats | kBFloat16, 0), \
      as(Duplicate, 0, kFillable), \
      as(asc_duplicate_scalar, 0, narrow_only(kNumbers) | kE4M3 | kE5M2 | kE8M0), \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(DuplicateFirst, Fill, \
      as(Duplicate, 0, kFillable), none, \
      as(Duplicate, 0, kFillable), \
      as(asc_duplicate, 0, narrow_only(kNumbers) | kE4M3 | kE5M2), \
      kEveryType, Pipe::kVector, {0, 0}) \
  ROW(ShiftLefts, WithScalar, \
      as(ShiftLeft, kShortsAndInts, kIntegers), as(asc_shiftleft, kShortsAndInts, 0), \
      as(ShiftLefts, 0, kIntegers), as(asc_shiftleft_scalar, 0, narrow_only(kIntegers)), \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(ShiftRights, WithScalar, \
      as(ShiftRight, kShortsAndInts, kIntegers), as(asc_shiftright, kShortsAndInts, 0), \
      as(ShiftRights, 0, kIntegers), as(asc_shiftright_scalar, 0, narrow_only(kIntegers)), \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(ShiftRightRound, WithScalar, \
      none, as(asc_shiftright_round, kInt16 | kInt32, 0), \
      none, none, \
      0, Pipe::kVector, {128, 64}) \
  ROW(ShiftLeft, Binary, \
      as(ShiftLeft, 0, kIntegers), none, \
      as(ShiftLeft, 0, kIntegers), as(asc_shiftleft, 0, narrow_only(kIntegers)), \
      kEveryType, Pipe::kVector, {0, 0}) \
  ROW(ShiftRight, Binary, \
      as(ShiftRight, 0, kIntegers), none, \
      as(ShiftRight, 0, kIntegers), as(asc_shiftright, 0, narrow_only(kIntegers)), \
      kEveryType, Pipe::kVector, {0, 0}) \
  ROW(Axpy, WithScalar, \
      as(Axpy, kFloats, kFloats | kBFloat16 | k64Bit), as(asc_axpy, kFloats, 0), \
      as(Axpy, 0, kFloats | k64Bit), as(asc_axpy, 0, kFloats), \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(MulAddDst, Binary, \
      as(MulAddDst, kFloats, kFloats | k64Bit), as(asc_fma, kFloats, 0), \
      as(MulAddDst, 0, kNumbers & ~k8Bit), none, \
      kCountOnly, Pipe::kVector, {64, 32}) \
  ROW(AddReluCast, Binary, \
      as(AddReluCast, kFloats | kInt16, kFloats | kInt16 | kInt64), \
      as(asc_add_relu, kFloats | kInt16, 0), \
      none, none, \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(SubReluCast, Binary, \
      as(SubReluCast, kFloats | kInt16, kFloats | kInt16 | kInt64), \
      as(asc_sub_relu, kFloats | kInt16, 0), \
      none, none, \
      kCountOnly, Pipe::kVector, {128, 64}) \
  ROW(MulCast, Binary, \
      as(MulCast, kHalf, kHalf | kInt64), as(asc_mul_cast_half2int8, kHalf, 0), \
      none, none, \
      kCountOnly, Pipe::kVector, {128, 0}) \
  ROW(MulsCast, WithScalar, \
      as(MulsCast, 0, kFloat), none, \
      as(MulsCast, 0, kFloat), as(asc_muls, 0, kFloat), \
      kEveryType, Pipe::kVector, {0, 0}) \
  ROW(AddDeqRelu, Binary, \
      as(AddDeqRelu, kInt32, kInt32), none, \
      none, none, \
      kCountOnly, Pipe::kVector, {0, 0}) \
  ROW(ExpSub, Binary, \
      as(ExpSub, 0, kFloats), none, \
      as(ExpSub, 0, kFloats), as(asc_exp_sub, 0, kFloats), \
      kEveryType, Pipe::kVector, {0, 0}) \
  ROW(ComplexAbs, Unary, \
      as(Abs, 0, kComplex), none, \
      as(Abs, 0, kComplex), none, \
      kEveryType, Pipe::kVector, {0, 0}) \
  ROW(Mull, Binary, \
      as(Mull, 0, kInt32 | kUint32), none, \
      as(Mull, 0, kInt32 | kUint32), as(asc_mull, 0, kInt32 | kUint32), \
      kEveryType, Pipe::kVector, {0, 0})

// Those that have an element function in the library.
#define PYACL_MAPPED_ELEMENTWISE(ROW) \
  PYACL_PLAIN_ELEMENTWISE(ROW) PYACL_APPROXIMATE_ELEMENTWISE(ROW) PYACL_MIXED_ELEMENTWISE(ROW)

#define PYACL_ELEMENTWISE(ROW) \
  PYACL_MAPPED_ELEMENTWISE(ROW) \
  ROW(AddC, Other, \
      none, none, \
      as(AddC, 0, kInt32 | kUint32), as(asc_addc, 0, kUint32), \
      0, Pipe::kVector, {0, 0}) \
  ROW(SubC, Other, \
      none, none, \
      as(SubC, 0, kInt32 | kUint32), as(asc_subc, 0, kUint32), \
      0, Pipe::kVector, {0, 0}) \
  ROW(BilinearInterpolation, Other, \
      as(BilinearInterpolation, kHalf, kHalf), none, \
      none, none, \
      0, Pipe::kVector, {0, 0})
// clang-format on
