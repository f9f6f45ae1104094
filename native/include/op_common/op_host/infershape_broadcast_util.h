// Shape inference by NumPy's rules of broadcasting.
#pragma once

#include <stddef.h>

#include <vector>

#include "exe_graph/runtime/infer_shape_context.h"
#include "op_common/op_host/util/opbase_export.h"

namespace pyacl::op_common {
bool broadcast(const std::vector<const gert::Shape*>& shapes, gert::Shape* result);
ge::graphStatus infer_broadcast(gert::InferShapeContext* context, size_t inputs);
}  // namespace pyacl::op_common

namespace Ops::Base {

inline bool BroadcastShape(const std::vector<const gert::Shape*>& inShapes, gert::Shape* outShape) {
  return pyacl::op_common::broadcast(inShapes, outShape);
}

inline bool BroadcastShape(const gert::Shape* in1Shape, const gert::Shape* in2Shape,
                           gert::Shape* outShape) {
  return pyacl::op_common::broadcast({in1Shape, in2Shape}, outShape);
}

// Sets the first output from the first `inputNum` inputs.
inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputNum) {
  return pyacl::op_common::infer_broadcast(context, inputNum);
}

inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) {
  return pyacl::op_common::infer_broadcast(context, 2);
}

}  // namespace Ops::Base
