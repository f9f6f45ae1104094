// aclnnUnique and its relatives: one of each group of equal elements or slices. Unless only
// neighbours are grouped, the result is always sorted.
#include "aclnnop/aclnn_unique.h"
#include "aclnnop/aclnn_unique2.h"
#include "aclnnop/aclnn_unique_consecutive.h"
#include "aclnnop/aclnn_unique_dim.h"
#include "ops/composite/plan.h"

using namespace emu;

namespace {

// The `dim` that stands for the flattened tensor.
constexpr int64_t kNoDim = 1000;

struct Grouping {
  int64_t dim;
  bool sorts;
  bool gives_inverse;
  bool gives_counts;
};

struct Groups {
  Groups(Run& run, const View& source, size_t axis, bool sorts) : inverse(source.shape[axis]) {
    const int64_t count = source.shape[axis], width = source.elements() / count;
    const Dims keys = run.keys(source.without(axis).with_axis(0, count, source.strides[axis]));
    const bool has_nan = kind_of(source.dtype) == Kind::kFloat;
    const auto is_same = [&](int64_t a, int64_t b) {
      return a == b && !(has_nan && a == Run::kNanKey);
    };
    for (const int64_t slice : sorts ? sorted_rows(keys, width) : counting(count)) {
      const int64_t* const row = &keys[slice * width];
      if (firsts.empty() || !std::equal(row, row + width, &keys[firsts.back() * width], is_same)) {
        firsts.push_back(slice);
        counts.push_back(0);
      }
      ++counts.back();
      inverse[slice] = firsts.size() - 1;
    }
  }

  Dims inverse, firsts, counts;
};

Composite plan_groups(const Chip& chip, const Argument& self, Grouping how, const Argument& values,
                      const Argument& inverse, const Argument& counts) {
  if (!how.sorts && is_one_of(self.layout().dtype, {ACL_COMPLEX64, ACL_COMPLEX128})) {
    refuse_as_gap("this operator for complex numbers");
  }
  check_dtype(chip, self, {ACL_DOUBLE, ACL_INT16, ACL_UINT16, ACL_UINT32, ACL_UINT64});
  check_same_dtype(values, self);
  for (const Argument* out : {&inverse, &counts}) check_dtype_among(chip, *out, {ACL_INT64});
  const bool is_flat = how.dim == kNoDim;
  const size_t axis = is_flat ? 0 : check_dim(how.dim, self);
  auto plan = new_composite(chip);
  if (self.layout().is_empty()) return plan;

  View source = plan->input(self);
  if (how.gives_inverse) {
    check_shape(inverse, is_flat ? source.shape : Dims{at_least_1d(source.shape)[axis]});
  }
  source = is_flat ? plan->flattened(source) : source.with_an_axis();
  plan->run([=, room = plan->resizable(values), positions = plan->output(inverse),
             sizes = how.gives_counts ? plan->resizable(counts) : source](Run& run) {
    const Groups groups(run, source, axis, how.sorts);
    Dims shape = source.shape;
    shape[axis] = groups.firsts.size();
    const View result = run.resize(room, shape);
    run.copy(result.without(axis), result.along(axis).offsets(), source.without(axis),
             source.along(axis).offsets(groups.firsts));
    if (how.gives_inverse) run.store(positions, groups.inverse);
    if (how.gives_counts) run.store(run.resize(sizes, {shape[axis]}), groups.counts);
  });
  return plan;
}

Composite plan_unique(const Chip& chip, const Argument& self, bool gives_inverse,
                      const Argument& values, const Argument& inverse) {
  return plan_groups(chip, self, {kNoDim, true, gives_inverse, false}, values, inverse, inverse);
}

Composite plan_unique2(const Chip& chip, const Argument& self, bool gives_inverse,
                       bool gives_counts, const Argument& values, const Argument& inverse,
                       const Argument& counts) {
  if (gives_counts) check_shape(counts, values.layout().shape);
  const Grouping how{kNoDim, true, gives_inverse || gives_counts, gives_counts};
  return plan_groups(chip, self, how, values, inverse, counts);
}

Composite plan_unique_dim(const Chip& chip, const Argument& self, bool gives_inverse, int64_t dim,
                          const Argument& values, const Argument& inverse, const Argument& counts) {
  const Grouping how{int64_t(check_dim(dim, self)), true, gives_inverse, true};
  return plan_groups(chip, self, how, values, inverse, counts);
}

Composite plan_consecutive(const Chip& chip, const Argument& self, bool gives_inverse,
                           bool gives_counts, int64_t dim, const Argument& values,
                           const Argument& inverse, const Argument& counts) {
  return plan_groups(chip, self, {dim, false, gives_inverse, gives_counts}, values, inverse,
                     counts);
}

}  // namespace

EMU_OPERATOR(aclnnUnique,
             (const aclTensor* self, bool /*sorted*/, bool return_inverse, aclTensor* value_out,
              aclTensor* inverse_out),
             plan_unique, Input{"self", self}, return_inverse, Output{"valueOut", value_out},
             Output{"inverseOut", inverse_out})

EMU_OPERATOR(aclnnUnique2,
             (const aclTensor* self, bool /*sorted*/, bool return_inverse, bool return_counts,
              aclTensor* value_out, aclTensor* inverse_out, aclTensor* counts_out),
             plan_unique2, Input{"self", self}, return_inverse, return_counts,
             Output{"valueOut", value_out}, Output{"inverseOut", inverse_out},
             Output{"countsOut", counts_out})

EMU_OPERATOR(aclnnUniqueDim,
             (const aclTensor* self, bool /*sorted*/, bool return_inverse, int64_t dim,
              aclTensor* value_out, aclTensor* inverse_out, aclTensor* counts_out),
             plan_unique_dim, Input{"self", self}, return_inverse, dim,
             Output{"valueOut", value_out}, Output{"inverseOut", inverse_out},
             Output{"countsOut", counts_out})

EMU_OPERATOR(aclnnUniqueConsecutive,
             (const aclTensor* self, bool return_inverse, bool return_counts, int64_t dim,
              aclTensor* value_out, aclTensor* inverse_out, aclTensor* counts_out),
             plan_consecutive, Input{"self", self}, return_inverse, return_counts, dim,
             Output{"valueOut", value_out}, Output{"inverseOut", inverse_out},
             Output{"countsOut", counts_out})
