// The element types that scalar code can only store and copy: those of 8 and of 4 bits.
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

using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e5m2_t = fp8_e5m2_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;

// A scalar takes a byte of its own, whereas a tensor has two in each.
struct int4b_t {
  int4b_t() = default;
  constexpr int4b_t(int32_t value) : storage(value & 0xf) {}
  constexpr operator int8_t() const { return int8_t(((storage & 0xf) ^ 8) - 8); }

  uint8_t storage;
};

namespace AscendC {
using ::int4b_t;
}
