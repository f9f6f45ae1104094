// Copies that may cast, broadcast and follow strides: whole operators, and steps of others.
#pragma once

#include "ops/framework/conversions.h"
#include "ops/framework/loops.h"
#include "ops/framework/promotion.h"
#include "ops/framework/rules.h"

namespace emu {

struct CopyProblem {
  CopyProblem() = default;
  // `from` broadcasts to the shape of `to`.
  CopyProblem(const Layout& from, const Layout& to);

  Nest nest;
  Conversion convert = nullptr;
  bool keeps_bytes = false;
  int64_t self_item = 0;
  int64_t out_item = 0;
  std::optional<Element> constant;  // In place of `from`.
};

CopyProblem filling(const Layout& target, const Scalar& value);

// Tells the checker of one row.
void trace_copy(const CopyProblem& problem, const Tile& row, const std::byte* from,
                const std::byte* to, check::Footprint& footprint);

std::unique_ptr<Work> new_copy_work(const char* name, const CopyProblem& problem,
                                    const std::byte* from, std::byte* to);

// The source, unless it is a constant, and then the destination.
class CopyPlan final : public OperatorPlan {
 public:
  std::unique_ptr<Work> bind(const char* name,
                             const std::vector<std::byte*>& first) const override {
    return new_copy_work(name, problem, first[0], first[problem.constant ? 0 : 1]);
  }

  CopyProblem problem;
};

// The 950 casts these too. It takes int4 only as a result.
bool is_not_emulated(aclDataType dtype);
// Fails as a step inside an operator does, if the chip has no such cast.
void require_conversion(const Chip& chip, aclDataType from, aclDataType to);
// Notes where a copy is no kernel on a device, and so cannot be repeated.
void plan_plain_copy(const Chip& chip, OperatorPlan& plan, const Argument& from,
                     const Argument& to);

// The caller has checked the dtype.
std::unique_ptr<OperatorPlan> plan_fill(const Chip& chip, const Argument& self,
                                        const Scalar& value);

}  // namespace emu
