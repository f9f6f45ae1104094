// The rules of aclnnArgsort and aclnnTopk, and what other sorts share with them.
#pragma once

#include "device/chip.h"
#include "ops/framework/executor.h"
#include "ops/sorting/sorting_work.h"

namespace emu {

// Returns `dim` counted from the front.
size_t check_sorted_axis(const Argument& self, int64_t dim, const Argument& indices);
SortProblem sort_problem(const Layout& self, size_t axis, int64_t count, bool descending,
                         const Layout& values, const Layout& indices);

std::unique_ptr<OperatorPlan> plan_argsort(const Chip& chip, const Argument& self, int64_t dim,
                                           bool descending, const Argument& out);
std::unique_ptr<OperatorPlan> plan_topk(const Chip& chip, const Argument& self, int64_t k,
                                        int64_t dim, bool largest, bool sorted,
                                        const Argument& values, const Argument& indices);

}  // namespace emu
