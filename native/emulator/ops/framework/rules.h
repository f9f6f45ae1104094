// The checks of stage one that operators share. Each names the argument that it refuses.
#pragma once

#include <initializer_list>

#include "acl/error_codes/rt_error_codes.h"
#include "device/chip.h"
#include "ops/framework/executor.h"

namespace emu {

using Dtypes = std::initializer_list<aclDataType>;

// Of an operator that has work to do.
constexpr uint64_t kLeastWorkspace = 512;

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  fail(ACLNN_ERR_PARAM_INVALID, parts...);
}

bool is_one_of(aclDataType dtype, Dtypes choices);

// Whether the chip casts between `dtype` and every other dtype for which this holds.
bool casts_freely(const Chip& chip, aclDataType dtype);

// `name` is the argument that has `dtype`. The error lists the dtypes that pass.
template <class Predicate>
void check_dtype_by(Predicate is_supported, const Chip& chip, const char* name, aclDataType dtype) {
  if (is_supported(dtype)) return;
  std::string choices;
  for (const aclDataType choice : known_dtypes()) {
    if (is_supported(choice)) choices += concat(choices.empty() ? "" : ", ", dtype_name(choice));
  }
  refuse(name, " has dtype ", dtype_name(dtype), ", but ", chip.name, " takes only ", choices);
}

// Most operators take float32, float16, int8, uint8, int32, int64 and bool, and from A2 on
// bfloat16. It takes `further` on every chip, and `on_950` there.
bool is_usual(const Chip& chip, aclDataType dtype, Dtypes further, Dtypes on_950 = {});
void check_dtype(const Chip& chip, const Argument& tensor, Dtypes further, Dtypes on_950 = {});
// The same without bool.
void check_number(const Chip& chip, const Argument& tensor, Dtypes further, Dtypes on_950 = {});
// Refuses an output that cannot hold a result of that dtype.
void check_cast(aclDataType result, const Argument& out);
void check_same_dtype(const Argument& out, const Argument& input);
void check_index_dtype(const Argument& index);
void check_public_format(const Argument& tensor);

void check_sizes(const Argument& tensor);
// Also checks the sizes.
void check_rank(const Argument& tensor);
void check_shape(const Argument& out, const Dims& expected,
                 aclError code = ACLNN_ERR_PARAM_INVALID);
// The same, but a single element may have any rank.
void check_result_shape(const Argument& out, const Dims& expected);
// The layout of a tensor that must have one element, as that of a 0-d tensor.
Layout single_element(const Argument& tensor);
// The shape that all of them broadcast to.
Dims broadcast_shape(std::initializer_list<const Argument*> tensors);
// Returns `dim` counted from the front.
size_t check_dim(int64_t dim, const Argument& self);

// A 0-d tensor counts as one of shape [1].
const Dims& at_least_1d(const Dims& dims);

// For an operator that has work to do. Checks the views, and gives the plan the workspace and the
// repeatability that follow from them.
void plan_views(const Chip& chip, OperatorPlan& plan, std::initializer_list<const Argument*> inputs,
                const Argument& out);
// The same for one tensor. `if_outside` is the status for a view that leaves its storage.
void plan_input(OperatorPlan& plan, const Argument& input, bool is_made_dense,
                aclError if_outside = ACLNN_ERR_INNER_NULLPTR);
void plan_output(const Chip& chip, OperatorPlan& plan, const Argument& output,
                 aclError if_outside = ACLNN_ERR_INNER_NULLPTR);

// What one temporary of that shape adds to a workspace.
uint64_t temporary_bytes(const Layout& layout, aclDataType dtype);
inline uint64_t temporary_bytes(const Layout& layout) {
  return temporary_bytes(layout, layout.dtype);
}

}  // namespace emu
