// The element types and formats of CANN's graph engine, as host code names them.
#pragma once

#include <stdint.h>

#include <atomic>
#include <memory>
#include <vector>

#include "graph/c_types.h"
#include "graph/error_codes.h"

namespace pyacl::op {

// "DT_FLOAT16" and "FRACTAL_NZ". Other numbers give "UNDEFINED" and "RESERVED".
const char* data_type_name(int type) noexcept;
const char* format_name(int format) noexcept;

}  // namespace pyacl::op

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;
using vector_bit_t = std::vector<bool>;

constexpr int64_t SHAPE_RANGE_LOWER_LIMIT = 0;
constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;
static const std::vector<int64_t> UNKNOWN_SHAPE{UNKNOWN_DIM};
static const std::vector<int64_t> UNKNOWN_RANK{UNKNOWN_DIM_NUM};
static const std::vector<int64_t> DUMMY_SHAPE{-3};

#define PYACL_ROW(name, value, size) DT_##name = value,
enum DataType { PYACL_GE_DATA_TYPES(PYACL_ROW) DT_MAX };
#undef PYACL_ROW

#define PYACL_ROW(name) FORMAT_##name,
enum Format { PYACL_GE_FORMATS(PYACL_ROW) FORMAT_MAX = 0xff };
#undef PYACL_ROW

enum Placement { kPlacementHost, kPlacementDevice, kPlacementEnd };

// A type that is narrower than a byte has this plus its bits as its size.
constexpr int kDataTypeSizeBitOffset = 1000;
constexpr uint32_t kBitNumOfOneByte = 8;

// In bytes, or -1 for a type that has no fixed size.
inline int GetSizeByDataType(DataType type) {
#define PYACL_ROW(name, value, size) \
  if (type == value) return size;
  PYACL_GE_DATA_TYPES(PYACL_ROW)
#undef PYACL_ROW
  return -1;
}

// Of `count` elements, or -1.
inline int64_t GetSizeInBytes(int64_t count, DataType type) {
  const int size = GetSizeByDataType(type);
  const bool is_in_bits = size > kDataTypeSizeBitOffset;
  int64_t total;
  if (count < 0 || size < 0) return -1;
  if (__builtin_mul_overflow(count, size % kDataTypeSizeBitOffset, &total)) return -1;
  return is_in_bits ? total / 8 + (total % 8 != 0) : total;
}

// From its lowest bit, a format has 8 bits of primary format, 16 of subformat and 4 of C0.
inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }
inline int32_t GetSubFormat(int32_t format) { return format >> 8 & 0xffff; }
inline int32_t GetC0Format(int32_t format) { return format >> 24 & 0xf; }
inline bool HasSubFormat(int32_t format) { return GetSubFormat(format) != 0; }
inline bool HasC0Format(int32_t format) { return GetC0Format(format) != 0; }
inline int64_t GetC0Value(int32_t format) {
  return HasC0Format(format) ? 1 << (GetC0Format(format) - 1) : -1;
}
inline int32_t GetFormatFromSub(int32_t primary, int32_t sub) {
  return GetPrimaryFormat(primary) | (sub & 0xffff) << 8;
}
inline int32_t GetFormatFromC0(int32_t format, int32_t c0) {
  return (format & 0xffffff) | (c0 & 0xf) << 24;
}
inline int32_t GetFormatFromSubAndC0(int32_t primary, int32_t sub, int32_t c0) {
  return GetFormatFromC0(GetFormatFromSub(primary, sub), c0);
}

inline const char* GetFormatName(Format format) {
  return pyacl::op::format_name(GetPrimaryFormat(format));
}

}  // namespace ge
