// The table of vector instructions. The C++, C and register APIs declare their functions from it,
// and the library and its observers read it. Each row needs an element function of the same name in
// emulator/simd/element_functions.h.
#pragma once

#include "pyacl/kernel_runtime.h"
#include "pyacl/simd/types.h"

// A row's first line has its name in the C++ API, its Operands, and its names in the C API on UB
// and on registers. Its second line has the remaining members of Instruction.
// clang-format off
#define PYACL_INSTRUCTIONS(ROW)                                                     \
  ROW(Add, Binary, as(asc_add), as(asc_add),                                        \
      kCommon, kAny, k8Bit, Pipe::kVector, {128, 64})                               \
  ROW(Sub, Binary, as(asc_sub), as(asc_sub),                                        \
      kCommon, kAny, k8Bit, Pipe::kVector, {128, 64})                               \
  ROW(Mul, Binary, as(asc_mul), as(asc_mul),                                        \
      kCommon, kAny, k8Bit, Pipe::kVector, {128, 64})                               \
  ROW(Div, Binary, as(asc_div), as(asc_div),                                        \
      kFloats, kFloats, k8Bit, Pipe::kVector, {32, 32})                             \
  ROW(Max, Binary, as(asc_max), as(asc_max),                                        \
      kCommon, kAny, k8Bit, Pipe::kVector, {128, 64})                               \
  ROW(Min, Binary, as(asc_min), as(asc_min),                                        \
      kCommon, kAny, k8Bit, Pipe::kVector, {128, 64})                               \
  ROW(Adds, WithScalar, as(asc_add_scalar), as(asc_add_scalar),                     \
      kCommon, kAny, k8Bit, Pipe::kVector, {128, 64})                               \
  ROW(Muls, WithScalar, as(asc_mul_scalar), as(asc_mul_scalar),                     \
      kCommon, kAny, k8Bit, Pipe::kVector, {128, 64})                               \
  ROW(Maxs, WithScalar, as(asc_max_scalar), as(asc_max_scalar),                     \
      kCommon, kAny, k8Bit, Pipe::kVector, {128, 64})                               \
  ROW(Mins, WithScalar, as(asc_min_scalar), as(asc_min_scalar),                     \
      kCommon, kAny, k8Bit, Pipe::kVector, {128, 64})                               \
  ROW(Abs, Unary, as(asc_abs), as(asc_abs),                                         \
      kFloats, kFloats | kSigned, k8Bit, Pipe::kVector, {128, 64})                  \
  ROW(Relu, Unary, as(asc_relu), as(asc_relu),                                      \
      kFloats | kInt32, kFloats | kInt32, k8Bit, Pipe::kVector, {128, 64})          \
  ROW(Exp, Unary, as(asc_exp), as(asc_exp),                                         \
      kFloats, kFloats, k8Bit, Pipe::kVector, {32, 32})                             \
  ROW(Ln, Unary, none, as(asc_ln),                                                  \
      kFloats, kFloats, k8Bit, Pipe::kVector, {32, 32})                             \
  ROW(Sqrt, Unary, as(asc_sqrt), as(asc_sqrt),                                      \
      kFloats, kFloats, k8Bit, Pipe::kVector, {32, 32})                             \
  ROW(Rsqrt, Unary, none, none,                                                     \
      kFloats, kFloats, k8Bit, Pipe::kVector, {128, 64})                            \
  ROW(Reciprocal, Unary, none, none,                                                \
      kFloats, kFloats, k8Bit, Pipe::kVector, {128, 64})                            \
  ROW(Not, Unary, as(asc_not), as(asc_not),                                         \
      kInt16 | kUint16, kAny & ~kBFloat16, k8Bit | k64Bit, Pipe::kVector, {128, 0}) \
  ROW(Duplicate, Fill, as(asc_duplicate), as(asc_duplicate_scalar),                 \
      kAny & ~k8Bit & ~k64Bit, kAny, k8Bit, Pipe::kVector, {128, 64})               \
  ROW(Cast, Conversion, none, none,                                                 \
      kCastSources, kCastSources, kAny, Pipe::kVector, {0, 0})                      \
  ROW(ReduceMax, Reduction, none, none,                                             \
      kFloats, kFloats, kAny, Pipe::kVector, {0, 0})                                \
  ROW(ReduceMin, Reduction, none, none,                                             \
      kFloats, kFloats, kAny, Pipe::kVector, {0, 0})                                \
  ROW(ReduceSum, Reduction, none, none,                                             \
      kFloats, kFloats, kAny, Pipe::kVector, {0, 0})
// clang-format on

// For a column of names: gives DECLARE(name, op) for `as(name)`, and nothing for `none`.
#define PYACL_IF_NAMED(column, DECLARE, op) PYACL_CHOOSE(column, DECLARE, op)
#define PYACL_CHOOSE(IF, name, DECLARE, op) IF(DECLARE, name, op)
#define PYACL_NAME_as(name) PYACL_DECLARE, name
#define PYACL_NAME_none PYACL_LEAVE_OUT, none
#define PYACL_DECLARE(DECLARE, name, op) DECLARE(name, op)
#define PYACL_LEAVE_OUT(DECLARE, name, op)

namespace pyacl::simd {

// What an instruction takes besides its destination.
enum class Operands : uint8_t {
  kUnary,       // One source.
  kBinary,      // Two sources.
  kWithScalar,  // A source and a scalar.
  kFill,        // A scalar.
  kConversion,  // A source of another type. cast_modes() has the pairs.
  kReduction,   // A source and a work buffer, for one result.
};

// Elements per cycle on dav-2201, from the appendix on the theoretical performance of vector
// instructions in the Ascend C API reference. 0 where that has no one figure.
struct Throughput {
  uint16_t of_16_bits;
  uint16_t of_32_bits;
};

struct Instruction {
  constexpr bool takes(int arch, Type type) const {
    return type & (arch == 3510 ? types_on_3510 : types_on_2201);
  }
  constexpr int sources() const {
    return operands == Operands::kBinary ? 2 : operands == Operands::kFill ? 0 : 1;
  }

  const char* name;
  Operands operands;
  int types_on_2201;
  int types_on_3510;
  int count_only_types;  // These have no form with a mask and repeats.
  Pipe pipe;
  Throughput throughput;
};

constexpr int kFloats = kHalf | kFloat;
constexpr int kSigned = kInt8 | kInt16 | kInt32 | kInt64;
constexpr int kCommon = kFloats | kInt16 | kInt32;
constexpr int k8Bit = kInt8 | kUint8;
constexpr int k64Bit = kInt64 | kUint64;
constexpr int kCastSources = kFloats | kBFloat16 | kSigned | kUint8;
constexpr int kAny = kFloats | kBFloat16 | kSigned | kUint8 | kUint16 | kUint32 | kUint64;

#define PYACL_ROW(name, ...) k##name,
enum class Op : uint16_t { PYACL_INSTRUCTIONS(PYACL_ROW) };
#undef PYACL_ROW

#define PYACL_ROW(name, operands, on_ub, on_registers, ...) \
  {#name, Operands::k##operands, __VA_ARGS__},
inline constexpr Instruction kInstructions[] = {PYACL_INSTRUCTIONS(PYACL_ROW)};
#undef PYACL_ROW

constexpr const Instruction& instruction(Op op) { return kInstructions[static_cast<int>(op)]; }

}  // namespace pyacl::simd
