// aclnnTril, aclnnTriu and their in-place forms: zeros on one side of a diagonal.
#include "aclnnop/aclnn_tril.h"
#include "aclnnop/aclnn_triu.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

enum class Keep { kLower, kUpper };

Composite plan_triangle(const Chip& chip, const Argument& self, int64_t diagonal, Keep keep,
                        const Argument& out) {
  check_dtype(chip, self, {ACL_DOUBLE, ACL_INT16, ACL_UINT16, ACL_UINT32, ACL_UINT64},
              {ACL_COMPLEX32, ACL_COMPLEX64});
  check_like(out, self);
  check_public_format(self);
  check_rank_between(self, 2, kMaxRank);
  auto plan = new_composite(chip, {diagonal});
  if (self.layout().is_empty()) return plan;

  const View result = plan->output_from(self, out),
             zero = plan->constant(zero_scalar(), result.dtype);
  plan->run([=](Run& run) {
    const size_t axis = result.rank() - 2;
    const int64_t rows = result.shape[axis], columns = result.shape[axis + 1];
    const int64_t shift = std::clamp(diagonal, -rows, columns) + (keep == Keep::kLower);
    for (int64_t row = 0; row < rows; ++row) {
      const int64_t edge = std::clamp<int64_t>(row + shift, 0, columns);
      const int64_t start = keep == Keep::kLower ? edge : 0,
                    end = keep == Keep::kLower ? columns : edge;
      run.copy(result.narrowed(axis, row, 1).narrowed(axis + 1, start, end - start), {0}, zero,
               {0});
    }
  });
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnTril, (const aclTensor* self, int64_t diagonal, aclTensor* out), plan_triangle,
             Input{"self", self}, diagonal, Keep::kLower, Output{"out", out})

EMU_OPERATOR(aclnnInplaceTril, (const aclTensor* selfRef, int64_t diagonal), plan_triangle,
             Input{"selfRef", selfRef}, diagonal, Keep::kLower, Output{"selfRef", selfRef})

EMU_OPERATOR(aclnnTriu, (const aclTensor* self, int64_t diagonal, aclTensor* out), plan_triangle,
             Input{"self", self}, diagonal, Keep::kUpper, Output{"out", out})

EMU_OPERATOR(aclnnInplaceTriu, (aclTensor * selfRef, int64_t diagonal), plan_triangle,
             Input{"selfRef", selfRef}, diagonal, Keep::kUpper, Output{"selfRef", selfRef})
