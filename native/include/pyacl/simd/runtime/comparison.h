// Comparisons, and choosing elements by a mask. In UB a mask has one bit for each element.
#pragma once

#include "pyacl/simd/runtime/extent.h"
#include "pyacl/simd/runtime/registers.h"

namespace pyacl::simd {

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

// One side of a comparison or selection.
struct Side {
  enum Kind : uint8_t { kTensor, kElementInUb, kScalar };

  const void* start;
  Kind kind = kTensor;
  uint64_t scalar = 0;
};

template <class T>
Side scalar_side(T value) {
  Side side{nullptr, Side::kScalar};
  __builtin_memcpy(&side.scalar, &value, sizeof value);
  return side;
}

struct Sides {
  const char* api;
  Type type;
  Side a, b;
};

void compare(void* dst, const Sides& sides, CMPMODE mode, Extent extent);
// One repeat, to the compare mask register.
void compare_to_cmp_mask(const Sides& sides, CMPMODE mode, const Repeats& repeats);
void get_cmp_mask(const char* api, void* dst);
void set_cmp_mask(const char* api, const void* src);

// Takes `a` where the bit is 1.
void select(void* dst, const void* bits, const Sides& sides, SELMODE mode, Extent extent);
// The compare mask register has the bits, the scalar or the bits' address, in the order of the
// modes. So only the scalar mode needs `bits`, and it has no `b`.
void select_by_cmp_mask(void* dst, const void* bits, Sides sides, SELMODE mode, Extent extent);

struct GatherByMask {
  const char* api;
  Type type;
  void* dst;
  const void* src;
  const void* bits;
  uint8_t pattern;  // 1 to 7 are built in, and 0 stands for `bits`.
  uint16_t times;
  Strides src_strides;
  uint8_t bits_stride;
};

// Returns how many elements it kept. `count` is that of each repeat, if `is_counter`.
uint64_t gather_by_mask(const GatherByMask& gather, bool is_counter, uint32_t count);
// In the mode, and with the count, that the mask register has.
void gather_by_mask(const GatherByMask& gather);
int64_t gathered_count();

MaskBits compare_registers(CMPMODE mode, RegisterOperand a, RegisterOperand b,
                           const MaskBits& mask);
MaskBits compare_register(CMPMODE mode, RegisterOperand a, const void* scalar,
                          const MaskBits& mask);
void select_registers(RegisterOperand dst, RegisterOperand a, RegisterOperand b,
                      const MaskBits& mask);

}  // namespace pyacl::simd
