// Shapes that a graph does not know yet: [-2] has an unknown rank, and -1 is an unknown length.
#pragma once

#include "exe_graph/runtime/shape.h"
#include "op_common/op_host/util/opbase_export.h"

namespace pyacl::op_common {
void set_unknown_shape(int64_t rank, gert::Shape& shape);
}

namespace Ops::Base {

// A scalar has the one axis 0.
template <typename T1, typename T2>
bool CheckAxisBounds(const T1 dimNum, const T2 axis) {
  const int64_t rank = int64_t(dimNum), index = int64_t(axis);
  return rank ? -rank <= index && index < rank : index == 0;
}

inline void SetUnknownRank(gert::Shape& shape) { shape = gert::Shape({-2}); }

inline bool IsUnknownRank(const gert::Shape& shape) {
  return shape.GetDimNum() == 1 && shape.GetDim(0) == -2;
}

inline void SetUnknownShape(int64_t rank, gert::Shape& shape) {
  pyacl::op_common::set_unknown_shape(rank, shape);
}

inline bool IsUnknownShape(const gert::Shape& shape) {
  size_t axis = 0;
  while (axis < shape.GetDimNum() && shape.GetDim(axis) != -1) ++axis;
  return axis < shape.GetDimNum();
}

}  // namespace Ops::Base
