// The one table of dtypes. Switches are made from it, so a dtype without a row does not compile.
#pragma once

#include <cstddef>
#include <vector>

#include "acl/acl_base.h"

// NUMBER(dtype, name, C++ type, kind): operators compute with it. See element_types.h.
// STORED(dtype, name, bytes): they only move or cast it.
// UNSIZED(dtype): it does not fill whole bytes.
// clang-format off
#define EMU_DTYPES(NUMBER, STORED, UNSIZED)                               \
  NUMBER(ACL_FLOAT,         "float32",    float,                kFloat)   \
  NUMBER(ACL_INT64,         "int64",      int64_t,              kInteger) \
  NUMBER(ACL_FLOAT16,       "float16",    Half,                 kFloat)   \
  NUMBER(ACL_INT32,         "int32",      int32_t,              kInteger) \
  NUMBER(ACL_BF16,          "bfloat16",   BFloat16,             kFloat)   \
  NUMBER(ACL_DOUBLE,        "float64",    double,               kFloat)   \
  NUMBER(ACL_INT8,          "int8",       int8_t,               kInteger) \
  NUMBER(ACL_INT16,         "int16",      int16_t,              kInteger) \
  NUMBER(ACL_UINT8,         "uint8",      uint8_t,              kInteger) \
  NUMBER(ACL_UINT16,        "uint16",     uint16_t,             kInteger) \
  NUMBER(ACL_UINT32,        "uint32",     uint32_t,             kInteger) \
  NUMBER(ACL_UINT64,        "uint64",     uint64_t,             kInteger) \
  NUMBER(ACL_BOOL,          "bool",       Bool,                 kBool)    \
  STORED(ACL_COMPLEX32,     "complex32",  4)                              \
  NUMBER(ACL_COMPLEX64,     "complex64",  std::complex<float>,  kComplex) \
  NUMBER(ACL_COMPLEX128,    "complex128", std::complex<double>, kComplex) \
  STORED(ACL_HIFLOAT8,      "hifloat8",      1)                           \
  STORED(ACL_FLOAT8_E5M2,   "float8_e5m2",   1)                           \
  STORED(ACL_FLOAT8_E4M3FN, "float8_e4m3fn", 1)                           \
  STORED(ACL_FLOAT8_E8M0,   "float8_e8m0",   1)                           \
  UNSIZED(ACL_DT_UNDEFINED)                                               \
  UNSIZED(ACL_STRING)                                                     \
  UNSIZED(ACL_INT4)                                                       \
  UNSIZED(ACL_UINT1)                                                      \
  UNSIZED(ACL_FLOAT6_E3M2)                                                \
  UNSIZED(ACL_FLOAT6_E2M3)                                                \
  UNSIZED(ACL_FLOAT4_E2M1)                                                \
  UNSIZED(ACL_FLOAT4_E1M2)
// clang-format on

// For the rows that a use of the table has nothing to say about.
#define EMU_SKIP_DTYPE(...)

namespace emu {

// Zero for types that do not fill whole bytes, and for numbers that are no dtype.
size_t item_size(aclDataType dtype);
const char* dtype_name(aclDataType dtype);
// Those that have a size.
std::vector<aclDataType> known_dtypes();

}  // namespace emu
