// The base of a tiling that is written as a class with a member for each step.
#pragma once

#include <memory>
#include <sstream>

#include "exe_graph/runtime/tiling_context.h"
#include "graph/utils/type_utils.h"
#include "op_common/log/log.h"
#include "platform/soc_spec.h"
#include "tiling/platform/platform_ascendc.h"

#ifdef ASCENDC_OP_TEST
#define ASCENDC_EXTERN_C extern "C"
#else
#define ASCENDC_EXTERN_C
#endif

namespace pyacl::op_common {
std::string describe_tensor(const gert::StorageShape* shape,
                            const gert::CompileTimeTensorDesc* tensor);
std::string describe_tensors(gert::TilingContext* context);
std::string describe_tiling_data(gert::TilingContext* context);
}  // namespace pyacl::op_common

namespace Ops::Base {

struct AiCoreParams {
  uint64_t ubSize = 0, numBlocks = 0, aicNum = 0;
  uint64_t l1Size = 0, l0aSize = 0, l0bSize = 0, l0cSize = 0;
};

struct CompileInfoCommon {
  uint32_t aivNum, aicNum;
  uint64_t ubSize, l1Size, l0aSize, l0bSize, l0cSize, l2CacheSize;
  int64_t coreNum;
  int32_t socVersion;
  uint32_t rsvd;
};

class TilingBaseClass {
 public:
  explicit TilingBaseClass(gert::TilingContext* context) : context_(context) {}
  virtual ~TilingBaseClass() = default;

  virtual void Reset(gert::TilingContext* context) { context_ = context; }

  // Stops at the first step that fails. GRAPH_PARAM_INVALID tells a registry to try its next class.
  ge::graphStatus DoTiling() {
    if (!context_) {
      OP_LOGE("DoTiling", "the tiling class has no context");
      return ge::GRAPH_FAILED;
    }
    ge::graphStatus status = GetShapeAttrsInfo();
    if (status == ge::GRAPH_SUCCESS) status = GetPlatformInfo();
    if (status == ge::GRAPH_SUCCESS) status = IsCapable() ? DoOpTiling() : ge::GRAPH_PARAM_INVALID;
    if (status == ge::GRAPH_SUCCESS) status = DoLibApiTiling();
    if (status == ge::GRAPH_SUCCESS) status = GetWorkspaceSize();
    if (status == ge::GRAPH_SUCCESS) status = PostTiling();
    if (status == ge::GRAPH_SUCCESS) {
      context_->SetTilingKey(GetTilingKey());
      DumpTilingInfo();
    }
    return status;
  }

 protected:
  virtual ge::graphStatus GetShapeAttrsInfo() = 0;
  virtual ge::graphStatus GetPlatformInfo() = 0;
  virtual bool IsCapable() = 0;
  virtual ge::graphStatus DoOpTiling() = 0;
  virtual ge::graphStatus DoLibApiTiling() = 0;
  virtual ge::graphStatus GetWorkspaceSize() = 0;
  virtual ge::graphStatus PostTiling() = 0;
  [[nodiscard]] virtual uint64_t GetTilingKey() const = 0;
  virtual void DumpTilingInfo() { DefaultTilingInfoDump(); }

  int64_t DefaultTilingInfoDump() {
    OP_LOGD(context_, "tiling key %" PRIu64 ", data %s", context_->GetTilingKey(),
            GetTilingDataDebugStr().c_str());
    return 0;
  }

  // The blocks that hold `sliceNum` vector cores, where each cube core comes with several.
  static uint32_t CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) {
    const uint32_t each = aicCoreNum ? aivCoreNum / aicCoreNum : 0;
    return each ? (sliceNum + each - 1) / each : sliceNum;
  }

  template <typename T>
  [[nodiscard]] std::string GetShapeDebugStr(const T& shape) const {
    std::string text = "[";
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
      text += (axis ? ", " : "") + std::to_string(shape.GetDim(axis));
    }
    return text + "]";
  }
  [[nodiscard]] std::string GetTensorDebugStr(const gert::StorageShape* shape,
                                              const gert::CompileTimeTensorDesc* tensor) {
    return pyacl::op_common::describe_tensor(shape, tensor);
  }
  [[nodiscard]] std::string GetTilingContextDebugStr() {
    return pyacl::op_common::describe_tensors(context_);
  }
  [[nodiscard]] std::string GetTilingDataDebugStr() const {
    return pyacl::op_common::describe_tiling_data(context_);
  }

  gert::TilingContext* context_;
  std::unique_ptr<platform_ascendc::PlatformAscendC> ascendcPlatform_;
  uint32_t blockDim_ = 0;
  uint64_t workspaceSize_ = 0;
  uint64_t tilingKey_ = 0;
  AiCoreParams aicoreParams_;
};

}  // namespace Ops::Base
