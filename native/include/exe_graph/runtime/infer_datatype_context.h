// What an InferDataType function takes.
#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  PYACL_INPUT_GETTERS(ge::DataType, DataType, type_of)

  ge::DataType GetOutputDataType(size_t index) const {
    return type_of(node_.outputs.instances.at(index));
  }
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
    Instance* const output = node_.outputs.instances.at(index);
    if (!output) return ge::GRAPH_FAILED;
    output->description.SetDataType(type);
    output->is_inferred = true;
    return ge::GRAPH_SUCCESS;
  }

 private:
  static ge::DataType type_of(const Instance* of) {
    return of ? of->description.GetDataType() : ge::DT_UNDEFINED;
  }
};

}  // namespace gert
