// The element types and formats of CANN's graph engine, as host code names them.
#pragma once

#include <stdint.h>

namespace ge {

using graphStatus = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;

// clang-format off
enum DataType {
  DT_FLOAT = 0, DT_FLOAT16 = 1, DT_INT8 = 2, DT_INT32 = 3, DT_UINT8 = 4, DT_INT16 = 6,
  DT_UINT16 = 7, DT_UINT32 = 8, DT_INT64 = 9, DT_UINT64 = 10, DT_DOUBLE = 11, DT_BOOL = 12,
  DT_STRING = 13, DT_DUAL_SUB_INT8 = 14, DT_DUAL_SUB_UINT8 = 15, DT_COMPLEX64 = 16,
  DT_COMPLEX128 = 17, DT_QINT8 = 18, DT_QINT16 = 19, DT_QINT32 = 20, DT_QUINT8 = 21,
  DT_QUINT16 = 22, DT_RESOURCE = 23, DT_STRING_REF = 24, DT_DUAL = 25, DT_VARIANT = 26,
  DT_BF16 = 27, DT_UNDEFINED = 28, DT_INT4 = 29, DT_UINT1 = 30, DT_INT2 = 31, DT_UINT2 = 32,
  DT_COMPLEX32 = 33, DT_HIFLOAT8 = 34, DT_FLOAT8_E5M2 = 35, DT_FLOAT8_E4M3FN = 36,
  DT_FLOAT8_E8M0 = 37, DT_FLOAT6_E3M2 = 38, DT_FLOAT6_E2M3 = 39, DT_FLOAT4_E2M1 = 40,
  DT_FLOAT4_E1M2 = 41, DT_MAX
};

enum Format {
  FORMAT_NCHW = 0, FORMAT_NHWC = 1, FORMAT_ND = 2, FORMAT_NC1HWC0 = 3, FORMAT_FRACTAL_Z = 4,
  FORMAT_NC1HWC0_C04 = 12, FORMAT_FRACTAL_Z_C04 = 13, FORMAT_CHWN = 14, FORMAT_HWCN = 16,
  FORMAT_NDHWC = 27, FORMAT_FRACTAL_ZZ = 28, FORMAT_FRACTAL_NZ = 29, FORMAT_NCDHW = 30,
  FORMAT_DHWCN = 31, FORMAT_NDC1HWC0 = 32, FORMAT_FRACTAL_Z_3D = 33, FORMAT_CN = 34,
  FORMAT_NC = 35, FORMAT_DHWNC = 36, FORMAT_RESERVED = 40, FORMAT_ALL = 41, FORMAT_NULL = 42,
  FORMAT_NCL = 47
};
// clang-format on

// A type that is narrower than a byte has this plus its bits as its size.
constexpr int kDataTypeSizeBitOffset = 1000;

// In bytes, or -1 for a type that has no fixed size.
inline int GetSizeByDataType(DataType type) {
  constexpr int b = kDataTypeSizeBitOffset;
  constexpr int sizes[DT_MAX] = {4, 2, 1,  4, 1, -1,    2,     2,     4,     8,     8,
                                 8, 1, -1, 1, 1, 8,     16,    1,     2,     4,     1,
                                 2, 8, -1, 5, 8, 2,     -1,    b + 4, b + 1, b + 2, b + 2,
                                 4, 1, 1,  1, 1, b + 6, b + 6, b + 4, b + 4};
  return static_cast<unsigned>(type) < DT_MAX ? sizes[type] : -1;
}

}  // namespace ge
