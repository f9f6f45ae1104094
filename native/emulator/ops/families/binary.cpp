#include "ops/families/binary.h"

namespace emu {

std::unique_ptr<ElementwisePlan<2>> plan_binary(const Chip& chip, const BinaryCall& call,
                                                const BinaryLoop& loop) {
  const auto& [self, other, scalar, out] = call;
  check_rank(self);
  if (other) check_rank(*other);
  check_shape(out, other ? broadcast_shape({&self, other}) : self.layout().shape);
  auto plan = std::make_unique<ElementwisePlan<2>>();
  if (!other) add_to_key(plan->attributes, scalar);
  if (out.layout().is_empty()) return plan;

  plan_views(chip, *plan, {&self}, out);
  if (other) plan_input(*plan, *other, !chip.traits().is_regbase);
  for (const Argument* tensor : {&self, other, &out}) {
    const aclDataType computed = tensor == &out ? loop.result : loop.operands;
    if (!tensor || tensor->layout().dtype == computed) continue;
    plan->workspace_bytes += temporary_bytes(tensor->layout(), computed);
  }
  Layout constant;
  if (!other) {
    constant.dtype = loop.operands;
    plan->problem.constant = cast_scalar(scalar, loop.operands);
  }
  const Layout &first = self.layout(), &second = other ? other->layout() : constant;
  plan->problem.sources = {0, other ? 1 : kConstantInput, other ? 2 : 1};
  if (loop.swaps) std::swap(plan->problem.sources[0], plan->problem.sources[1]);
  plan->connect(loop.arithmetic, {{loop.swaps ? second : first, loop.operands},
                                  {loop.swaps ? first : second, loop.operands},
                                  {out.layout(), loop.result}});
  return plan;
}

}  // namespace emu
