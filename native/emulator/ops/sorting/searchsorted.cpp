// aclnnSearchSorted, aclnnSearchSorteds and aclnnBucketize: where values would go in sorted rows.
#include "aclnnop/aclnn_bucketize.h"
#include "aclnnop/aclnn_searchsorted.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

void check_searchable(const Chip& chip, const Argument& tensor) {
  check_dtype_among(
      chip, tensor,
      {ACL_FLOAT, ACL_FLOAT16, ACL_DOUBLE, ACL_INT8, ACL_UINT8, ACL_INT16, ACL_INT32, ACL_INT64});
}

// `values` has the dtype in which the two are compared.
void add_search(const Chip& chip, CompositePlan& plan, const Argument& sequence, const View& values,
                bool gives_int32, bool right, const Argument* sorter, const Argument& out) {
  check_dtype_among(chip, out, {gives_int32 ? ACL_INT32 : ACL_INT64});
  check_rank_between(sequence, 1, kMaxRank);
  check_result_shape(out, values.shape);
  const View rows = plan.dense(plan.input(sequence), values.dtype), result = plan.output(out);
  const size_t last = rows.rank() - 1;
  if (last > 0 &&
      (values.rank() != rows.rank() || values.without(last).shape != rows.without(last).shape)) {
    refuse("sortedSequence and self have shapes ", rows.shape, " and ", values.shape,
           ", which may differ only on the last axis, unless sortedSequence is 1-D");
  }
  std::optional<View> order;
  if (sorter) {
    check_dtype_among(chip, *sorter, {ACL_INT64});
    check_shape(*sorter, rows.shape);
    order = plan.input(*sorter);
  }
  plan.run([=](Run& run) {
    const int64_t length = rows.shape[last];
    Dims keys = run.keys(rows), found = run.keys(values);
    if (order) {
      Dims sorted = run.places(*order, last, length, Negative::kIsBad);
      for (size_t i = 0; i < sorted.size(); ++i) sorted[i] = keys[i - i % length + sorted[i]];
      keys.swap(sorted);
    }
    for (size_t i = 0; i < found.size(); ++i) {
      const auto row = keys.begin() + (last > 0 ? i / values.shape[last] * length : 0);
      found[i] = (right ? std::upper_bound(row, row + length, found[i])
                        : std::lower_bound(row, row + length, found[i])) -
                 row;
    }
    run.store(result, found);
  });
}

Composite plan_promoted_search(const Chip& chip, const Argument& sequence, const Argument& self,
                               bool gives_int32, bool right, const Argument* sorter,
                               const Argument& out) {
  auto plan = new_composite(chip, {right});
  const aclDataType common = promote(sequence.layout().dtype, self.layout().dtype);
  add_search(chip, *plan, sequence, plan->dense(plan->input(self), common), gives_int32, right,
             sorter, out);
  return plan;
}

Composite plan_search(const Chip& chip, const Argument& sequence, const Argument& self,
                      bool gives_int32, bool right, const Argument* sorter, const Argument& out) {
  for (const Argument* tensor : {&sequence, &self}) check_searchable(chip, *tensor);
  return plan_promoted_search(chip, sequence, self, gives_int32, right, sorter, out);
}

Composite plan_bucketize(const Chip& chip, const Argument& self, const Argument& boundaries,
                         bool gives_int32, bool right, const Argument& out) {
  if (!chip.traits().is_regbase)
    fail(ACLNN_ERR_INNER, chip.name, " lacks this operator; use aclnnSearchSorted");
  for (const Argument* tensor : {&self, &boundaries}) check_number(chip, *tensor, {ACL_INT16});
  check_rank_between(boundaries, 1, 1);
  return plan_promoted_search(chip, boundaries, self, gives_int32, right, nullptr, out);
}

Composite plan_search_one(const Chip& chip, const Argument& sequence, const aclScalar* self,
                          bool gives_int32, bool right, const Argument* sorter,
                          const Argument& out) {
  // A device takes the scalar through float32 to the sequence's dtype.
  const float value = number_in(scalar_in(self, "self"), "self").as<float>();
  check_searchable(chip, sequence);
  auto plan = new_composite(chip, {right});
  const View single = plan->constant(scalar_of(ACL_FLOAT, value), sequence.layout().dtype);
  add_search(chip, *plan, sequence, single, gives_int32, right, sorter, out);
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnSearchSorted,
             (const aclTensor* sorted_sequence, const aclTensor* self, bool out_int32, bool right,
              const aclTensor* sorter, aclTensor* out),
             plan_search, Input{"sortedSequence", sorted_sequence}, Input{"self", self}, out_int32,
             right, OptionalInput{"sorter", sorter}, Output{"out", out})

EMU_OPERATOR(aclnnSearchSorteds,
             (const aclTensor* sorted_sequence, const aclScalar* self, bool out_int32, bool right,
              const aclTensor* sorter, aclTensor* out),
             plan_search_one, Input{"sortedSequence", sorted_sequence}, self, out_int32, right,
             OptionalInput{"sorter", sorter}, Output{"out", out})

EMU_OPERATOR(aclnnBucketize,
             (const aclTensor* self, const aclTensor* boundaries, bool out_int32, bool right,
              aclTensor* out),
             plan_bucketize, Input{"self", self}, Input{"boundaries", boundaries}, out_int32, right,
             Output{"out", out})
