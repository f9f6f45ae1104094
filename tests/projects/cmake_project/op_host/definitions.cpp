#include "register/op_def_registry.h"

namespace ops {

struct Shift : OpDef {
  explicit Shift(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    AICore().AddConfig("ascend910b");
  }
};
OP_ADD(Shift);

using Product = Shift;
OP_ADD(Product);

}  // namespace ops
