// The operators on lists of tensors, which optimisers use: one step for each member.
#include "aclnnop/aclnn_foreach_abs.h"
#include "aclnnop/aclnn_foreach_add_list_v2.h"
#include "aclnnop/aclnn_foreach_add_scalar_list.h"
#include "aclnnop/aclnn_foreach_add_scalar_v2.h"
#include "aclnnop/aclnn_foreach_addcdiv_scalar_v2.h"
#include "aclnnop/aclnn_foreach_addcmul_scalar_v2.h"
#include "aclnnop/aclnn_foreach_copy.h"
#include "aclnnop/aclnn_foreach_div_list.h"
#include "aclnnop/aclnn_foreach_div_scalar_list.h"
#include "aclnnop/aclnn_foreach_div_scalar_v2.h"
#include "aclnnop/aclnn_foreach_lerp_list.h"
#include "aclnnop/aclnn_foreach_lerp_scalar.h"
#include "aclnnop/aclnn_foreach_maximum_list.h"
#include "aclnnop/aclnn_foreach_maximum_scalar_v2.h"
#include "aclnnop/aclnn_foreach_minimum_list.h"
#include "aclnnop/aclnn_foreach_minimum_scalar_v2.h"
#include "aclnnop/aclnn_foreach_mul_list.h"
#include "aclnnop/aclnn_foreach_mul_scalar_list.h"
#include "aclnnop/aclnn_foreach_mul_scalar_v2.h"
#include "aclnnop/aclnn_foreach_neg.h"
#include "aclnnop/aclnn_foreach_norm.h"
#include "aclnnop/aclnn_foreach_pow_scalar_v2.h"
#include "aclnnop/aclnn_foreach_reciprocal.h"
#include "aclnnop/aclnn_foreach_sign.h"
#include "aclnnop/aclnn_foreach_sqrt.h"
#include "aclnnop/aclnn_foreach_sub_list_v2.h"
#include "aclnnop/aclnn_foreach_sub_scalar_list.h"
#include "aclnnop/aclnn_foreach_sub_scalar_v2.h"
#include "aclnnop/aclnn_foreach_zero_inplace.h"
#include "ops/elementwise/maps.h"
#include "ops/families/copies.h"
#include "ops/framework/sequence.h"
#include "ops/framework/stages.h"
#include "ops/reductions/norms.h"

using namespace emu;

namespace {

// A parameter of the call: a list of tensors or of numbers, or one number for all members.
struct ListParameter {
  ListParameter(const std::vector<Argument>& list) : members(list.begin(), list.end()) {}
  ListParameter(const ScalarInput& number) : members{number}, is_shared(true) {}
  ListParameter(const aclScalarList* handle) {
    const auto list = registry<aclScalarList>().get(handle, "scalars");
    for (const aclScalar* number : list->items) members.push_back(ScalarInput{"scalars", number});
  }

  MapParts members;
  bool is_shared = false;
};

struct Foreach {
  template <class... Parameters>
  Plan operator()(const Chip& chip, const Parameters&... parameters) const {
    return plan(chip, {ListParameter(parameters)...});
  }

  Plan plan(const Chip& chip, const std::vector<ListParameter>& parameters) const {
    if (!chip.is_a2_or_later()) refuse(chip.name, " does not have this operator");
    const MapParts& first = parameters[0].members;
    for (const ListParameter& each : parameters) {
      if (each.is_shared || each.members.size() == first.size()) continue;
      refuse("the lists have ", first.size(), " and ", each.members.size(),
             " members, but must be equally long");
    }
    auto sequence = std::make_unique<SequencePlan>();
    sequence->takes_only_lists = true;
    for (size_t i = 0; i < first.size(); ++i) {
      check_dtype_in(takes, chip, *first[i].tensor);
      check_same_dtype(*first[i].tensor, *first[0].tensor);
      MapParts parts;
      std::vector<size_t> slots;
      for (const ListParameter& each : parameters) {
        const MapPart& part = parts.emplace_back(each.members[each.is_shared ? 0 : i]);
        if (part.tensor) slots.push_back(part.tensor->slot);
      }
      sequence->add(plan_member(chip, parts), std::move(slots));
    }
    return sequence;
  }

