// The shape inference that operators share, and the integers that they read from inputs.
#include <algorithm>
#include <optional>

#include "op_common/op_host/infershape_broadcast_util.h"
#include "op_common/op_host/infershape_reduce_util.h"
#include "op_common/op_host/util/const_util.h"

// The place in our own source would not help the operator's author.
#define REFUSE(...) (log(DLOG_ERROR, nullptr, 0, nullptr, __VA_ARGS__), false)

namespace pyacl::op_common {

namespace {

using Ops::Base::IsUnknownRank;

ge::graphStatus status_of(bool done) { return done ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED; }

// An unknown length, -1, yields to any other but 1.
std::optional<int64_t> broadcast_length(int64_t a, int64_t b) {
  if (a == b || b == 1) return a;
  if (a == 1 || a == -1) return b;
  return b == -1 ? std::optional(a) : std::nullopt;
}

template <class T>
bool append_values(const gert::Tensor& tensor, std::vector<int64_t>& values) {
  const T* data = tensor.GetData<T>();
  const int64_t count = tensor.GetShapeSize();
  if (data && count > 0) values.assign(data, data + count);
  return data || count == 0;
}

bool read_integers(const gert::Tensor* tensor, int64_t input, std::vector<int64_t>& values) {
  if (!tensor) return REFUSE("the operator has no input %" PRId64, input);
  const ge::DataType dtype = tensor->GetDataType();
  const auto read = dtype == ge::DT_INT32    ? append_values<int32_t>
                    : dtype == ge::DT_UINT32 ? append_values<uint32_t>
                    : dtype == ge::DT_INT64  ? append_values<int64_t>
                    : dtype == ge::DT_UINT64 ? append_values<uint64_t>
                                             : nullptr;
  if (!read) {
    return REFUSE("input %" PRId64 " is %s, but should have integers of 32 or 64 bits", input,
                  describe(dtype).c_str());
  }
  return read(*tensor, values) ||
         REFUSE("input %" PRId64 " has no values on the host: declare it with ValueDepend", input);
}

}  // namespace

void set_unknown_shape(int64_t rank, gert::Shape& shape) {
  if (rank < 0 || size_t(rank) > gert::Shape::kMaxDimNum) {
    log(DLOG_ERROR, nullptr, 0, "SetUnknownShape", "no shape has the rank %" PRId64, rank);
    return;
  }
  shape.SetDimNum(0);
  while (rank--) shape.AppendDim(-1);
}

bool read_integer(const gert::Tensor* tensor, int64_t input, int64_t& value) {
  std::vector<int64_t> values;
  if (!read_integers(tensor, input, values)) return false;
  if (values.empty()) return REFUSE("input %" PRId64 " is empty, but should have a value", input);
  value = values[0];
  return true;
}

bool read_shape(const gert::Tensor* tensor, int64_t input, gert::Shape& shape) {
  std::vector<int64_t> values;
  if (!read_integers(tensor, input, values)) return false;
  if (values.size() > gert::Shape::kMaxDimNum) {
    return REFUSE("input %" PRId64 " has %zu values, more than a shape holds", input,
                  values.size());
  }
  shape.SetDimNum(0);
  for (const int64_t value : values) shape.AppendDim(value);
  return true;
}

bool broadcast(const std::vector<const gert::Shape*>& shapes, gert::Shape* result) {
  if (shapes.empty()) return REFUSE("there are no shapes to broadcast");
  if (!result || std::count(shapes.begin(), shapes.end(), nullptr)) {
    return REFUSE("a shape to broadcast, or the place for the result, is null");
  }
  std::vector<int64_t> lengths;  // From the last axis. `result` may be one of the shapes.
  for (const gert::Shape* shape : shapes) {
    if (IsUnknownRank(*shape)) {
      Ops::Base::SetUnknownRank(*result);
      return true;
    }
    const size_t rank = shape->GetDimNum();
    lengths.resize(std::max(lengths.size(), rank), 1);
    for (size_t i = 0; i < rank; ++i) {
      const auto length = broadcast_length(lengths[i], shape->GetDim(rank - 1 - i));
      if (!length) return REFUSE("the shapes %s do not broadcast", describe(shapes).c_str());
      lengths[i] = *length;
    }
  }
  result->SetDimNum(0);
  for (size_t i = lengths.size(); i--;) result->AppendDim(lengths[i]);
  return true;
}

ge::graphStatus infer_broadcast(gert::InferShapeContext* context, size_t inputs) {
  std::vector<const gert::Shape*> shapes;
  for (size_t input = 0; input < inputs; ++input) {
    shapes.push_back(context->GetInputShape(input));
    if (!shapes.back()) return status_of(REFUSE("the operator has no input %zu", input));
  }
  return status_of(broadcast(shapes, context->GetOutputShape(0)));
}

ge::graphStatus reduce(const gert::Shape& shape, const std::vector<int64_t>& axes, bool keep,
                       gert::Shape& result) {
  if (IsUnknownRank(shape)) {
    Ops::Base::SetUnknownRank(result);
    return ge::GRAPH_SUCCESS;
  }
  const int64_t rank = shape.GetDimNum();
  std::vector<bool> reduced(rank);
  for (const int64_t axis : axes) {
    if (!rank && !keep) break;  // CANN then accepts any axis.
    if (!Ops::Base::CheckAxisBounds(std::max<int64_t>(rank, 1), axis)) {
      return status_of(REFUSE("the shape %s has no axis %" PRId64, describe(shape).c_str(), axis));
    }
    if (rank) reduced[(axis + rank) % rank] = true;
  }
  gert::Shape kept;
  for (int64_t axis = 0; axis < rank; ++axis) {
    if (keep || !reduced[axis]) kept.AppendDim(reduced[axis] ? 1 : shape.GetDim(axis));
  }
  result = kept;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus infer_reduce(gert::InferShapeContext* context) {
  const gert::Shape* shape = context->GetInputShape(0);
  const gert::Tensor* tensor = context->GetInputTensor(1);
  const bool* keep = context->GetAttrs() ? context->GetAttrs()->GetAttrPointer<bool>(0) : nullptr;
  gert::Shape* result = context->GetOutputShape(0);
  if (!shape || !tensor || !keep || !result) {
    return status_of(REFUSE("InferShape4Reduce needs an input, axes, an output and keep_dims"));
  }
  std::vector<int64_t> axes;
  if (tensor->GetShapeSize() != 0) {
    const ge::DataType dtype = tensor->GetDataType();
    if (dtype != ge::DT_INT32 && dtype != ge::DT_INT64) {
      return status_of(REFUSE("the axes are %s, not int32 or int64", describe(dtype).c_str()));
    }
    if (!read_integers(tensor, 1, axes)) return ge::GRAPH_FAILED;
  }
  return reduce(*shape, axes, *keep, *result);
}

}  // namespace pyacl::op_common

#undef REFUSE
