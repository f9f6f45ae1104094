// aclnnEmbeddingRenorm: scales down the rows at the indices whose norm is too large.
#include "aclnnop/aclnn_embedding_renorm.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

double norm_of(const std::vector<double>& row, double order) {
  double total = order == -INFINITY ? INFINITY : 0;
  for (const double value : row) {
    const double size = std::abs(value);
    if (std::isinf(order)) {
      if (std::isnan(size) || (order > 0 ? size > total : size < total)) total = size;
    } else {
      total += order == 0 ? size != 0 : std::pow(size, order);
    }
  }
  return std::isinf(order) || order == 0 ? total : std::pow(total, 1 / order);
}

Composite plan_renorm(const Chip& chip, const Argument& self, const Argument& indices, double most,
                      double order, const Argument& out) {
  check_float(chip, self);
  check_index_dtype(indices);
  check_rank_between(self, 2, 2);
  auto plan = new_composite(chip);
  for (const double number : {most, order}) {
    add_to_key(plan->attributes, scalar_of(ACL_DOUBLE, number));
  }
  if (self.layout().is_empty() || indices.layout().is_empty()) return plan;

  plan->run([=, index = plan->input(indices), table = plan->output(out)](Run& run) {
    const Dims places = run.places(index, 0, table.shape[0], Negative::kIsBad);
    int64_t previous = -1;
    for (const int64_t i : sorted_rows(places)) {
      if (std::exchange(previous, places[i]) == places[i]) continue;
      const View row = table.narrowed(0, places[i], 1);
      std::vector<double> values = run.reals(row);
      if (const double norm = norm_of(values, order); norm > most) {
        for (double& value : values) value *= most / (norm + 1e-7);
      }
      run.store(row, values);
    }
  });
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnEmbeddingRenorm,
             (aclTensor * selfRef, const aclTensor* indices, double max_norm, double norm_type),
             plan_renorm, Input{"selfRef", selfRef}, Input{"indices", indices}, max_norm, norm_type,
             Output{"selfRef", selfRef})
