// Shape inference for reductions over a list of axes.
#pragma once

#include <vector>

#include "exe_graph/runtime/infer_shape_context.h"
#include "op_common/log/log.h"
#include "op_common/op_host/util/shape_util.h"

namespace pyacl::op_common {

ge::graphStatus reduce(const gert::Shape& shape, const std::vector<int64_t>& axes, bool keep,
                       gert::Shape& result);
ge::graphStatus infer_reduce(gert::InferShapeContext* context);

template <class T>
ge::graphStatus reduce(const gert::Shape* shape, const T* axes, int32_t count, bool keep,
                       gert::Shape* result) {
  if (count <= 0) return reduce(*shape, {}, keep, *result);
  if (axes) return reduce(*shape, std::vector<int64_t>(axes, axes + count), keep, *result);
  OP_LOGE("ReduceDims", "the axes have no values on the host: make that input value-dependent");
  return ge::GRAPH_FAILED;
}

}  // namespace pyacl::op_common

namespace Ops::Base {

template <typename T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* xShape, const T* axesDims,
                                       int32_t axesSize, gert::Shape* outputShape) {
  return pyacl::op_common::reduce(xShape, axesDims, axesSize, true, outputShape);
}

template <typename T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* xShape, const T* axesDims,
                                          int32_t axesSize, gert::Shape* outputShape) {
  return pyacl::op_common::reduce(xShape, axesDims, axesSize, false, outputShape);
}

template <typename T>
ge::graphStatus ReduceDims(const gert::Shape* xShape, const gert::Tensor* axesTensor,
                           int32_t axesSize, const bool keepDims, gert::Shape* outputShape) {
  return pyacl::op_common::reduce(xShape, axesTensor->GetData<T>(), axesSize, keepDims,
                                  outputShape);
}

// The second input holds the axes, and the first attribute is keep_dims. No axes reduce nothing.
inline ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
  return pyacl::op_common::infer_reduce(context);
}

}  // namespace Ops::Base
