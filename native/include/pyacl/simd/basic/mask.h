// Setting the mask apart from the instructions that use it.
#pragma once

#include "pyacl/simd/runtime/mask.h"

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL, COUNTER };

constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {};
constexpr uint64_t FULL_MASK = ~0ull;

inline void SetMaskCount() { pyacl::simd::vector_mask().is_counter = true; }
inline void SetMaskNorm() { pyacl::simd::vector_mask().is_counter = false; }
inline void ResetMask() { pyacl::simd::set_vector_mask(FULL_MASK, FULL_MASK); }

// `mode` says how to read the arguments. Only SetMaskCount and SetMaskNorm change the mode.
template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t maskHigh, uint64_t maskLow) {
  pyacl::simd::set_vector_mask(maskHigh, maskLow);
}

template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t len) {
  if (mode == MaskMode::COUNTER) return pyacl::simd::set_vector_mask(0, len);
  pyacl::simd::set_vector_mask(len, "SetVectorMask");
}

}  // namespace AscendC

// The device compiler's own names for these.
inline void set_mask_count() { AscendC::SetMaskCount(); }
inline void set_mask_norm() { AscendC::SetMaskNorm(); }
inline void set_vector_mask(uint64_t high, uint64_t low) {
  pyacl::simd::set_vector_mask(high, low);
}
