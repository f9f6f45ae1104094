// Runs a reduction in tasks. How it is cut does not depend on the threads, so neither do its sums.
#pragma once

#include "ops/framework/loops.h"

namespace emu {

enum class Reduction { kSum, kMean, kMax, kMin };

struct ReductionProblem;

// Each position of `kept` has one result, from all positions of `reduced`. The elements of self are
// cast to `dtype` first.
std::shared_ptr<const ReductionProblem> new_reduction(Reduction which, const Nest& kept,
                                                      const Nest& reduced, aclDataType self,
                                                      aclDataType dtype, aclDataType out);
uint64_t scratch_bytes(const ReductionProblem& problem);

std::unique_ptr<Work> new_reduction_work(const char* name,
                                         std::shared_ptr<const ReductionProblem> problem,
                                         const std::byte* self, std::byte* out, std::byte* scratch);

}  // namespace emu
