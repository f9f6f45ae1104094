// Shape inference for an operator whose first output has the shape of its first input.
#pragma once

#include "exe_graph/runtime/infer_shape_context.h"
#include "op_common/op_host/util/opbase_export.h"

namespace pyacl::op_common {
ge::graphStatus infer_broadcast(gert::InferShapeContext* context, size_t inputs);
}

namespace Ops::Base {

inline ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
  return pyacl::op_common::infer_broadcast(context, 1);
}

}  // namespace Ops::Base
