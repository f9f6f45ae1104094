// Element-wise instructions, on UB and on registers.
#pragma once

#include "pyacl/simd/instructions.h"

namespace pyacl::simd {

// The bits of Operation::options.
enum OperationOption : uint32_t {
  kKeepsSubnormals = 1,
  kFastInverse = 2,  // Has a limited range.
  kScalarFirst = 4,  // The scalar is the left operand, and `a` the right one.
  kScalarInUb = 8,
  kMerges = 16,  // Disabled lanes of a register stay.
  kTwoRegisters = 32,
  kOddLanes = 64,  // Of the register with the narrower elements. Otherwise the even ones.
};

// `a`, `b` and `scalar` are null where the operation has no such operand.
struct Operation {
  const char* api;
  Op op;
  Type type;  // Of the sources.
  void* dst;
  const void* a;
  const void* b;
  const void* scalar;  // Stands for every element of `b`.
  uint32_t options = 0;
  Type result = type;
};

// The types that the destination may have for sources of this type.
constexpr int result_types(Op op, Type source) {
  if (op == Op::kAxpy || op == Op::kMulAddDst) return source == kHalf ? kFloats : source;
  if (op == Op::kAddReluCast || op == Op::kSubReluCast || op == Op::kMulCast) {
    if (source == kInt64) return kFloat | kInt32;
    return source == kFloat ? kHalf : op == Op::kMulCast ? k8Bit : kInt8;
  }
  if (op == Op::kComplexAbs) return source == kComplex32 ? kHalf : kFloat;
  if (op == Op::kMulsCast || op == Op::kAddDeqRelu) return kHalf;
  return op == Op::kExpSub ? kFloat : source;
}

// On UB

void compute(const Operation& operation, int64_t count);
void compute(const Operation& operation, const Repeats& repeats);
// The low halves of the products go to `operation.dst`.
void multiply_wide(const Operation& operation, void* high, int64_t count);
// Faults on a distance that the chip does not allow. The result fits any integer type.
int shift_distance(const char* api, int64_t distance, int bits);

struct Interpolation {
  half* dst;
  const half* table;
  const uint32_t* offsets;
  const half* weights;
  LaneMask mask;
  uint8_t terms;
  bool has_weight_per_block;
  uint16_t dst_block_stride;
  uint16_t row_stride;  // In elements.
  uint8_t rows;
  uint8_t* scratch;
  uint32_t scratch_bytes;
};
void interpolate(const Interpolation& interpolation);

// On registers

void compute(const Operation& operation, const MaskBits& mask);
void multiply_wide(const Operation& operation, void* high, const MaskBits& mask);
// `carry_in` may be null.
MaskBits add_with_carry(const Operation& operation, const MaskBits* carry_in, const MaskBits& mask);
// And, Or, Xor or Not of the enabled bits.
MaskBits combine_masks(Op op, const MaskBits& a, const MaskBits& b, const MaskBits& mask);

}  // namespace pyacl::simd

// In a template of an API, for sources of type S and a destination of type D.
#define PYACL_REQUIRE_TYPES(function, api, op, D, S)                                        \
  PYACL_REQUIRE_TYPE(function, api, op, S);                                                 \
  static_assert(pyacl::simd::result_types(pyacl::simd::Op::op, pyacl::simd::type_of<S>()) & \
                    pyacl::simd::type_of<D>(),                                              \
                #function " has no destination of this element type for these sources")