  // `parts` has a member of each parameter.
  Plan (*plan_member)(const Chip& chip, const MapParts& parts);
  DtypeSet takes;
};

// Nothing is promoted or broadcast here.
void check_alike(const MapParts& parts) {
  const Argument& first = *parts[0].tensor;
  for (const MapPart& part : parts) {
    if (part.tensor) {
      check_same_dtype(*part.tensor, first);
      check_shape(*part.tensor, first.layout().shape);
    } else if (!can_cast(part.dtype(), first.layout().dtype)) {
      refuse(part.name, " has dtype ", dtype_name(part.dtype()), ", which cannot be cast to ",
             dtype_name(first.layout().dtype));
    }
  }
}

template <const Map& kMap>
Plan mapped(const Chip& chip, const MapParts& parts) {
  check_alike(parts);
  return kMap.plan(chip, parts);
}

Plan copied(const Chip& chip, const MapParts& parts) {
  const Argument &from = *parts[0].tensor, &to = *parts[1].tensor;
  check_rank(from);
  check_shape(to, from.layout().shape);
  auto plan = std::make_unique<CopyPlan>();
  if (to.layout().is_empty()) return plan;

  require_conversion(chip, from.layout().dtype, to.layout().dtype);
  plan_views(chip, *plan, {&from}, to);
  plan->problem = CopyProblem(from.layout(), to.layout());
  return plan;
}

Plan zeroed(const Chip& chip, const MapParts& parts) {
  return plan_fill(chip, *parts[0].tensor, scalar_of(ACL_INT64, int64_t{0}));
}

Plan normed(const Chip& chip, const MapParts& parts) {
  const Argument& self = *parts[0].tensor;
  return plan_norm(chip, self, parts[1].scalar, ReducedAxes(self, Dims{}, false), *parts[2].tensor);
}

constexpr DtypeSet kWords = kShortFloats | set_of(ACL_INT32);
constexpr DtypeSet kWordsOrLess = kWords | kBytes | set_of(ACL_INT16);

// These keep their number in float32, also beside 16-bit floats.
template <size_t kArity, DtypeSet kTakes = kWordsOrLess, class Function>
Map listed(Function function) {
  return map_of<kArity, Typing::kSame, kTakes>(function);
}

const Map kListSumMap = listed<2>([](auto a, auto b, const Numbers& alpha) {
  return wrapping(a) + wrapping(like(a, alpha[0])) * wrapping(b);
});
const Map kListDifferenceMap = listed<2>([](auto a, auto b, const Numbers& alpha) {
  return wrapping(a) - wrapping(like(a, alpha[0])) * wrapping(b);
});
const Map kListProductMap = listed<2>([](auto a, auto b) { return a * b; });
const Map kListQuotientMap = listed<2, kShortFloats>([](float a, float b) { return a / b; });
const Map kPlusNumberMap =
    listed<1>([](auto x, const Numbers& y) { return wrapping(x) + wrapping(like(x, y[0])); });
const Map kMinusNumberMap =
    listed<1>([](auto x, const Numbers& y) { return wrapping(x) - wrapping(like(x, y[0])); });
const Map kTimesNumberMap =
    listed<1>([](auto x, const Numbers& y) { return wrapping(x) * wrapping(like(x, y[0])); });
const Map kOverNumberMap =
    listed<1, kShortFloats>([](float x, const Numbers& y) { return x / like(x, y[0]); });
const Map kListNegMap = listed<1>([](auto x) { return -x; });
const Map kListAbsMap = listed<1, kShortFloats>([](float x) { return std::abs(x); });
constexpr DtypeSet kListSigned = kShortFloats | kLongIntegers | set_of(ACL_INT8);
const Map kListSignMap = listed<1, kListSigned>([](auto x) { return (x > 0) - (x < 0); });

}  // namespace

EMU_OPERATOR(aclnnForeachAddListV2,
             (const aclTensorList* x1, const aclTensorList* x2, const aclScalar* alpha,
              aclTensorList* out),
             Foreach{mapped<kListSumMap>, kWordsOrLess}, InputList{"x1", x1}, InputList{"x2", x2},
             ScalarInput{"alpha", alpha}, OutputList{"out", out})
