// What the contexts of all host functions share. compute_node_info.h explains the two indices.
#pragma once

#include "exe_graph/runtime/compute_node_info.h"

typedef unsigned int UINT32;
typedef UINT32 KernelStatus;

namespace gert {

// A TilingParse function may take its context as this, and cast it.
class KernelContext {};

class ExtendedKernelContext : protected KernelContext {
 public:
  explicit ExtendedKernelContext(const pyacl::op::Node& node) : node_(node), info_(node) {}

  const ComputeNodeInfo* GetComputeNodeInfo() const { return &info_; }
  const char* GetNodeType() const { return info_.GetNodeType(); }
  const char* GetNodeName() const { return info_.GetNodeName(); }
  const RuntimeAttrs* GetAttrs() const { return info_.GetAttrs(); }
  size_t GetComputeNodeInputNum() const { return info_.GetInputsNum(); }
  size_t GetComputeNodeOutputNum() const { return info_.GetOutputsNum(); }
  // Only a graph has kernels in this sense.
  const char* GetKernelName() const { return nullptr; }
  const char* GetKernelType() const { return nullptr; }

  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t ir_index) const {
    return info_.GetInputInstanceInfo(ir_index);
  }
  const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t ir_index) const {
    return info_.GetOutputInstanceInfo(ir_index);
  }

  // As on CANN, these two are not null for an absent tensor. Its type is DT_UNDEFINED.
  const CompileTimeTensorDesc* GetInputDesc(size_t index) const {
    return info_.GetInputTdInfo(index);
  }
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const {
    return info_.GetOutputTdInfo(index);
  }

  const CompileTimeTensorDesc* GetDynamicInputDesc(size_t ir_index, size_t relative_index) const {
    return member(node_.inputs.find(ir_index, relative_index), &Instance::description);
  }
  const CompileTimeTensorDesc* GetRequiredInputDesc(size_t ir_index) const {
    return GetDynamicInputDesc(ir_index, 0);
  }
  const CompileTimeTensorDesc* GetOptionalInputDesc(size_t ir_index) const {
    return GetDynamicInputDesc(ir_index, 0);
  }

 protected:
  using Instance = pyacl::op::Instance;

  const pyacl::op::Node& node_;

 private:
  ComputeNodeInfo info_;
};

}  // namespace gert

// Declares the four ways to ask for something of an input: by instance index, and by IR index for
// each kind of input. `get` takes the instance, which is null if it is absent.
#define PYACL_INPUT_GETTERS(Result, Name, get)                                        \
  Result GetInput##Name(size_t index) const { return get(node_.inputs.find(index)); } \
  Result GetDynamicInput##Name(size_t ir_index, size_t relative_index) const {        \
    return get(node_.inputs.find(ir_index, relative_index));                          \
  }                                                                                   \
  Result GetRequiredInput##Name(size_t ir_index) const {                              \
    return GetDynamicInput##Name(ir_index, 0);                                        \
  }                                                                                   \
  Result GetOptionalInput##Name(size_t ir_index) const {                              \
    return GetDynamicInput##Name(ir_index, 0);                                        \
  }
