// Reads the integers of a value-dependent input, whichever of four types they have.
#pragma once

#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/tiling_context.h"
#include "op_common/log/log.h"

namespace pyacl::op_common {

// These log why they fail. A uint64_t keeps its bits.
bool read_integer(const gert::Tensor* tensor, int64_t input, int64_t& value);
bool read_shape(const gert::Tensor* tensor, int64_t input, gert::Shape& shape);

template <class Context>
const gert::Tensor* input_tensor(const Context* context, int64_t input) {
  static_assert(std::is_same_v<Context, gert::InferShapeContext> ||
                    std::is_same_v<Context, gert::TilingContext>,
                "only an InferShapeContext or a TilingContext has the values of inputs");
  return context ? context->GetInputTensor(input) : nullptr;
}

}  // namespace pyacl::op_common

namespace Ops::Base {

using namespace ge;  // Projects that include this header rely on it.

template <typename ContextType, typename T>
bool GetConstInt(const ContextType* context, int64_t inputIdx, T& value) {
  const gert::Tensor* tensor = pyacl::op_common::input_tensor(context, inputIdx);
  int64_t first = 0;
  if (!pyacl::op_common::read_integer(tensor, inputIdx, first)) return false;
  value = tensor->GetDataType() == ge::DT_UINT64 ? T(uint64_t(first)) : T(first);
  return true;
}

template <typename ContextType>
bool GetConstIntToShape(const ContextType* context, int64_t inputIdx, gert::Shape& shape) {
  const gert::Tensor* tensor = pyacl::op_common::input_tensor(context, inputIdx);
  return pyacl::op_common::read_shape(tensor, inputIdx, shape);
}

// For a caller that knows the tensor's type, which is the first template argument.
template <typename T1, typename T2>
bool GetValueToInteger(const gert::Tensor* constTensor, T2& value) {
  const T1* data = constTensor->GetData<T1>();
  if (data && constTensor->GetSize() > 0) {
    value = T2(*data);
    return true;
  }
  OP_LOGE("GetValueToInteger", "the tensor has no value on the host");
  return false;
}

template <typename T>
bool GetValueToShape(const gert::Tensor* constTensor, gert::Shape& shape) {
  const T* data = constTensor->GetData<T>();
  if (!data) {
    OP_LOGE("GetValueToShape", "the tensor has no values on the host");
    return false;
  }
  shape.SetDimNum(0);
  for (int64_t i = 0; i < constTensor->GetShapeSize(); ++i) shape.AppendDim(data[i]);
  return true;
}

}  // namespace Ops::Base
