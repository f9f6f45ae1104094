// aclnnBincount: how often each value occurs, or the sum of its weights.
#include "aclnnop/aclnn_bincount.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

Composite plan_bincount(const Chip& chip, const Argument& self, const Argument* weights,
                        int64_t least, const Argument& out) {
  check_dtype_among(chip, self, {ACL_INT8, ACL_UINT8, ACL_INT16, ACL_INT32, ACL_INT64});
  check_dtype_among(chip, out, {ACL_FLOAT, ACL_DOUBLE, ACL_INT32, ACL_INT64});
  for (const Argument* tensor : {&self, &out}) check_rank_between(*tensor, 1, 1);
  if (weights) {
    check_dtype_among(chip, *weights,
                      {ACL_FLOAT, ACL_FLOAT16, ACL_DOUBLE, ACL_INT8, ACL_UINT8, ACL_INT16,
                       ACL_INT32, ACL_INT64, ACL_BOOL});
    check_shape(*weights, self.layout().shape);
  }
  const int64_t bins = out.layout().shape[0];
  if (bins < least) refuse("out has ", bins, " elements, but minlength is ", least);
  auto plan = new_composite(chip, {least});
  const View values = plan->input(self), result = plan->output(out);
  const View terms =
      weights
          ? plan->input(*weights)
          : plan->constant(scalar_of(ACL_INT64, int64_t{1}), ACL_INT64).broadcast_to(values.shape);
  plan->run([=](Run& run) {
    const Dims places = run.places(values, 0, bins, Negative::kIsBad);
    const std::vector<double> added = run.reals(terms);
    std::vector<double> sums(bins);
    for (size_t i = 0; i < places.size(); ++i) sums[places[i]] += added[i];
    run.store(result, sums);
  });
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnBincount,
             (const aclTensor* self, const aclTensor* weights, int64_t minlength, aclTensor* out),
             plan_bincount, Input{"self", self}, OptionalInput{"weights", weights}, minlength,
             Output{"out", out})
