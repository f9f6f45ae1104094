// What arithmetic and comparisons share: two operands, of which the second may be a scalar.
#pragma once

#include "ops/framework/elementwise.h"
#include "ops/framework/rules.h"

namespace emu {

struct BinaryCall {
  const Argument& self;
  const Argument* other;  // Null if it is a scalar.
  Scalar scalar;
  const Argument& out;
};

// Works on runs of `operands`, and gives runs of `result`.
struct BinaryLoop {
  Arithmetic arithmetic;
  aclDataType operands;
  aclDataType result;
  bool swaps = false;  // It takes `other` first.
};

// Checks the shapes. The caller has checked the dtypes.
std::unique_ptr<ElementwisePlan<2>> plan_binary(const Chip& chip, const BinaryCall& call,
                                                const BinaryLoop& loop);

// The loop for 16-bit floats, from that for float32. Rounding twice changes no result of one step.
template <aclDataType kNarrow, Arithmetic (*kFloatLoop)(), bool kGivesFloats>
void by_way_of_float(const void* const* inputs, void* const* outputs, const Numbers& numbers,
                     int64_t count) {
  static const Conversion widen = conversion(kNarrow, ACL_FLOAT),
                          narrow = conversion(ACL_FLOAT, kNarrow);
  static const Arithmetic loop = kFloatLoop();
  alignas(64) float runs[3][kMostLanes];
  for (const int i : {0, 1}) widen(inputs[i], 1, runs[i], 1, count);
  void* const wide[] = {runs[0], runs[1], kGivesFloats ? runs[2] : outputs[0]};
  loop(wide, wide + 2, numbers, count);
  if (kGivesFloats) narrow(runs[2], 1, outputs[0], 1, count);
}

template <class T, Arithmetic (*kFloatLoop)(), bool kGivesFloats>
constexpr Arithmetic kNarrowLoop =
                         by_way_of_float < std::is_same_v<T, Half> ? ACL_FLOAT16 : ACL_BF16,
                     kFloatLoop, kGivesFloats > ;

}  // namespace emu
