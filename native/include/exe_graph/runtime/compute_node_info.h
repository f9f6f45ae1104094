// One call of an operator: its tensors and attributes.
//
// An IR index counts the inputs of the definition. An instance index counts tensors: a dynamic
// input takes one for each of its tensors, and any other takes one, even if it is absent.
#pragma once

#include "exe_graph/runtime/runtime_attrs.h"

namespace gert {

// The instances of one input or output of the definition.
class AnchorInstanceInfo {
 public:
  AnchorInstanceInfo() = default;
  AnchorInstanceInfo(uint32_t start, uint32_t count) : start_(start), count_(count) {}

  size_t GetInstanceStart() const { return start_; }
  size_t GetInstanceNum() const { return count_; }
  void SetInstanceStart(uint32_t start) { start_ = start; }
  void SetInstantiationNum(uint32_t count) { count_ = count; }

 private:
  uint32_t start_ = 0;
  uint32_t count_ = 0;
};

class CompileTimeTensorDesc : public pyacl::op::TypeAndFormat {
 public:
  bool IsExist() const { return exists_; }
  void SetExist(bool exists) { exists_ = exists; }

 private:
  bool exists_ = true;
};

}  // namespace gert

namespace pyacl::op {

struct Instance {
  gert::CompileTimeTensorDesc description;
  gert::Tensor tensor;
  gert::Stride strides;
  int64_t offset = 0;
  bool is_view = false;
  gert::Range<gert::Shape> shape_range;
  gert::Range<gert::Tensor> tensor_range;
  // Whether inference has asked for this output, to write it.
  bool is_inferred = false;
};

// The inputs or the outputs.
struct Side {
  Items<gert::AnchorInstanceInfo> anchors;
  Items<Instance> instances;

  // These give null for a tensor that is absent.
  Instance* find(size_t index) const {
    Instance* const instance = instances.at(index);
    return instance && instance->description.IsExist() ? instance : nullptr;
  }
  Instance* find(size_t ir_index, size_t relative_index) const {
    const gert::AnchorInstanceInfo* const anchor = anchors.at(ir_index);
    if (!anchor || relative_index >= anchor->GetInstanceNum()) return nullptr;
    return find(anchor->GetInstanceStart() + relative_index);
  }
};

struct Node {
  const char* type;
  Side inputs;
  Side outputs;
  const gert::RuntimeAttrs* attributes;
};

// A member of an instance that may be null.
template <class T>
T* member(Instance* instance, T Instance::* which) {
  return instance ? &(instance->*which) : nullptr;
}

}  // namespace pyacl::op

namespace gert {

class ComputeNodeInfo {
 public:
  explicit ComputeNodeInfo(const pyacl::op::Node& node) : node_(node) {}
  ComputeNodeInfo(const ComputeNodeInfo&) = delete;

  const char* GetNodeType() const { return node_.type; }
  const char* GetNodeName() const { return node_.type; }
  size_t GetIrInputsNum() const { return node_.inputs.anchors.count; }
  size_t GetIrOutputsNum() const { return node_.outputs.anchors.count; }
  size_t GetInputsNum() const { return node_.inputs.instances.count; }
  size_t GetOutputsNum() const { return node_.outputs.instances.count; }
  const RuntimeAttrs* GetAttrs() const { return node_.attributes; }

  const AnchorInstanceInfo* GetInputInstanceInfo(size_t ir_index) const {
    return node_.inputs.anchors.at(ir_index);
  }
  const AnchorInstanceInfo* GetOutputInstanceInfo(size_t ir_index) const {
    return node_.outputs.anchors.at(ir_index);
  }
  const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const {
    return member(node_.inputs.instances.at(index), &pyacl::op::Instance::description);
  }
  const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const {
    return member(node_.outputs.instances.at(index), &pyacl::op::Instance::description);
  }

 private:
  const pyacl::op::Node& node_;
};

}  // namespace gert
