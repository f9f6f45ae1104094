#include "ops/composite/plan.h"

#include "ops/families/copies.h"
#include "ops/framework/tasks.h"

namespace emu {

CompositePlan::CompositePlan(const Chip& chip, Dims key) : chip_(chip) {
  attributes = std::move(key);
}

CompositePlan::~CompositePlan() = default;

View CompositePlan::input(const Argument& tensor) {
  check_rank(tensor);
  if (!tensor.layout().is_empty()) plan_input(*this, tensor, !chip_.traits().is_regbase);
  largest_ = std::max(largest_, tensor.layout().elements());
  return {tensor.name, tensor.slot, tensor.layout()};
}

View CompositePlan::output(const Argument& tensor) {
  check_rank(tensor);
  if (!tensor.layout().is_empty()) plan_output(chip_, *this, tensor);
  largest_ = std::max(largest_, tensor.layout().elements());
  return {tensor.name, tensor.slot, tensor.layout()};
}

View CompositePlan::resizable(const Argument& tensor) {
  const View out = output(tensor);
  if (!out.is_dense()) {
    refuse(out.name, " has strides ", out.strides,
           ", but must be contiguous: the run sets its shape");
  }
  if (!found_shapes) found_shapes = std::make_shared<FoundShapes>();
  cacheable = false;
  not_repeatable_because = "the shape of its result depends on the data";
  return out;
}

View CompositePlan::temporary(const Dims& shape, aclDataType dtype) {
  View view("workspace", View::kWorkspace,
            {dtype, ACL_FORMAT_ND, shape, dense_strides(shape), 0, {}});
  view.offset = workspace_bytes / item_size(dtype);
  workspace_bytes += temporary_bytes(view);
  return view;
}

View CompositePlan::constant(const Scalar& value, aclDataType dtype) {
  const View single = temporary({}, dtype);
  fill(single, value);
  return single;
}

View CompositePlan::dense(const View& tensor, aclDataType dtype) {
  if (tensor.is_dense() && tensor.dtype == dtype) return tensor;
  const View made = temporary(tensor.shape, dtype);
  copy(made, tensor);
  return made;
}

View CompositePlan::flattened(const View& tensor) {
  return dense(tensor, tensor.dtype).reshaped({tensor.elements()});
}

View CompositePlan::input_apart_from(const Argument& out, const Argument& tensor) {
  const View given = input(tensor);
  if (tensor.tensor->data != out.tensor->data) return given;
  const View saved = temporary(given.shape, given.dtype);
  copy(saved, given);
  return saved;
}

View CompositePlan::output_from(const Argument& self, const Argument& out) {
  const View result = output(out);
  if (self.handle != out.handle) copy(result, input(self));
  return result;
}

void CompositePlan::copy(const View& to, const View& from) {
  if (to.is_empty()) return;
  add([=, problem = CopyProblem(from, to)](const char* name, const std::vector<std::byte*>& first) {
    return new_copy_work(name, problem, from.address(first), to.address(first));
  });
}

void CompositePlan::fill(const View& to, const Scalar& value) {
  add_to_key(attributes, value);
  if (to.is_empty()) return;
  add([=, problem = filling(to, value)](const char* name, const std::vector<std::byte*>& first) {
    return new_copy_work(name, problem, nullptr, to.address(first));
  });
}

void CompositePlan::run(Routine routine) {
  add([this, shared = std::make_shared<const Routine>(std::move(routine))](
          const char* name, const std::vector<std::byte*>& first) {
    return new_routine_work(name, shared, first, found_shapes, largest_ <= kSmallElements);
  });
}

void CompositePlan::add(Step step) {
  workspace_bytes = std::max(workspace_bytes, kLeastWorkspace);
  steps_.push_back(std::move(step));
}

std::unique_ptr<Work> CompositePlan::bind(const char* name,
                                          const std::vector<std::byte*>& first) const {
  Works works;
  for (const Step& step : steps_) works.push_back(step(name, first));
  return (has_independent_steps ? side_by_side : one_after_another)(name, std::move(works));
}

Composite new_composite(const Chip& chip, Dims key) {
  return std::make_unique<CompositePlan>(chip, std::move(key));
}

Dims integers_in(const aclIntArray* array, const char* name) {
  return registry<aclIntArray>().get(array, name)->items;
}

void check_dtype_among(const Chip& chip, const Argument& tensor, Dtypes choices) {
  const auto is_supported = [&](aclDataType dtype) {
    return is_one_of(dtype, choices) && (dtype != ACL_BF16 || chip.is_a2_or_later());
  };
  check_dtype_by(is_supported, chip, tensor.name, tensor.layout().dtype);
}

void check_float(const Chip& chip, const Argument& tensor) {
  check_dtype_among(chip, tensor, {ACL_FLOAT, ACL_FLOAT16, ACL_BF16});
}

void check_any_number(const Chip& chip, const Argument& tensor, Dtypes on_950) {
  check_dtype(
      chip, tensor,
      {ACL_DOUBLE, ACL_INT16, ACL_UINT16, ACL_UINT32, ACL_UINT64, ACL_COMPLEX64, ACL_COMPLEX128},
      on_950);
}

void check_broadcasts_to(const Argument& tensor, const Dims& shape) {
  if (Dims both = shape; broadcast_into(both, tensor.layout().shape) && both == shape) return;
  refuse(tensor.name, " has shape ", tensor.layout().shape, ", which does not broadcast to ",
         shape);
}

void check_like(const Argument& out, const Argument& self) {
  check_same_dtype(out, self);
  check_rank(self);
  check_shape(out, self.layout().shape);
}

void check_rank_between(const Argument& tensor, size_t least, size_t most) {
  check_sizes(tensor);
  if (const size_t rank = tensor.layout().rank(); rank >= least && rank <= most) return;
  refuse(tensor.name, " has shape ", tensor.layout().shape, ", but its rank must be ", least,
         least == most ? "" : concat(" to ", most));
}

}  // namespace emu
