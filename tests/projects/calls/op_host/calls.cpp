// Three operators that between them have every kind of parameter.
#include <cstring>

#include "../op_kernel/calls_tiling.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

// y = x * scale + bias + sum(shifts) + extra. `quirk` makes the tiling misbehave.
ge::graphStatus TileAffine(gert::TilingContext* context) {
  static int runs = 0;
  const char* quirk = context->GetAttrs()->GetStr(1);
  const auto is = [&](const char* name) { return std::strcmp(quirk, name) == 0; };
  auto* tiling = context->GetTilingData<AffineTiling>();
  tiling->count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  if (is("refuse")) {
    OP_LOGE("Affine", "cannot tile %ld elements", tiling->count);
    return ge::GRAPH_FAILED;
  }
  if (is("short")) tiling->count = 17;
  if (is("long")) tiling->count += 1;
  tiling->shift = *context->GetAttrs()->GetFloat(0) + (is("count") ? ++runs : 0);
  const gert::Tensor* shifts = context->GetOptionalInputTensor(3);
  for (int64_t i = 0; shifts && !is("blind") && i < shifts->GetShapeSize(); ++i) {
    tiling->shift += shifts->GetData<int64_t>()[i];
  }

  const size_t system =
      platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetLibApiWorkSpaceSize();
  const size_t own = tiling->count * sizeof(float);
  size_t& workspace = *context->GetWorkspaceSizes(is("two workspaces") ? 2 : 1);
  workspace = is("unused workspace") || is("no system part") ? own : 0;
  if (is("workspace")) workspace = system + own;
  if (is("small workspace")) workspace = system + own - 32;
  if (is("only system part")) workspace = system;
  tiling->stages = (workspace && !is("unused workspace")) || is("no workspace");
  context->SetBlockDim(is("no blocks") ? 0 : is("many blocks") ? 65536 : 1);
  context->SetTilingKey(is("other key") ? 5 : 1);
  if (is("much UB")) context->SetDynUBufSize(1 << 20);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus TileLists(gert::TilingContext* context) {
  int64_t& members = context->GetTilingData<ListTiling>()->members;
  for (members = 0; context->GetDynamicInputShape(0, members);) ++members;
  context->SetBlockDim(1);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus TilePositives(gert::TilingContext* context) {
  auto* tiling = context->GetTilingData<StridedTiling>();
  tiling->count = context->GetInputShape(0)->GetStorageShape().GetDim(0);
  tiling->stride = context->InputIsView(0) ? context->GetInputStride(0)->GetStride(0) : 1;
  context->SetNeedAtomic(true);
  context->SetBlockDim(1);
  return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

class Affine : public OpDef {
 public:
  explicit Affine(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Input("scale").Scalar().To("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Input("shifts")
        .ParamType(OPTIONAL)
        .ValueDepend(OPTIONAL)
        .DataType({ge::DT_INT64})
        .Format({ge::FORMAT_ND});
    Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Attr("extra").AttrType(OPTIONAL).Float(0);
    Attr("quirk").AttrType(OPTIONAL).String("none");
    AICore().SetTiling(TileAffine).AddConfig("ascend950");
  }
};
OP_ADD(Affine);

// olds[i] = xs[i], and then xs[i] *= factors[i].
class ScaleAll : public OpDef {
 public:
  explicit ScaleAll(const char* name) : OpDef(name) {
    Input("xs")
        .ParamType(DYNAMIC)
        .DataType({ge::DT_FLOAT})
        .Format({ge::FORMAT_ND})
        .AutoContiguous();
    Input("factors").ScalarList().To(ge::DT_FLOAT).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("xs").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("olds").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    AICore().SetTiling(TileLists).AddConfig("ascend950");
  }
};
OP_ADD(ScaleAll);

// The positive elements of x, and in `marks` a 1 at their places and else -7.
class Positives : public OpDef {
 public:
  explicit Positives(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND}).IgnoreContiguous();
    Output("values").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND}).OutputShapeDependOnCompute();
    Output("marks")
        .DataType({ge::DT_INT16})
        .Format({ge::FORMAT_ND})
        .InitValue({ScalarType::INT16, -7});
    AICore().SetTiling(TilePositives).AddConfig("ascend950");
  }
};
OP_ADD(Positives);

}  // namespace ops
