// How instructions describe their operands, to the library and to its observers.
#pragma once

#include "pyacl/kernel_runtime.h"
#include "pyacl/simd/types.h"

namespace pyacl::simd {

enum class Op : uint16_t;  // A row of the table in instructions.h.

// Either the first `lanes` lanes of each repeat, or one bit for each.
struct LaneMask {
  template <class T, std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>, int> = 0>
  LaneMask(T count) : lanes(static_cast<uint64_t>(count)) {}
  LaneMask(const uint64_t* words) : bits(words) {}

  uint64_t lanes = 0;
  const uint64_t* bits = nullptr;
  bool is_placeholder = false;  // The mask register applies instead.
};

// In units of 32 bytes.
struct Strides {
  uint16_t block;
  uint16_t repeat;
};

struct Repeats {
  LaneMask mask;
  uint8_t times;
  Strides dst, a, b;
};

// One bit for each byte of a register. A lane reads the lowest of its bits.
struct MaskBits {
  uint64_t words[kVectorBytes / 64];

  bool operator[](uint32_t byte) const { return words[byte / 64] >> byte % 64 & 1; }
};

constexpr MaskBits kAllLanes{{~0ull, ~0ull, ~0ull, ~0ull}};
// Neither full nor empty, so that a kernel which forgets to set a mask goes wrong here too.
constexpr MaskBits kUnsetMask{{0x0123456789abcdee, 0, ~0ull, 0xfedcba9876543210}};

}  // namespace pyacl::simd
