#include "ops/framework/rules.h"

#include <algorithm>

#include "ops/framework/loops.h"
#include "ops/framework/promotion.h"

namespace emu {
namespace {

// Views whose effect on a device is unknown are refused too.
void check_view(const Argument& tensor, bool is_output, aclError if_outside) {
  const char* name = tensor.name;
  const Layout& view = tensor.layout();
  for (size_t axis = 0; axis < view.rank(); ++axis) {
    if (view.shape[axis] == 1) continue;
    if (view.strides[axis] < 0) {
      refuse(name, " has strides ", view.strides, ", but they cannot be negative; copy it first");
    }
    if (is_output && view.strides[axis] == 0) {
      refuse(name, " has strides ", view.strides, ", so its elements overlap");
    }
  }
  if (view.offset < 0) refuse(name, " has offset ", view.offset, ", but it cannot be negative");
  if (!view.is_dense() && view.end() > view.storage_elements()) {
    fail(if_outside, name, " with shape ", view.shape, ", strides ", view.strides, " and offset ",
         view.offset, " reaches outside its storage of shape ", view.storage_shape);
  }
}

[[noreturn]] void refuse_broadcast(std::initializer_list<const Argument*> tensors) {
  std::string names, shapes;
  size_t left = tensors.size();
  for (const Argument* tensor : tensors) {
    const char* separator = --left == 0 ? "" : left == 1 ? " and " : ", ";
    names += concat(tensor->name, separator);
    shapes += concat(tensor->layout().shape, separator);
  }
  refuse(names, " have shapes ", shapes, ", which do not broadcast");
}

}  // namespace

bool is_one_of(aclDataType dtype, Dtypes choices) {
  return std::find(choices.begin(), choices.end(), dtype) != choices.end();
}

bool casts_freely(const Chip& chip, aclDataType dtype) {
  return is_one_of(dtype, {ACL_BOOL, ACL_INT8, ACL_UINT8, ACL_INT16, ACL_UINT16, ACL_INT32,
                           ACL_UINT32, ACL_INT64, ACL_UINT64, ACL_FLOAT16, ACL_FLOAT, ACL_DOUBLE,
                           ACL_COMPLEX64, ACL_COMPLEX128}) ||
         (chip.is_a2_or_later() && dtype == ACL_BF16);
}

bool is_usual(const Chip& chip, aclDataType dtype, Dtypes further, Dtypes on_950) {
  return is_one_of(dtype,
                   {ACL_FLOAT, ACL_FLOAT16, ACL_INT8, ACL_UINT8, ACL_INT32, ACL_INT64, ACL_BOOL}) ||
         is_one_of(dtype, further) || (chip.is_a2_or_later() && dtype == ACL_BF16) ||
         (chip.traits().is_regbase && is_one_of(dtype, on_950));
}

void check_dtype(const Chip& chip, const Argument& tensor, Dtypes further, Dtypes on_950) {
  const auto is_supported = [&](aclDataType dtype) {
    return is_usual(chip, dtype, further, on_950);
  };
  check_dtype_by(is_supported, chip, tensor.name, tensor.layout().dtype);
}

void check_number(const Chip& chip, const Argument& tensor, Dtypes further, Dtypes on_950) {
  const auto is_supported = [&](aclDataType dtype) {
    return dtype != ACL_BOOL && is_usual(chip, dtype, further, on_950);
  };
  check_dtype_by(is_supported, chip, tensor.name, tensor.layout().dtype);
}

void check_cast(aclDataType result, const Argument& out) {
  if (can_cast(result, out.layout().dtype)) return;
  refuse(out.name, " has dtype ", dtype_name(out.layout().dtype), ", but the result is ",
         dtype_name(result), ", which cannot be cast to that");
}

void check_same_dtype(const Argument& out, const Argument& input) {
  if (out.layout().dtype == input.layout().dtype) return;
  refuse(out.name, " has dtype ", dtype_name(out.layout().dtype), ", but must have that of ",
         input.name, ", ", dtype_name(input.layout().dtype));
}

void check_index_dtype(const Argument& index) {
  const aclDataType dtype = index.layout().dtype;
  if (is_one_of(dtype, {ACL_INT32, ACL_INT64})) return;
  refuse(index.name, " has dtype ", dtype_name(dtype), ", but must be int32 or int64");
}

void check_public_format(const Argument& tensor) {
  const aclFormat format = tensor.layout().format;
  for (const aclFormat hidden :
       {ACL_FORMAT_NC1HWC0, ACL_FORMAT_NC1HWC0_C04, ACL_FORMAT_NDC1HWC0, ACL_FORMAT_FRACTAL_Z,
        ACL_FRACTAL_Z_3D, ACL_FORMAT_FRACTAL_NZ, ACL_FORMAT_FRACTAL_NZ_C0_2,
        ACL_FORMAT_FRACTAL_NZ_C0_4, ACL_FORMAT_FRACTAL_NZ_C0_8, ACL_FORMAT_FRACTAL_NZ_C0_16,
        ACL_FORMAT_FRACTAL_NZ_C0_32}) {
    if (format != hidden) continue;
    refuse(tensor.name, " has the private format ", int{format}, "; use ACL_FORMAT_ND");
  }
}

void check_sizes(const Argument& tensor) {
  const Dims& shape = tensor.layout().shape;
  if (std::none_of(shape.begin(), shape.end(), [](int64_t size) { return size < 0; })) return;
  refuse(tensor.name, " has shape ", shape, ", but sizes cannot be negative");
}

void check_rank(const Argument& tensor) {
  const size_t rank = tensor.layout().rank();
  if (rank > kMaxRank) refuse(tensor.name, " has rank ", rank, ", but the most is ", kMaxRank);
  check_sizes(tensor);
}

void check_shape(const Argument& out, const Dims& expected, aclError code) {
  if (out.layout().shape == expected) return;
  fail(code, out.name, " has shape ", out.layout().shape, ", but the result has shape ", expected);
}

void check_result_shape(const Argument& out, const Dims& expected) {
  const bool is_single =
      std::all_of(expected.begin(), expected.end(), [](int64_t size) { return size == 1; });
  if (!is_single || out.layout().elements() != 1) check_shape(out, expected);
}

Layout single_element(const Argument& tensor) {
  const Layout& layout = tensor.layout();
  check_rank(tensor);
  if (layout.elements() != 1) {
    refuse(tensor.name, " has shape ", layout.shape, ", but must have one element");
  }
  check_view(tensor, false, ACLNN_ERR_INNER_NULLPTR);
  Layout single;
  single.dtype = layout.dtype;
  return single;
}

Dims broadcast_shape(std::initializer_list<const Argument*> tensors) {
  Dims shape;
  for (const Argument* tensor : tensors) {
    if (!broadcast_into(shape, tensor->layout().shape)) refuse_broadcast(tensors);
  }
  return shape;
}

size_t check_dim(int64_t dim, const Argument& self) {
  const Dims& shape = self.layout().shape;
  const auto rank = static_cast<int64_t>(at_least_1d(shape).size());
  if (dim < -rank || dim >= rank) {
    refuse("dim is ", dim, ", but must lie in [", -rank, ", ", rank - 1, "] for self of shape ",
           shape);
  }
  return dim < 0 ? dim + rank : dim;
}

const Dims& at_least_1d(const Dims& dims) {
  static const Dims& one = *new Dims{1};
  return dims.empty() ? one : dims;
}

void plan_views(const Chip& chip, OperatorPlan& plan, std::initializer_list<const Argument*> inputs,
                const Argument& out) {
  plan.workspace_bytes = kLeastWorkspace;
  // Kernels before the 950 read dense tensors only.
  for (const Argument* input : inputs) plan_input(plan, *input, !chip.traits().is_regbase);
  plan_output(chip, plan, out);
}

void plan_input(OperatorPlan& plan, const Argument& input, bool is_made_dense,
                aclError if_outside) {
  check_view(input, false, if_outside);
  if (is_made_dense && !input.layout().is_dense()) {
    plan.workspace_bytes += temporary_bytes(input.layout());
  }
}

void plan_output(const Chip& chip, OperatorPlan& plan, const Argument& output,
                 aclError if_outside) {
  check_view(output, true, if_outside);
  const Layout& result = output.layout();
  if (!result.is_dense()) {
    plan.workspace_bytes += temporary_bytes(result);
  } else if (!chip.is_a2_or_later() && result.end() < result.storage_elements()) {
    plan.not_repeatable_because = "an output ends before its storage does, which takes a copy step";
  }
}

uint64_t temporary_bytes(const Layout& layout, aclDataType dtype) {
  constexpr int64_t kMoreThanAnyDevice = int64_t{1} << 56;
  const int64_t bytes = saturating_multiply(layout.elements(), item_size(dtype));
  return round_up(std::min(bytes, kMoreThanAnyDevice) + 32, 512);
}

}  // namespace emu
