// Operators that are a sequence of copies, fills and routines on views of their tensors.
#pragma once

#include "ops/composite/routine.h"
#include "ops/framework/loops.h"
#include "ops/framework/promotion.h"
#include "ops/framework/stages.h"

namespace emu {

class CompositePlan final : public OperatorPlan {
 public:
  using Step = std::function<std::unique_ptr<Work>(const char* name,
                                                   const std::vector<std::byte*>& first_elements)>;

  CompositePlan(const Chip& chip, Dims key);
  ~CompositePlan() override;

  // These check the view. Use `output` also for a tensor that is updated in place.
  View input(const Argument& tensor);
  View output(const Argument& tensor);
  // An output to which a routine gives its shape.
  View resizable(const Argument& tensor);
  // A dense one in the workspace.
  View temporary(const Dims& shape, aclDataType dtype);
  // A temporary with one element.
  View constant(const Scalar& value, aclDataType dtype);
  // A dense copy in that dtype, unless the tensor is one already.
  View dense(const View& tensor, aclDataType dtype);
  View flattened(const View& tensor);
  // The input, or a copy of it if it may share memory with `out`.
  View input_apart_from(const Argument& out, const Argument& tensor);
  // The output, once it has the elements of `self`, which may be the same tensor.
  View output_from(const Argument& self, const Argument& out);

  // `from` broadcasts, and is cast.
  void copy(const View& to, const View& from);
  void fill(const View& to, const Scalar& value);
  void run(Routine routine);
  void add(Step step);

  std::unique_ptr<Work> bind(const char* name, const std::vector<std::byte*>& first) const override;

  bool has_independent_steps = false;

 private:
  const Chip& chip_;
  std::vector<Step> steps_;
  int64_t largest_ = 0;  // The most elements that a tensor has.
};

using Composite = std::unique_ptr<CompositePlan>;

// `key` has the attributes, for the executor cache.
Composite new_composite(const Chip& chip, Dims key = {});

inline Scalar zero_scalar() { return scalar_of(ACL_INT64, int64_t{0}); }

// Checks that several of these operators share.
Dims integers_in(const aclIntArray* array, const char* name);
void check_dtype_among(const Chip& chip, const Argument& tensor, Dtypes choices);
// float32, float16 and, from A2 on, bfloat16.
void check_float(const Chip& chip, const Argument& tensor);
// Every dtype that has arithmetic, and on the 950 some more.
void check_any_number(const Chip& chip, const Argument& tensor, Dtypes on_950 = {});
void check_broadcasts_to(const Argument& tensor, const Dims& shape);
void check_like(const Argument& out, const Argument& self);
void check_rank_between(const Argument& tensor, size_t least, size_t most);

}  // namespace emu
