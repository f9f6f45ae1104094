// aclnnEmbeddingDenseBackward: adds each row of grad to the row of the result that its index names.
#include "aclnnop/aclnn_embedding_dense_backward.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

// A negative `padding` arrives as a huge number, and so matches no row.
Composite plan_embedding_backward(const Chip& chip, const Argument& grad, const Argument& indices,
                                  uint64_t rows, uint64_t padding, bool scales_by_frequency,
                                  const Argument& out) {
  check_float(chip, grad);
  check_float(chip, out);
  check_dtype_among(chip, indices,
                    {ACL_FLOAT, ACL_FLOAT16, ACL_DOUBLE, ACL_INT8, ACL_UINT8, ACL_INT16, ACL_INT32,
                     ACL_INT64, ACL_BOOL});
  check_rank_between(grad, 1, kMaxRank);
  for (const Argument* tensor : {&grad, &indices, &out}) check_public_format(*tensor);
  check_shape(out, {int64_t(rows), grad.layout().shape.back()});
  auto plan = new_composite(chip, {int64_t(padding), scales_by_frequency});
  if (out.layout().is_empty()) return plan;

  const View source = plan->input(grad), index = plan->input(indices), table = plan->output(out);
  const size_t last = source.rank() - 1;
  if (source.without(last).elements() != index.elements()) {
    refuse("grad of shape ", source.shape, " must have a row for each of indices, of shape ",
           index.shape);
  }
  plan->fill(table, zero_scalar());
  plan->run([=](Run& run) {
    const Dims places = run.places(index, 0, rows, Negative::kIsBad);
    const Dims all = source.without(last).offsets();
    Dims to, from;
    for (size_t i = 0; i < places.size(); ++i) {
      if (uint64_t(places[i]) == padding) continue;
      to.push_back(places[i] * table.strides[0]);
      from.push_back(all[i]);
    }
    run.add(table.along(1), to, source.along(last), from, scales_by_frequency);
  });
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnEmbeddingDenseBackward,
             (const aclTensor* grad, const aclTensor* indices, uint64_t num_weights,
              uint64_t padding_idx, bool scale_grad_by_freq, const aclTensor* out),
             plan_embedding_backward, Input{"grad", grad}, Input{"indices", indices}, num_weights,
             padding_idx, scale_grad_by_freq, Output{"out", out})
