// CTRL, the special register that holds a vector core's modes.
#pragma once

#include "pyacl/kernel_runtime.h"

namespace pyacl::simd {

// The bits that decide what becomes of a result that its type cannot hold.
enum ControlBit : int8_t {
  kKeepsInfinities = 48,
  kKeepsFloat8NaN = 50,
  kSaturatesArithmetic = 53,
  kWrapsCasts = 59,
  kOverridesCastTraits = 60,
};

// What ResetCtrlSpr restores. A block starts with kKeepsInfinities too.
constexpr uint64_t kResetControl = 1ull << kOverridesCastTraits | 8;

// Bits `first` to `last`, moved down to bit 0.
uint64_t control_bits(int first, int last);
void set_control_bits(const char* api, int first, int last, uint64_t value);

}  // namespace pyacl::simd
