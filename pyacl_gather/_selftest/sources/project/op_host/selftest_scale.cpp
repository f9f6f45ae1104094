// y = x * factor, for rows of 64 elements. `facts` tells what the tiling and the kernel have seen.
#include "../op_kernel/selftest_scale_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

using platform_ascendc::CoreMemType;

ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  if (shape.GetDimNum() != 2 || shape.GetDim(1) != kRowLength) return ge::GRAPH_FAILED;
  const float factor = *context->GetAttrs()->GetAttrPointer<float>(0);
  const int64_t user_bytes = *context->GetAttrs()->GetAttrPointer<int64_t>(1);

  platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  auto* data = context->GetTilingData<SelftestScaleTiling>();
  *data = SelftestScaleTiling{};
  data->figures[0] = platform.GetCoreNum();
  data->figures[1] = platform.GetCoreNumAic();
  data->figures[2] = platform.GetCoreNumAiv();
  platform.GetCoreMemSize(CoreMemType::UB, data->figures[3]);
  platform.GetCoreMemSize(CoreMemType::L1, data->figures[4]);
  platform.GetCoreMemSize(CoreMemType::L2, data->figures[5]);
  data->figures[6] = platform.GetLibApiWorkSpaceSize();
  data->figures[7] = context->GetRawTilingData()->GetCapacity();
  data->factor = factor < 0 ? -factor : factor;

  context->SetTilingKey(factor < 0 ? 2 : 1);
  context->SetBlockDim(static_cast<uint32_t>(shape.GetDim(0)));
  context->GetWorkspaceSizes(1)[0] = user_bytes ? data->figures[6] + user_bytes : 0;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  *context->GetOutputShape(1) = gert::Shape({kFactCount});
  return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

class SelftestScale : public OpDef {
 public:
  explicit SelftestScale(const char* name) : OpDef(name) {
    Input("x")
        .ParamType(REQUIRED)
        .DataType({ge::DT_FLOAT, ge::DT_FLOAT16})
        .Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Output("y")
        .ParamType(REQUIRED)
        .DataType({ge::DT_FLOAT, ge::DT_FLOAT16})
        .Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Output("facts")
        .ParamType(REQUIRED)
        .DataType({ge::DT_UINT64, ge::DT_UINT64})
        .Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Attr("factor").AttrType(OPTIONAL).Float(2);
    Attr("user_bytes").AttrType(OPTIONAL).Int(0);
    SetInferShape(InferShape);
    AICore().SetTiling(Tile);
    for (const char* chip : {"ascend910b", "ascend910_93", "ascend950", "ascend350"})
      AICore().AddConfig(chip);
  }
};

OP_ADD(SelftestScale);

}  // namespace ops
