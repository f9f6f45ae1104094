// aclnnRepeatInterleave, its forms and its gradient: each slice several times in a row.
#include "aclnnop/aclnn_repeat_interleave.h"
#include "aclnnop/aclnn_repeat_interleave_grad.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

constexpr std::optional<int64_t> kFlattened;

// For each of the `total` slices of the result, which of the `count` it repeats.
Dims origins(Run& run, const View& repeats, int64_t count, int64_t total) {
  const Dims times = run.integers(repeats.broadcast_to({count}));
  int64_t sum = 0;
  for (int64_t i = 0; i < count; ++i) {
    if (times[i] < 0) run.fault(concat("repeats[", i, "] is ", times[i], ", which is negative"));
    sum = saturating_add(sum, times[i]);
  }
  if (sum != total)
    run.fault(concat("repeats adds up to ", sum, ", but the axis has size ", total));
  Dims slices(total);
  for (int64_t i = 0, done = 0; i < count; done += times[i++]) {
    std::fill_n(slices.begin() + done, times[i], i);
  }
  return slices;
}

void check_repeats(const Argument& repeats, int64_t count) {
  check_index_dtype(repeats);
  check_broadcasts_to(repeats, {count});
}

struct Interleaving {
  Interleaving(const Chip& chip, const Argument& self, std::optional<int64_t> dim, int64_t total,
               const Argument& out)
      : plan(new_composite(chip, {dim.value_or(0)})),
        source(plan->input(self)),
        result(plan->output(out)) {
    check_dtype(chip, self, {ACL_INT16}, {ACL_UINT16, ACL_UINT32, ACL_UINT64});
    check_same_dtype(out, self);
    if (dim) {
      check_rank_between(self, 1, kMaxRank);
      axis = check_dim(*dim, self);
    } else {
      source = plan->flattened(source);
    }
    Dims shape = source.shape;
    shape[axis] = total;
    check_shape(out, shape);
  }

  Composite plan;
  View source, result;
  size_t axis = 0;
};

Composite plan_evenly(const Chip& chip, const Argument& self, int64_t repeats,
                      std::optional<int64_t> dim, int64_t total, const Argument& out) {
  auto [plan, source, result, axis] = Interleaving(chip, self, dim, total, out);
  const int64_t count = source.shape[axis];
  if (repeats < 0 || saturating_multiply(count, repeats) != total) {
    refuse("repeats is ", repeats, ", which does not turn ", count, " slices into outputSize, ",
           total);
  }
  plan->copy(result.split(axis, count, repeats), source.with_axis(axis + 1, repeats));
  return std::move(plan);
}

Composite plan_unevenly(const Chip& chip, const Argument& self, const Argument& repeats,
                        std::optional<int64_t> dim, int64_t total, const Argument& out) {
  Interleaving given(chip, self, dim, total, out);
  check_repeats(repeats, given.source.shape[given.axis]);
  given.plan->run([total, source = given.source, result = given.result, axis = given.axis,
                   times = given.plan->input(repeats)](Run& run) {
    run.copy(result.without(axis), result.along(axis).offsets(), source.without(axis),
             source.along(axis).offsets(origins(run, times, source.shape[axis], total)));
  });
  return std::move(given.plan);
}

Composite plan_positions(const Chip& chip, const Argument& repeats, int64_t total,
                         const Argument& out) {
  check_index_dtype(repeats);
  check_same_dtype(out, repeats);
  check_rank_between(repeats, 1, 1);
  check_shape(out, {total});
  auto plan = new_composite(chip);
  plan->run([total, times = plan->input(repeats), result = plan->output(out)](Run& run) {
    run.store(result, origins(run, times, times.elements(), total));
  });
  return plan;
}

Composite plan_interleave_backward(const Chip& chip, const Argument& grad, const Argument& repeats,
                                   int64_t dim, const Argument& out) {
  check_float(chip, grad);
  check_same_dtype(out, grad);
  check_rank_between(grad, 1, kMaxRank);
  check_rank_between(out, grad.layout().rank(), grad.layout().rank());
  const size_t axis = check_dim(dim, grad);
  Dims shape = grad.layout().shape;
  const int64_t count = out.layout().shape[axis], total = std::exchange(shape[axis], count);
  check_shape(out, shape);
  check_repeats(repeats, count);
  auto plan = new_composite(chip, {dim});
  const View source = plan->input(grad), times = plan->input(repeats), result = plan->output(out);
  plan->fill(result, zero_scalar());
  plan->run([=](Run& run) {
    run.add(result.without(axis), result.along(axis).offsets(origins(run, times, count, total)),
            source.without(axis), source.along(axis).offsets());
  });
  return plan;
}

}  // namespace

EMU_OPERATOR(aclnnRepeatInterleave,
             (const aclTensor* self, const aclTensor* repeats, int64_t output_size, aclTensor* out),
             plan_unevenly, Input{"self", self}, Input{"repeats", repeats}, kFlattened, output_size,
             Output{"out", out})

EMU_OPERATOR(aclnnRepeatInterleaveWithDim,
             (const aclTensor* self, const aclTensor* repeats, int64_t dim, int64_t output_size,
              aclTensor* out),
             plan_unevenly, Input{"self", self}, Input{"repeats", repeats}, dim, output_size,
             Output{"out", out})

EMU_OPERATOR(aclnnRepeatInterleaveInt,
             (const aclTensor* self, int64_t repeats, int64_t output_size, aclTensor* out),
             plan_evenly, Input{"self", self}, repeats, kFlattened, output_size, Output{"out", out})

EMU_OPERATOR(aclnnRepeatInterleaveIntWithDim,
             (const aclTensor* self, int64_t repeats, int64_t dim, int64_t output_size,
              aclTensor* out),
             plan_evenly, Input{"self", self}, repeats, dim, output_size, Output{"out", out})

EMU_OPERATOR(aclnnRepeatInterleaveTensor,
             (const aclTensor* repeats, int64_t output_size, aclTensor* out), plan_positions,
             Input{"repeats", repeats}, output_size, Output{"out", out})

EMU_OPERATOR(aclnnRepeatInterleaveGrad,
             (const aclTensor* y_grad, const aclTensor* repeats, int64_t axis,
              const aclTensor* out),
             plan_interleave_backward, Input{"yGrad", y_grad}, Input{"repeats", repeats}, axis,
             Output{"out", out})
