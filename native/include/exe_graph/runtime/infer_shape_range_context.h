// What an InferShapeRange function takes.
#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

using TensorRange = Range<Tensor>;

class InferShapeRangeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  PYACL_INPUT_GETTERS(const Range<Shape>*, ShapeRange, shapes_of)
  PYACL_INPUT_GETTERS(const TensorRange*, TensorRange, tensors_of)

  Range<Shape>* GetOutputShapeRange(size_t index) {
    Instance* const output = node_.outputs.instances.at(index);
    if (output) output->is_inferred = true;
    return shapes_of(output);
  }

 private:
  static Range<Shape>* shapes_of(Instance* of) { return member(of, &Instance::shape_range); }
  static TensorRange* tensors_of(Instance* of) { return member(of, &Instance::tensor_range); }
};

}  // namespace gert