EMU_OPERATOR(aclnnForeachSubListV2,
             (const aclTensorList* x1, const aclTensorList* x2, const aclScalar* alpha,
              aclTensorList* out),
             Foreach{mapped<kListDifferenceMap>, kWordsOrLess}, InputList{"x1", x1},
             InputList{"x2", x2}, ScalarInput{"alpha", alpha}, OutputList{"out", out})
EMU_OPERATOR(aclnnForeachMulList,
             (const aclTensorList* x1, const aclTensorList* x2, aclTensorList* out),
             Foreach{mapped<kListProductMap>, kWordsOrLess}, InputList{"x1", x1},
             InputList{"x2", x2}, OutputList{"out", out})
EMU_OPERATOR(aclnnForeachDivList,
             (const aclTensorList* x1, const aclTensorList* x2, aclTensorList* out),
             Foreach{mapped<kListQuotientMap>, kShortFloats}, InputList{"x1", x1},
             InputList{"x2", x2}, OutputList{"out", out})
EMU_OPERATOR(aclnnForeachAddScalarV2,
             (const aclTensorList* x, const aclScalar* scalar, aclTensorList* out),
             Foreach{mapped<kPlusNumberMap>, kWordsOrLess}, InputList{"x", x},
             ScalarInput{"scalar", scalar}, OutputList{"out", out})
EMU_OPERATOR(aclnnForeachSubScalarV2,
             (const aclTensorList* x, const aclScalar* scalar, aclTensorList* out),
             Foreach{mapped<kMinusNumberMap>, kWords}, InputList{"x", x},
             ScalarInput{"scalar", scalar}, OutputList{"out", out})
EMU_OPERATOR(aclnnForeachMulScalarV2,
             (const aclTensorList* x, const aclScalar* scalar, aclTensorList* out),
             Foreach{mapped<kTimesNumberMap>, kWords}, InputList{"x", x},
             ScalarInput{"scalar", scalar}, OutputList{"out", out})
EMU_OPERATOR(aclnnForeachDivScalarV2,
             (const aclTensorList* x, const aclScalar* scalar, aclTensorList* out),
             Foreach{mapped<kOverNumberMap>, kShortFloats}, InputList{"x", x},
             ScalarInput{"scalar", scalar}, OutputList{"out", out})
EMU_OPERATOR(aclnnForeachAddScalarList,
             (const aclTensorList* x, const aclScalarList* scalars, const aclTensorList* out),
             Foreach{mapped<kPlusNumberMap>, kWords}, InputList{"x", x}, scalars,
             OutputList{"out", out})
EMU_OPERATOR(aclnnForeachSubScalarList,
             (const aclTensorList* x, const aclScalarList* scalars, const aclTensorList* out),
             Foreach{mapped<kMinusNumberMap>, kWords}, InputList{"x", x}, scalars,
             OutputList{"out", out})
EMU_OPERATOR(aclnnForeachMulScalarList,
             (const aclTensorList* x, const aclScalarList* scalars, const aclTensorList* out),
             Foreach{mapped<kTimesNumberMap>, kWords}, InputList{"x", x}, scalars,
             OutputList{"out", out})
EMU_OPERATOR(aclnnForeachDivScalarList,
             (const aclTensorList* x, const aclScalarList* scalars, const aclTensorList* out),
             Foreach{mapped<kOverNumberMap>, kShortFloats}, InputList{"x", x}, scalars,
             OutputList{"out", out})
EMU_OPERATOR(aclnnForeachAddcmulScalarV2,
             (const aclTensorList* x1, const aclTensorList* x2, const aclTensorList* x3,
              const aclScalar* scalar, aclTensorList* out),
             Foreach{mapped<kAddcmulMap>, kWords}, InputList{"x1", x1}, InputList{"x2", x2},
             InputList{"x3", x3}, ScalarInput{"scalar", scalar}, OutputList{"out", out})
EMU_OPERATOR(aclnnForeachAddcdivScalarV2,
             (const aclTensorList* x1, const aclTensorList* x2, const aclTensorList* x3,
              const aclScalar* scalar, aclTensorList* out),
             Foreach{mapped<kAddcdivMap>, kShortFloats}, InputList{"x1", x1}, InputList{"x2", x2},
             InputList{"x3", x3}, ScalarInput{"scalar", scalar}, OutputList{"out", out})
