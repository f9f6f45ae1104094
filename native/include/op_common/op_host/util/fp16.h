// The host's float16. Like CANN's it saturates: what is too large, infinite or NaN becomes 65504.
#pragma once

#include <math.h>
#include <stdint.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "op_common/op_host/util/opbase_export.h"

namespace pyacl::op_common {
uint16_t encode_fp16(double value) noexcept;
// The greatest exponent counts as any other, so the bits of an infinity read as 65536.
float decode_fp16(uint16_t bits) noexcept;
int64_t round_fp16(uint16_t bits, int64_t least, int64_t most) noexcept;
}  // namespace pyacl::op_common

namespace Ops::Base {

struct tagFp16 {
  uint16_t val = 0;

  tagFp16() = default;
  tagFp16(const uint16_t& bits) : val(bits) {}  // Assigning a uint16_t converts it instead.
  template <typename T>
  tagFp16(const T& value) {
    *this = value;
  }

#define PYACL_FP16_FLOAT(Type, name)                                   \
  tagFp16& operator=(const Type& value) { return assign(value); }      \
  operator Type() const { return pyacl::op_common::decode_fp16(val); } \
  Type name() const { return operator Type(); }
  PYACL_FP16_FLOAT(float, toFloat)
  PYACL_FP16_FLOAT(double, toDouble)
#undef PYACL_FP16_FLOAT

  // To an integer: the nearest, ties to even, saturating.
#define PYACL_FP16_INTEGER(Type, name)                                            \
  tagFp16& operator=(const Type& value) { return assign(value); }                 \
  operator Type() const {                                                         \
    using Limits = std::numeric_limits<Type>;                                     \
    return Type(pyacl::op_common::round_fp16(val, Limits::min(), Limits::max())); \
  }                                                                               \
  Type name() const { return operator Type(); }
  PYACL_FP16_INTEGER(int8_t, toInt8)
  PYACL_FP16_INTEGER(uint8_t, toUInt8)
  PYACL_FP16_INTEGER(int16_t, toInt16)
  PYACL_FP16_INTEGER(uint16_t, toUInt16)
  PYACL_FP16_INTEGER(int32_t, toInt32)
  PYACL_FP16_INTEGER(uint32_t, toUInt32)
#undef PYACL_FP16_INTEGER

#define PYACL_FP16_ARITHMETIC(op)                                                           \
  tagFp16 operator op(const tagFp16 other) const { return toDouble() op other.toDouble(); } \
  tagFp16 operator op## = (const tagFp16 other) { return *this = *this op other; }
  PYACL_FP16_ARITHMETIC(+)
  PYACL_FP16_ARITHMETIC(-)
  PYACL_FP16_ARITHMETIC(*)
  PYACL_FP16_ARITHMETIC(/)
#undef PYACL_FP16_ARITHMETIC

  bool operator==(const tagFp16& other) const { return toFloat() == other.toFloat(); }
  bool operator!=(const tagFp16& other) const { return toFloat() != other.toFloat(); }
  bool operator<(const tagFp16& other) const { return toFloat() < other.toFloat(); }
  bool operator<=(const tagFp16& other) const { return toFloat() <= other.toFloat(); }
  bool operator>(const tagFp16& other) const { return toFloat() > other.toFloat(); }
  bool operator>=(const tagFp16& other) const { return toFloat() >= other.toFloat(); }

  // 1, -1 or 0.
  int IsInf() const { return (val == 0x7c00) - (val == 0xfc00); }

 private:
  tagFp16& assign(double value) {
    val = pyacl::op_common::encode_fp16(value);
    return *this;
  }
};

using fp16_t = tagFp16;

}  // namespace Ops::Base
