// Small operators, which between them have each kind of input, output and attribute.
#include <cstdio>

#include "../op_kernel/tiling.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"

namespace {

Counts& Start(gert::TilingContext* context) {
  context->SetBlockDim(1);
  context->GetWorkspaceSizes(1)[0] = 0;
  Counts& counts = *context->GetTilingData<Counts>();
  counts = {context->GetInputShape(0)->GetStorageShape().GetShapeSize(), 0, 0, 0};
  return counts;
}

ge::graphStatus SameShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus TileFlip(gert::TilingContext* context) {
  static int64_t runs = 0;
  Counts& counts = Start(context);
  counts.runs = ++runs;
  counts.scale = *context->GetAttrs()->GetFloat(0);
  counts.other = context->GetOptionalInputShape(1) != nullptr;
  if (counts.scale == 13) {
    OP_LOGE(context, "13 is unlucky");
    return ge::GRAPH_FAILED;
  }
  context->SetTilingKey(counts.scale == 14 ? 14 : 1);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferFlip(gert::InferShapeContext* context) {
  if (context->GetInputShape(0)->GetDimNum() > 2) {
    OP_LOGE(context, "too many axes");
    return ge::GRAPH_FAILED;
  }
  *context->GetOutputShape(1) = gert::Shape{1};
  return SameShape(context);
}

int64_t SumOfValues(const gert::Tensor* tensor) {
  int64_t sum = 0;
  for (int64_t i = 0; i < tensor->GetShapeSize(); ++i) sum += tensor->GetData<int64_t>()[i];
  return sum;
}

ge::graphStatus TileHead(gert::TilingContext* context) {
  Start(context).length = SumOfValues(context->GetInputTensor(1));
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferHead(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = gert::Shape{SumOfValues(context->GetInputTensor(1))};
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus TilePlain(gert::TilingContext* context) {
  Start(context);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus TileDeal(gert::TilingContext* context) {
  Start(context).other = *context->GetAttrs()->GetInt(0);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferDeal(gert::InferShapeContext* context) {
  const int64_t parts = *context->GetAttrs()->GetInt(0);
  for (int64_t i = 0; i < parts; ++i) {
    *context->GetOutputShape(i) = gert::Shape{context->GetInputShape(0)->GetShapeSize() / parts};
  }
  return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

// y = scale * x, reversed, + bias + OFFSET; and first = x[0].
struct Flip : OpDef {
  explicit Flip(const char* name) : OpDef(name) {
    const std::vector<ge::DataType> in = {ge::DT_FLOAT, ge::DT_INT32, ge::DT_INT32};
    const std::vector<ge::DataType> out = {ge::DT_FLOAT, ge::DT_INT32, ge::DT_FLOAT};
    Input("x").ParamType(REQUIRED).DataType(in).FormatList({ge::FORMAT_ND});
    Input("bias").ParamType(OPTIONAL).DataType(in).FormatList({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType(out).FormatList({ge::FORMAT_ND});
    Output("first").ParamType(REQUIRED).DataType(in).FormatList({ge::FORMAT_ND});
    Attr("scale").AttrType(OPTIONAL).Float(1.0);
    SetInferShape(InferFlip);
    AICore().SetTiling(TileFlip).AddConfig("ascend950");
    AICore().AddConfig("ascend910b");
  }
};

// The first sum(lengths) elements. Only one of the two declares ValueDepend.
template <bool kIsDeclared>
struct HeadOf : OpDef {
  explicit HeadOf(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Input("lengths").ParamType(REQUIRED).DataType({ge::DT_INT64}).Format({ge::FORMAT_ND});
    if (kIsDeclared) Input("lengths").ValueDepend(REQUIRED);
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    OpAICoreConfig config;
    config.ExtendCfgInfo("opFile.value", "head").ExtendCfgInfo("opInterface.value", "head");
    AICore().AddConfig("ascend950", config);
  }
};
using Head = HeadOf<true>;
using OwnHead = HeadOf<false>;

// x += by, in place.
struct Bump : OpDef {
  explicit Bump(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    Input("by").ParamType(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND}).Scalar();
    Output("x").ParamType(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    AICore().SetTiling(TilePlain).AddConfig("ascend950");
  }
};

// ys[i] = x[i::parts]
struct Deal : OpDef {
  explicit Deal(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("ys").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Attr("parts").AttrType(REQUIRED).Int();
    SetInferShape(InferDeal);
    AICore().SetTiling(TileDeal).AddConfig("ascend950");
  }
};

// The sum of a list. It infers nothing.
struct Total : OpDef {
  explicit Total(const char* name) : OpDef(name) {
    Input("xs").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    AICore().SetTiling(TilePlain).AddConfig("ascend950");
  }
};

OP_ADD(Flip);
OP_ADD(Head);
OP_ADD(OwnHead);
OP_ADD(Bump);
OP_ADD(Deal);
OP_ADD(Total);

IMPL_OP(Head).InferShape(InferHead).Tiling(TileHead);
IMPL_OP(OwnHead).InferShape(InferHead).InputsDataDependency({1}).Tiling(TileHead);

}  // namespace ops
