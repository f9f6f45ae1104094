// aclnnEmbeddingBag: the sum, mean or maximum of each bag of rows.
#include "aclnnop/aclnn_embedding_bag.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

enum BagMode { kBagSum, kBagMean, kBagMax };

struct Bags {
  void operator()(Run& run) const {
    const Dims places = run.places(indices, 0, weight.shape[0], Negative::kIsBad);
    const Dims bounds = read_bounds(run);
    const int64_t bags = out.shape[0], width = out.shape[1];
    Dims owners(places.size()), counts(sizes.elements()), winners(max_indices.elements());
    for (int64_t bag = 0; bag < bags; ++bag) {
      std::vector<double> result(width);
      for (int64_t i = bounds[bag]; i < bounds[bag + 1]; ++i) {
        owners[i] = bag;
        if (places[i] == padding) continue;
        const std::vector<double> row = run.reals(weight.narrowed(0, places[i], 1));
        const double scale = scales ? run.reals(scales->narrowed(0, i, 1))[0] : 1;
        for (int64_t column = 0; column < width; ++column) {
          if (mode != kBagMax) {
            result[column] += scale * row[column];
          } else if (counts[bag] == 0 || row[column] > result[column]) {
            result[column] = row[column];
            winners[bag * width + column] = places[i];
          }
        }
        ++counts[bag];
      }
      if (mode == kBagMean && counts[bag] > 0) {
        for (double& value : result) value /= counts[bag];
      }
      run.store(out.narrowed(0, bag, 1), result);
    }
    run.store(offset2bag, owners);
    run.store(sizes, counts);
    run.store(max_indices, winners);
  }

  // Where each bag starts, and then where the last ends.
  Dims read_bounds(Run& run) const {
    Dims bounds = run.integers(offsets);
    for (size_t i = 0; i < bounds.size(); ++i) {
      const int64_t least = i ? bounds[i - 1] : 0, most = i ? indices.elements() : 0;
      if (bounds[i] >= least && bounds[i] <= most) continue;
      run.fault(
          concat("offsets[", i, "] is ", bounds[i], ", but must lie in [", least, ", ", most, "]"));
    }
    bounds.push_back(indices.elements());
    return bounds;
  }

  int64_t mode, padding;
  View weight, indices, offsets;
  std::optional<View> scales;
  View out, offset2bag, sizes, max_indices;
};

Composite plan_bags(const Chip& chip, const Argument& weight, const Argument& indices,
                    const Argument& offsets, int64_t mode, const Argument* scales, bool has_end,
                    int64_t padding, const Argument& out, const Argument& offset2bag,
                    const Argument& sizes, const Argument& max_indices) {
  const bool is_950 = chip.traits().is_regbase;
  check_float(chip, weight);
  check_same_dtype(out, weight);
  for (const Argument* tensor : {&indices, &offsets}) {
    check_dtype_among(chip, *tensor, {ACL_INT64, ACL_INT32, ACL_INT16, ACL_INT8, ACL_UINT8});
  }
  if (item_size(offsets.layout().dtype) < 4) check_index_dtype(indices);
  for (const Argument* tensor : {&offset2bag, &sizes, &max_indices}) check_index_dtype(*tensor);
  if (mode < kBagSum || mode > kBagMax) {
    refuse("mode is ", mode, "; pass 0 for the sum, 1 for the mean or 2 for the maximum");
  }
  if (is_950 && indices.layout().rank() == 2) refuse_as_gap("bags of 2-D indices; flatten them");
  check_rank_between(weight, 2, 2);
  for (const Argument* tensor : {&indices, &offsets}) check_rank_between(*tensor, 1, 1);
  if (scales) {
    if (mode != kBagSum) refuse("perSampleWeights goes only with mode 0, the sum");
    check_same_dtype(*scales, weight);
    check_shape(*scales, indices.layout().shape);
  }
  const int64_t starts = offsets.layout().elements(), bags = starts - has_end;
  const Dims shape{bags, weight.layout().shape[1]};
  check_shape(out, shape);
  if (!offset2bag.layout().is_empty()) check_shape(offset2bag, indices.layout().shape);
  check_shape(sizes, {is_950 ? starts : bags});
  if (mode == kBagMax || !is_950) check_shape(max_indices, mode == kBagMax ? shape : Dims{bags});
  auto plan = new_composite(chip, {mode, has_end, padding, scales != nullptr});
  if (starts == 0) return plan;

  plan->run(Bags{mode, padding, plan->input(weight), plan->input(indices), plan->input(offsets),
                 scales ? std::optional(plan->input(*scales)) : std::nullopt, plan->output(out),
                 plan->output(offset2bag), plan->output(sizes), plan->output(max_indices)});
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnEmbeddingBag,
             (const aclTensor* weight, const aclTensor* indices, const aclTensor* offsets,
              bool /*scaleGradByFreq*/, int64_t mode, bool /*sparse*/,
              const aclTensor* per_sample_weights, bool include_last_offset, int64_t padding_idx,
              aclTensor* output, aclTensor* offset2bag, aclTensor* bag_size,
              aclTensor* max_indices),
             plan_bags, Input{"weight", weight}, Input{"indices", indices},
             Input{"offsets", offsets}, mode, OptionalInput{"perSampleWeights", per_sample_weights},
             include_last_offset, padding_idx, Output{"output", output},
             Output{"offset2bag", offset2bag}, Output{"bagSize", bag_size},
             Output{"maxIndices", max_indices})
