// The element types that scalar code can only store and copy: 8-bit floats, and pairs in one byte.
#pragma once

#include <stdint.h>

struct hifloat8_t {
  uint8_t bits;
};
struct fp8_e4m3fn_t {
  uint8_t bits;
};
struct fp8_e5m2_t {
  uint8_t bits;
};
struct fp8_e8m0_t {
  uint8_t bits;
};
struct fp4x2_e2m1_t {
  uint8_t bits;
};
struct fp4x2_e1m2_t {
  uint8_t bits;
};
struct int4x2_t {
  uint8_t bits;
};
