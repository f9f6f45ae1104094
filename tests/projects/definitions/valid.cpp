// Definitions that CANN accepts.
#include <cmath>

#include "register/op_config_registry.h"
#include "register/op_def_registry.h"

using namespace ge;

#define DEFINE(Type, ...)                           \
  struct Type : OpDef {                             \
    explicit Type(const char* name) : OpDef(name) { \
      AICore().AddConfig("ascend910b");             \
      __VA_ARGS__                                   \
    }                                               \
  };                                                \
  OP_ADD(Type)

namespace ops {

DEFINE(Lists, {
  Input("x").DataTypeList({DT_FLOAT16, DT_FLOAT}).FormatList({FORMAT_ND, FORMAT_NCHW});
  Input("index").DataType({DT_INT32, DT_INT64, DT_INT8});
  Input("like_x").Follow("x");
  Output("y").Follow("like_x");
  Output("count").Follow("index", FollowType::DTYPE);
  Output("mask").DataTypeList({DT_BOOL}).Follow("x", FollowType::SHAPE);
});

DEFINE(Scalars, {
  Input("alpha").Scalar().To("x");
  Input("x").DataTypeList({DT_FLOAT16, DT_FLOAT}).FormatList({FORMAT_NCHW});
  Input("steps").ParamType(OPTIONAL).DataType({DT_BOOL}).ScalarList().To(DT_INT32);
  Output("y").ParamType(OPTIONAL).Follow("x").InitValue({ScalarType::FLOAT32, 1.5});
});

DEFINE(ScalarByChip, {
  Input("alpha").Scalar().To(DT_FLOAT);
  Output("y").DataTypeList({DT_FLOAT});
  OpAICoreConfig config;
  config.Input("alpha").Scalar().To(DT_FLOAT16);
  AICore().AddConfig("Ascend910B", config);
});

DEFINE(FollowByChip, {
  Input("x").DataTypeList({DT_FLOAT});
  Output("y").Follow("x");
  OpAICoreConfig config;
  config.Input("x").DataTypeList({DT_BF16, DT_INT8});
  config.Output("y").DataTypeList({DT_BOOL});
  AICore().AddConfig("ascend910b", config);
});

DEFINE(SharedKernels, {
  Input("x")
      .DataType({DT_FLOAT16, DT_INT16, DT_FLOAT, DT_INT8})
      .DataTypeForBinQuery({DT_INT16, DT_INT16, DT_INT32, DT_INT8});
  Output("y").DataTypeList({DT_BOOL});
});

DEFINE(Attributes, {
  Output("y").DataType({DT_FLOAT});
  Attr("Axis").Int();
  Attr("keep_dims").AttrType(OPTIONAL).Bool(true);
  Attr("seed").AttrType(OPTIONAL).Int(INT64_MIN);
  Attr("epsilon").AttrType(OPTIONAL).Float(1e-5f);
  Attr("mode").AttrType(OPTIONAL).String("\"a\\\n\xe4\xb8\xad");
  Attr("pads").AttrType(OPTIONAL).ListInt({1, -2});
  Attr("range").AttrType(OPTIONAL).ListFloat({0.1f, INFINITY});
  Attr("flips").AttrType(OPTIONAL).ListBool({false, true, true});
  Attr("sizes").ListInt();
});

DEFINE(LSTMStepV2, {
  Input("state").DataType({DT_FLOAT});
  Input("all_gates").ParamType(DYNAMIC).DataType({DT_FLOAT});
  Input("bias").ParamType(VIRTUAL).DataType({DT_FLOAT});
  Output("new_gates").ParamType(DYNAMIC).DataType({DT_FLOAT});
  Output("state").Follow("state");
  Output("mean").ParamType(OPTIONAL).DataType({DT_FLOAT});
});

DEFINE(Versioned, {
  Input("x").DataType({DT_FLOAT, DT_FLOAT});
  Input("sizes").DataType({DT_INT32, DT_INT64}).ValueDepend(REQUIRED);
  Input("weights").ParamType(OPTIONAL).Follow("x").ValueDepend(OPTIONAL).Version(2);
  Attr("mode").AttrType(OPTIONAL).String("sum").Version(1);
  Output("y").Follow("x");
});

DEFINE(Compress, {
  Input("x").DataType({DT_FLOAT});
  Output("y").DataType({DT_FLOAT}).OutputShapeDependOnCompute();
});

graphStatus is_supported(const Operator& node, AscendString&) {
  return node.GetInputDesc(0).GetShape().GetDim(0) == 8 ? GRAPH_SUCCESS : GRAPH_FAILED;
}

DEFINE(ByChip, {
  Input("x").DataType({DT_FLOAT});
  Output("y").DataType({DT_FLOAT});
  OpAICoreConfig config;
  config.Input("x").DataType({DT_BF16, DT_FLOAT}).AutoContiguous();
  config.Output("y").DataType({DT_BF16, DT_FLOAT});
  config.ExtendCfgInfo("opFile.value", "by_chip_apt").DynamicFormatFlag(false);
  AICore().SetCheckSupport(is_supported).AddConfig("ascend950", config);
});

OpAICoreConfig registered() { return OpAICoreConfig().ExtendCfgInfo("opInterface.value", "other"); }
REGISTER_OP_AICORE_CONFIG(ByChip, ascend910_93, registered);
REGISTER_OP_AICORE_CONFIG(ByChip, ascend950, []() { return registered(); });

struct OnlyOnCpu : OpDef {
  explicit OnlyOnCpu(const char* name) : OpDef(name) {
    Input("x").DataType({DT_FLOAT, DT_DOUBLE});
    Output("y").DataType({DT_BOOL});
    AICPU().KernelSo("libcpu.so").UserDefined(true);
  }
};
OP_ADD(OnlyOnCpu);

}  // namespace ops

namespace ge {
REG_OP(Compress)
    .INPUT(x, TensorType({DT_FLOAT, DT_FLOAT16}))
    .OUTPUT(y, TensorType::ALL())
    .ATTR(pads, ListInt, {1, 2})
    .OP_END_FACTORY_REG(Compress)
}
