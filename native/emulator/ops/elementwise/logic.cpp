// Logic on whole elements, logic on their bits, and shifts.
#include "aclnnop/aclnn_bitwise_and_scalar.h"
#include "aclnnop/aclnn_bitwise_and_tensor.h"
#include "aclnnop/aclnn_bitwise_not.h"
#include "aclnnop/aclnn_bitwise_or_scalar.h"
#include "aclnnop/aclnn_bitwise_or_tensor.h"
#include "aclnnop/aclnn_bitwise_xor_scalar.h"
#include "aclnnop/aclnn_bitwise_xor_tensor.h"
#include "aclnnop/aclnn_left_shift.h"
#include "aclnnop/aclnn_logical_and.h"
#include "aclnnop/aclnn_logical_not.h"
#include "aclnnop/aclnn_logical_or.h"
#include "aclnnop/aclnn_logical_xor.h"
#include "aclnnop/aclnn_right_shift.h"
#include "ops/elementwise/maps.h"
#include "ops/framework/stages.h"

using namespace emu;

namespace {

template <class T>
bool is_true(T value) {
  return value != T{};
}

template <class Function>
Map logical(Function function) {
  return map_of<2, Typing::kLogical, kReals | kComplexes>(function);
}

const Map kAndMap = logical([](auto a, auto b) { return is_true(a) && is_true(b); });
const Map kOrMap = logical([](auto a, auto b) { return is_true(a) || is_true(b); });
const Map kXorMap = logical([](auto a, auto b) { return is_true(a) != is_true(b); });
const Map kNotMap = map_of<1, Typing::kLogical, kReals>([](auto a) { return !is_true(a); });

constexpr DtypeSet kBitFields = kIntegers | kBools;

const Map kBitAndMap =
    map_of<2, Typing::kPromoted, kBitFields | set_of(ACL_UINT16)>(std::bit_and<>());
const Map kBitOrMap = map_of<2, Typing::kPromoted, kBitFields | kWideUnsigned>(std::bit_or<>());
const Map kBitOrNumberMap =
    map_of<2, Typing::kPromoted, kBitFields | set_of(ACL_UINT16), kWideUnsigned>(std::bit_or<>());
const Map kBitXorMap = map_of<2, Typing::kPromoted, kBitFields, kWideUnsigned>(std::bit_xor<>());
const Map kBitNotMap = map_of<1, Typing::kSame, kBitFields, kWideUnsigned>(std::bit_not<>());

Plan plan_bitwise_not(const Chip& chip, const Argument& self, const Argument& out) {
  check_same_dtype(out, self);
  return (self.layout().dtype == ACL_BOOL ? kNotMap : kBitNotMap)(chip, self, out);
}

// A negative count, or one beyond the width, shifts every bit out.
template <class Function>
Map shift(Function function) {
  return map_of<2, Typing::kPromoted, kIntegers | kWideUnsigned>(function);
}

const Map kLeftShiftMap = overflowing(
    shift([](uint64_t bits, uint64_t count) { return count < 64 ? bits << count : 0; }));
const Map kRightShiftMap =
    shift([](int64_t bits, uint64_t count) { return bits >> std::min<uint64_t>(count, 63); });
const Map kUnsignedRightShiftMap =
    shift([](uint64_t bits, uint64_t count) { return count < 64 ? bits >> count : 0; });

Plan plan_right_shift(const Chip& chip, const Argument& input, const Argument& count,
                      const Argument& out) {
  const Map& map = input.layout().dtype == ACL_UINT64 ? kUnsignedRightShiftMap : kRightShiftMap;
  return map(chip, input, count, out);
}

}  // namespace

EMU_OPERATOR(aclnnLogicalAnd, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             kAndMap, Input{"self", self}, Input{"other", other}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceLogicalAnd, (aclTensor * selfRef, const aclTensor* other), kAndMap,
             Input{"selfRef", selfRef}, Input{"other", other}, Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnLogicalOr, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             kOrMap, Input{"self", self}, Input{"other", other}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceLogicalOr, (aclTensor * selfRef, const aclTensor* other), kOrMap,
             Input{"selfRef", selfRef}, Input{"other", other}, Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnLogicalXor, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             kXorMap, Input{"self", self}, Input{"other", other}, Output{"out", out})
EMU_OPERATOR(aclnnLogicalNot, (const aclTensor* self, aclTensor* out), kNotMap, Input{"self", self},
             Output{"out", out})
EMU_OPERATOR(aclnnInplaceLogicalNot, (aclTensor * selfRef), kNotMap, Input{"selfRef", selfRef},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnBitwiseAndTensor, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             kBitAndMap, Input{"self", self}, Input{"other", other}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceBitwiseAndTensor, (const aclTensor* selfRef, const aclTensor* other),
             kBitAndMap, Input{"selfRef", selfRef}, Input{"other", other},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnBitwiseAndScalar, (const aclTensor* self, const aclScalar* other, aclTensor* out),
             kBitAndMap, Input{"self", self}, ScalarInput{"other", other}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceBitwiseAndScalar, (const aclTensor* selfRef, const aclScalar* other),
             kBitAndMap, Input{"selfRef", selfRef}, ScalarInput{"other", other},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnBitwiseOrTensor, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             kBitOrMap, Input{"self", self}, Input{"other", other}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceBitwiseOrTensor, (aclTensor * selfRef, const aclTensor* other), kBitOrMap,
             Input{"selfRef", selfRef}, Input{"other", other}, Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnBitwiseOrScalar, (const aclTensor* self, const aclScalar* other, aclTensor* out),
             kBitOrNumberMap, Input{"self", self}, ScalarInput{"other", other}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceBitwiseOrScalar, (aclTensor * selfRef, const aclScalar* other),
             kBitOrNumberMap, Input{"selfRef", selfRef}, ScalarInput{"other", other},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnBitwiseXorTensor, (const aclTensor* self, const aclTensor* other, aclTensor* out),
             kBitXorMap, Input{"self", self}, Input{"other", other}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceBitwiseXorTensor, (aclTensor * selfRef, const aclTensor* other),
             kBitXorMap, Input{"selfRef", selfRef}, Input{"other", other},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnBitwiseXorScalar, (const aclTensor* self, const aclScalar* other, aclTensor* out),
             kBitXorMap, Input{"self", self}, ScalarInput{"other", other}, Output{"out", out})
EMU_OPERATOR(aclnnInplaceBitwiseXorScalar, (aclTensor * selfRef, const aclScalar* other),
             kBitXorMap, Input{"selfRef", selfRef}, ScalarInput{"other", other},
             Output{"selfRef", selfRef})
EMU_OPERATOR(aclnnBitwiseNot, (const aclTensor* self, aclTensor* out), plan_bitwise_not,
             Input{"self", self}, Output{"out", out})
EMU_OPERATOR(aclnnLeftShift, (const aclTensor* self, const aclTensor* shiftBits, aclTensor* out),
             kLeftShiftMap, Input{"self", self}, Input{"shiftBits", shiftBits}, Output{"out", out})
EMU_OPERATOR(aclnnLeftShifts, (const aclTensor* self, const aclScalar* shiftBits, aclTensor* out),
             kLeftShiftMap, Input{"self", self}, ScalarInput{"shiftBits", shiftBits},
             Output{"out", out})
EMU_OPERATOR(aclnnRightShift, (const aclTensor* input, const aclTensor* shiftBits, aclTensor* out),
             plan_right_shift, Input{"input", input}, Input{"shiftBits", shiftBits},
             Output{"out", out})
