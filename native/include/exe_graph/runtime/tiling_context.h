// What a tiling function takes.
#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"
#include "exe_graph/runtime/tiling_data.h"

namespace fe {
class PlatFormInfos;
}

namespace gert {

struct Dim3 {
  Dim3(uint32_t first, uint32_t second = 1, uint32_t third = 1) : x(first), y(second), z(third) {}

  uint32_t x, y, z;
};

}  // namespace gert

namespace pyacl::op {

constexpr size_t kMostWorkspaces = 20;

// What a tiling function gets beside its node, and what it decides, with CANN's defaults.
struct TilingState {
  fe::PlatFormInfos* platform;
  const void* compile_info;
  gert::TilingData* data;

  uint64_t key = 0;
  uint32_t blocks = 0;
  uint32_t aicpu_blocks = 0;
  uint32_t schedule_mode = 0;
  uint32_t dynamic_ub_bytes = 0;
  int32_t condition = 0;
  bool needs_atomic = false;
  gert::Dim3 simt_grid{0, 0, 0};
  gert::Dim3 simt_block{0, 0, 0};
  size_t workspace_count = 0;
  size_t workspaces[kMostWorkspaces] = {};
};

}  // namespace pyacl::op

namespace gert {

class TilingContext : public ExtendedKernelContext {
 public:
  TilingContext(const pyacl::op::Node& node, pyacl::op::TilingState& state)
      : ExtendedKernelContext(node), state_(state) {}

  PYACL_INPUT_GETTERS(const StorageShape*, Shape, shape_of)
  PYACL_INPUT_GETTERS(const Tensor*, Tensor, tensor_of)
  PYACL_INPUT_GETTERS(const Stride*, Stride, strides_of)
  PYACL_INPUT_GETTERS(int64_t, Offset, offset_of)
  bool InputIsView(size_t index) const { return is_view(node_.inputs.find(index)); }
  bool DynamicInputIsView(size_t ir_index, size_t relative_index) const {
    return is_view(node_.inputs.find(ir_index, relative_index));
  }
  bool RequiredInputIsView(size_t ir_index) const { return DynamicInputIsView(ir_index, 0); }
  bool OptionalInputIsView(size_t ir_index) const { return DynamicInputIsView(ir_index, 0); }

  const StorageShape* GetOutputShape(size_t index) const { return shape_of(output(index)); }
  const Stride* GetOutputStride(size_t index) const { return strides_of(output(index)); }
  int64_t GetOutputOffset(size_t index) const { return offset_of(output(index)); }
  bool OutputIsView(size_t index) const { return is_view(output(index)); }

  fe::PlatFormInfos* GetPlatformInfo() const { return state_.platform; }
  // The emulator has no setting that asks for deterministic results.
  int32_t GetDeterministic() const { return 0; }
  int32_t GetDeterministicLevel() const { return 0; }
  // Null unless the operator has a TilingParse function.
  const void* GetCompileInfo() const { return state_.compile_info; }
  template <class T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(GetCompileInfo());
  }

#define PYACL_DECISION(T, Name, field)         \
  T Get##Name() const { return state_.field; } \
  ge::graphStatus Set##Name(T value) { return decide(state_.field, value); }
  PYACL_DECISION(uint64_t, TilingKey, key)
  PYACL_DECISION(uint32_t, BlockDim, blocks)
  PYACL_DECISION(uint32_t, SimdNumBlocks, blocks)
  PYACL_DECISION(uint32_t, AicpuBlockDim, aicpu_blocks)
  PYACL_DECISION(uint32_t, AicpuNumBlocks, aicpu_blocks)
  PYACL_DECISION(uint32_t, ScheduleMode, schedule_mode)
  PYACL_DECISION(uint32_t, LocalMemorySize, dynamic_ub_bytes)
  PYACL_DECISION(uint32_t, DynUBufSize, dynamic_ub_bytes)
  PYACL_DECISION(int32_t, TilingCond, condition)
#undef PYACL_DECISION

  bool NeedAtomic() const { return state_.needs_atomic; }
  const Dim3* GetSimtGridDim() const { return &state_.simt_grid; }
  const Dim3* GetSimtBlockDim() const { return &state_.simt_block; }
  ge::graphStatus SetNeedAtomic(bool needs) { return decide(state_.needs_atomic, needs); }
  ge::graphStatus SetSimtGridDim(const Dim3& dim) { return decide(state_.simt_grid, dim); }
  ge::graphStatus SetSimtBlockDim(const Dim3& dim) { return decide(state_.simt_block, dim); }

  TilingData* GetRawTilingData() { return state_.data; }
  // Sets the data's size too. As on CANN, no constructor of T runs.
  template <class T>
  T* GetTilingData() {
    state_.data->SetDataSize(0);
    return static_cast<T*>(state_.data->Expand(sizeof(T)));
  }

  size_t GetWorkspaceNum() const { return state_.workspace_count; }
  size_t* GetWorkspaceSizes(size_t count) {
    if (count > pyacl::op::kMostWorkspaces) {
      pyacl::op::refuse("it asked for %zu workspaces, and CANN has room for %zu", count,
                        pyacl::op::kMostWorkspaces);
      return nullptr;
    }
    state_.workspace_count = count;
    return state_.workspaces;
  }

 private:
  template <class T>
  static ge::graphStatus decide(T& field, const T& value) {
    field = value;
    return ge::GRAPH_SUCCESS;
  }

  Instance* output(size_t index) const { return node_.outputs.find(index); }
  static StorageShape* shape_of(Instance* of) { return of ? &of->tensor.GetShape() : nullptr; }
  static Tensor* tensor_of(Instance* of) { return member(of, &Instance::tensor); }
  static Stride* strides_of(Instance* of) { return member(of, &Instance::strides); }
  static int64_t offset_of(const Instance* of) { return of ? of->offset : -1; }
  static bool is_view(const Instance* of) { return of && of->is_view; }

  pyacl::op::TilingState& state_;
};

}  // namespace gert
