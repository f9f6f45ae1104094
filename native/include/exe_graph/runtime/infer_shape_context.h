// What an InferShape function takes.
#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  PYACL_INPUT_GETTERS(const Shape*, Shape, shape_of)
  PYACL_INPUT_GETTERS(const Tensor*, Tensor, tensor_of)

  Shape* GetOutputShape(size_t index) {
    Instance* const output = node_.outputs.instances.at(index);
    if (output) output->is_inferred = true;
    return shape_of(output);
  }

 private:
  static Shape* shape_of(Instance* of) { return of ? &of->tensor.MutableOriginShape() : nullptr; }
  static Tensor* tensor_of(Instance* of) { return member(of, &Instance::tensor); }
};

}  // namespace gert
