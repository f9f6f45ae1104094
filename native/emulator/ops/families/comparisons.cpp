#include "ops/families/comparisons.h"

#include <cfloat>
#include <functional>

#include "ops/families/binary.h"
#include "ops/framework/vectors.h"

namespace emu {
namespace {

bool is_equality(Comparison which) { return which == Comparison::kEq || which == Comparison::kNe; }
bool is_reversed(Comparison which) { return which == Comparison::kGt || which == Comparison::kGe; }

template <class Relation, class T>
uint8_t holds(T a, T b) {
  if constexpr (std::is_same_v<T, Bool>) {
    return Relation{}(a != T{}, b != T{});
  } else {
    return Relation{}(a, b);
  }
}

template <class Relation, class T>
Arithmetic comparison_loop() {
  constexpr bool kOrders = Relation{}(0, 1) != Relation{}(1, 0);
  if constexpr (kIsNarrow<T>) {
    return kNarrowLoop<T, comparison_loop<Relation, float>, false>;
  } else if constexpr (kOrders && kKind<T> == Kind::kComplex) {
    return nullptr;
  } else if constexpr (!kOrders && std::is_integral_v<T> && std::is_signed_v<T>) {
    return comparison_loop<Relation, std::make_unsigned_t<T>>();
  } else {
    return vectorised<map_two<T, uint8_t, holds<Relation, T>>>();
  }
}

BinaryLoop loop_for(Comparison which, aclDataType common) {
  const Arithmetic loop = with_type(common, [&](auto value) {
    using T = decltype(value);
    if (which == Comparison::kEq) return comparison_loop<std::equal_to<>, T>();
    if (which == Comparison::kNe) return comparison_loop<std::not_equal_to<>, T>();
    const bool is_strict = which == Comparison::kLt || which == Comparison::kGt;
    return is_strict ? comparison_loop<std::less<>, T>() : comparison_loop<std::less_equal<>, T>();
  });
  return {loop, common, ACL_BOOL, is_reversed(which)};
}

void check_compared(const Chip& chip, const char* name, aclDataType dtype, Comparison which) {
  const auto is_supported = [&](aclDataType each) {
    if (is_usual(chip, each, {ACL_DOUBLE, ACL_INT16}, {ACL_UINT64})) return true;
    if (is_one_of(each, {ACL_COMPLEX64, ACL_COMPLEX128})) return is_equality(which);
    if (each == ACL_UINT16) return !is_equality(which);
    if (!is_one_of(each, {ACL_UINT32, ACL_UINT64})) return false;
    return which == Comparison::kEq ? chip.arch == Arch::k910
                                    : which == Comparison::kLt || is_reversed(which);
  };
  check_dtype_by(is_supported, chip, name, dtype);
}

void check_verdicts(const Chip& chip, const Argument& out, Comparison which) {
  if (!chip.traits().is_regbase && !is_reversed(which))
    return check_compared(chip, out.name, out.layout().dtype, which);
  check_dtype_by([&](aclDataType each) { return casts_freely(chip, each); }, chip, out.name,
                 out.layout().dtype);
}

// The dtype in which a tensor meets a scalar. Before the 950 each pair of operators has its own
// rule.
aclDataType compared_dtype(const Chip& chip, aclDataType self, const Scalar& other,
                           Comparison which) {
  if (chip.traits().is_regbase) return promote_on_950(self, other.dtype);
  const bool is_float = kind_of(self) == Kind::kFloat, is_double = other.dtype == ACL_DOUBLE;
  if (is_equality(which)) {
    return kind_of(other.dtype) > kind_of(self) ? promote(self, other.dtype) : self;
  }
  if (!is_reversed(which))
    return is_float ? self : is_double ? ACL_FLOAT : promote(self, other.dtype);
  const double error = number_as(other, self).as<double>() - number_in(other, "other").as<double>();
  return is_float && is_double && std::abs(error) <= FLT_EPSILON ? self
                                                                 : promote(self, other.dtype);
}

}  // namespace

std::unique_ptr<OperatorPlan> plan_comparison(const Chip& chip, const Argument& self,
                                              const Argument& other, const Argument& out,
                                              Comparison which) {
  for (const Argument* input : {&self, &other})
    check_compared(chip, input->name, input->layout().dtype, which);
  check_verdicts(chip, out, which);
  const Layout &a = self.layout(), &b = other.layout();
  aclDataType common;
  if (chip.traits().is_regbase && (a.rank() == 0) != (b.rank() == 0)) {
    common = a.rank() ? promote_weakly(a.dtype, b.dtype) : promote_weakly(b.dtype, a.dtype);
  } else {
    common = promote(a.dtype, b.dtype);
  }
  return plan_binary(chip, {self, &other, {}, out}, loop_for(which, common));
}

std::unique_ptr<OperatorPlan> plan_scalar_comparison(const Chip& chip, const Argument& self,
                                                     const aclScalar* other, const Argument& out,
                                                     Comparison which) {
  const Scalar scalar = scalar_in(other, "other");
  check_compared(chip, self.name, self.layout().dtype, which);
  check_compared(chip, "other", scalar.dtype, which);
  check_verdicts(chip, out, which);
  const aclDataType common = compared_dtype(chip, self.layout().dtype, scalar, which);
  return plan_binary(chip, {self, nullptr, scalar, out}, loop_for(which, common));
}

}  // namespace emu
