// Division and alignment for kernels. Unlike the host's forms, they do not test for a zero divisor.
#pragma once

#include <stdint.h>

#include <type_traits>

namespace pyacl::op_common {
// Rounding up works on unsigned numbers, as on the device, so a negative operand is a huge one.
template <class T>
using Unsigned = std::conditional_t<sizeof(T) <= 2, uint32_t, uint64_t>;
}  // namespace pyacl::op_common

namespace Ops::Base {

template <typename T>
__aicore__ inline T FloorDiv(T a, T b) {
  return a / b;
}

template <typename T>
__aicore__ inline T FloorAlign(T a, T b) {
  return a / b * b;
}

template <typename T>
__aicore__ inline T CeilDiv(T a, T b) {
  const pyacl::op_common::Unsigned<T> dividend = a, divisor = b;
  return T((dividend + divisor - 1) / divisor);
}

template <typename T>
__aicore__ inline T CeilAlign(T a, T b) {
  const pyacl::op_common::Unsigned<T> value = a, step = b;
  return T((value + step - 1) / step * step);
}

}  // namespace Ops::Base
