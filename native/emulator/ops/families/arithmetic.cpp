#include "ops/families/arithmetic.h"

#include <cfloat>

#include "ops/families/arithmetic_loops.h"
#include "ops/families/binary.h"

namespace emu {
namespace {

bool has_alpha(Operation operation) {
  return operation != Operation::kMul && operation != Operation::kDiv;
}
bool is_narrow_float(aclDataType dtype) { return is_one_of(dtype, {ACL_FLOAT16, ACL_BF16}); }

void check_operand(const Chip& chip, const char* name, aclDataType dtype, Operation operation) {
  const auto is_supported = [&](aclDataType each) {
    return is_usual(chip, each, {ACL_DOUBLE, ACL_INT16, ACL_COMPLEX64, ACL_COMPLEX128}) &&
           (each != ACL_BOOL || operation != Operation::kRsub);
  };
  check_dtype_by(is_supported, chip, name, dtype);
}

bool survives(const Scalar& scalar, aclDataType narrow) {
  return std::abs(number_as(scalar, narrow).as<float>() -
                  number_as(scalar, ACL_FLOAT).as<float>()) <= FLT_EPSILON;
}

// The dtype in which a tensor meets a scalar.
aclDataType scalar_dtype(const Chip& chip, const BinaryCall& call, Operation operation) {
  const aclDataType self = call.self.layout().dtype, other = call.scalar.dtype;
  const Kind own = kind_of(self), given = kind_of(other);
  const bool is_product = operation == Operation::kMul;
  if (operation == Operation::kDiv) {
    const bool widens =
        chip.traits().is_regbase ? is_narrow_float(self) : self == ACL_BF16 && other == ACL_DOUBLE;
    const aclDataType real = own < Kind::kFloat || widens ? ACL_FLOAT : self;
    return given == Kind::kComplex ? promote(real, other) : real;
  }
  if (chip.traits().is_regbase) {
    const aclDataType common = promote_on_950(self, other);
    const bool widens = (is_product && given == Kind::kFloat) || !survives(call.scalar, common);
    return is_narrow_float(common) && widens ? ACL_FLOAT : common;
  }
  if (own == Kind::kFloat && operation == Operation::kRsub) return self;
  if (own == Kind::kComplex || given == Kind::kComplex) return promote(self, other);
  if (own == Kind::kFloat) return is_product && self == ACL_BF16 ? ACL_FLOAT : self;
  const bool is_single = call.out.layout().dtype == ACL_FLOAT || (is_product && self == ACL_BOOL);
  if (other == ACL_DOUBLE && is_single && operation != Operation::kRsub) return ACL_FLOAT;
  return given == Kind::kFloat || self == ACL_BOOL ? promote(self, other) : self;
}

// The 950 multiplies by the reciprocal then, which can change the last bit.
bool divides_by_multiplying(const Chip& chip, const BinaryCall& call) {
  const Layout& self = call.self.layout();
  return chip.traits().is_regbase && (self.dtype == ACL_FLOAT || is_narrow_float(self.dtype)) &&
         kind_of(call.scalar.dtype) == Kind::kFloat &&
         (self.is_dense() || call.scalar.dtype != ACL_DOUBLE);
}

std::unique_ptr<OperatorPlan> plan_operation(const Chip& chip, const BinaryCall& call,
                                             aclDataType common, const aclScalar* scale,
                                             Operation operation) {
  if (!has_alpha(operation)) {
    const Arithmetic loop =
        operation == Operation::kMul ? product_loop(common) : quotient_loop(common);
    return plan_binary(chip, call, {loop, common, common});
  }
  const Scalar alpha = scalar_in(scale, "alpha");
  if (!can_cast(alpha.dtype, common == ACL_BOOL ? ACL_INT64 : common)) {
    refuse("alpha has dtype ", dtype_name(alpha.dtype), ", which cannot be cast to ",
           dtype_name(common), ", the dtype of the sum");
  }
  Number factor = number_in(alpha, "alpha");
  if (operation != Operation::kAdd)
    factor = {int64_t(0 - uint64_t(factor.integer)), -factor.floating};
  if (operation != Operation::kAdd && common == ACL_BOOL) common = ACL_INT8;
  auto plan = plan_binary(chip, call,
                          {scaled_sum_loop(common), common, common, operation == Operation::kRsub});
  plan->problem.numbers[0] = factor;
  add_to_key(plan->attributes, alpha);
  return plan;
}

}  // namespace

std::unique_ptr<OperatorPlan> plan_arithmetic(const Chip& chip, const Argument& self,
                                              const Argument& other, const aclScalar* alpha,
                                              const Argument& out, Operation operation) {
  if (has_alpha(operation)) scalar_in(alpha, "alpha");
  for (const Argument* tensor : {&self, &other, &out}) {
    check_operand(chip, tensor->name, tensor->layout().dtype, operation);
    if (operation == Operation::kDiv) check_public_format(*tensor);
  }
  const aclDataType promoted = promote(self.layout().dtype, other.layout().dtype);
  const bool is_950 = chip.traits().is_regbase;
  const aclDataType common =
      operation == Operation::kDiv && kind_of(promoted) < Kind::kFloat ? ACL_FLOAT : promoted;
  if (operation != Operation::kMul || !is_950) check_cast(is_950 ? common : promoted, out);
  return plan_operation(chip, {self, &other, {}, out}, common, alpha, operation);
}

std::unique_ptr<OperatorPlan> plan_scalar_arithmetic(const Chip& chip, const Argument& self,
                                                     const aclScalar* other, const aclScalar* alpha,
                                                     const Argument& out, Operation operation) {
  BinaryCall call{self, nullptr, scalar_in(other, "other"), out};
  if (has_alpha(operation)) scalar_in(alpha, "alpha");
  for (const Argument* tensor : {&self, &out})
    check_operand(chip, tensor->name, tensor->layout().dtype, operation);
  if (operation == Operation::kDiv || operation == Operation::kRsub)
    check_operand(chip, "other", call.scalar.dtype, operation);
  const aclDataType common = scalar_dtype(chip, call, operation);
  if (chip.traits().is_regbase || has_alpha(operation)) {
    check_cast(common, out);
  } else if (operation == Operation::kDiv) {
    check_cast(self.layout().dtype, out);
  }
  if (operation == Operation::kDiv && divides_by_multiplying(chip, call)) {
    call.scalar = scalar_of(ACL_DOUBLE, 1 / number_in(call.scalar, "other").as<double>());
    operation = Operation::kMul;
  }
  return plan_operation(chip, call, common, alpha, operation);
}

}  // namespace emu