EMU_OPERATOR(aclnnForeachLerpScalar,
             (const aclTensorList* x1, const aclTensorList* x2, const aclScalar* weight,
              aclTensorList* out),
             Foreach{mapped<kLerpByNumberMap>, kShortFloats}, InputList{"x1", x1},
             InputList{"x2", x2}, ScalarInput{"weight", weight}, OutputList{"out", out})
EMU_OPERATOR(aclnnForeachLerpList,
             (const aclTensorList* x1, const aclTensorList* x2, const aclTensorList* weight,
              aclTensorList* out),
             Foreach{mapped<kLerpMap>, kShortFloats}, InputList{"x1", x1}, InputList{"x2", x2},
             InputList{"weight", weight}, OutputList{"out", out})
EMU_OPERATOR(aclnnForeachMaximumList,
             (const aclTensorList* x1, const aclTensorList* x2, const aclTensorList* out),
             Foreach{mapped<kMaximumMap>, kWords}, InputList{"x1", x1}, InputList{"x2", x2},
             OutputList{"out", out})
EMU_OPERATOR(aclnnForeachMinimumList,
             (const aclTensorList* x1, const aclTensorList* x2, const aclTensorList* out),
             Foreach{mapped<kMinimumMap>, kWords}, InputList{"x1", x1}, InputList{"x2", x2},
             OutputList{"out", out})
EMU_OPERATOR(aclnnForeachMaximumScalarV2,
             (const aclTensorList* x, const aclScalar* scalar, aclTensorList* out),
             Foreach{mapped<kMaximumMap>, kWords}, InputList{"x", x}, ScalarInput{"scalar", scalar},
             OutputList{"out", out})
EMU_OPERATOR(aclnnForeachMinimumScalarV2,
             (const aclTensorList* x, const aclScalar* scalar, aclTensorList* out),
             Foreach{mapped<kMinimumMap>, kWords}, InputList{"x", x}, ScalarInput{"scalar", scalar},
             OutputList{"out", out})
EMU_OPERATOR(aclnnForeachPowScalarV2,
             (const aclTensorList* x, const aclScalar* scalar, aclTensorList* out),
             Foreach{mapped<kPowerMap>, kShortFloats}, InputList{"x", x},
             ScalarInput{"scalar", scalar}, OutputList{"out", out})
EMU_OPERATOR(aclnnForeachNeg, (const aclTensorList* x, const aclTensorList* out),
             Foreach{mapped<kListNegMap>, kWordsOrLess}, InputList{"x", x}, OutputList{"out", out})
EMU_OPERATOR(aclnnForeachAbs, (const aclTensorList* x, const aclTensorList* out),
             Foreach{mapped<kListAbsMap>, kShortFloats}, InputList{"x", x}, OutputList{"out", out})
EMU_OPERATOR(aclnnForeachSign, (const aclTensorList* x, const aclTensorList* out),
             Foreach{mapped<kListSignMap>, kListSigned}, InputList{"x", x}, OutputList{"out", out})
EMU_OPERATOR(aclnnForeachSqrt, (const aclTensorList* x, aclTensorList* out),
             Foreach{mapped<kSqrtMap>, kShortFloats}, InputList{"x", x}, OutputList{"out", out})
EMU_OPERATOR(aclnnForeachReciprocal, (const aclTensorList* x, const aclTensorList* out),
             Foreach{mapped<kReciprocalMap>, kShortFloats}, InputList{"x", x},
             OutputList{"out", out})
EMU_OPERATOR(aclnnForeachNorm,
             (const aclTensorList* x, const aclScalar* scalar, const aclTensorList* out),
             Foreach{normed, kShortFloats}, InputList{"x", x}, ScalarInput{"scalar", scalar},
             OutputList{"out", out})
EMU_OPERATOR(aclnnForeachCopy, (const aclTensorList* x, aclTensorList* out),
             Foreach{copied, kReals | set_of(ACL_UINT16, ACL_UINT32)}, InputList{"x", x},
             OutputList{"out", out})
EMU_OPERATOR(aclnnForeachZeroInplace, (const aclTensorList* x),
             Foreach{zeroed, kWords | set_of(ACL_INT16)}, OutputList{"x", x})
