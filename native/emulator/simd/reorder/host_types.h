// Checks of the types and shapes that host functions are given.
#pragma once

#include "pyacl/simd/instructions.h"
#include "pyacl/tiling/reorder.h"
#include "simd/advanced/sizes.h"

namespace pyacl::host {

// kOther for all but the integers, half, bfloat16 and float.
inline simd::Type element_type(ge::DataType type) {
  constexpr ge::DataType kByBit[] = {ge::DT_INT8,    ge::DT_INT16,  ge::DT_INT32,  ge::DT_INT64,
                                     ge::DT_UINT8,   ge::DT_UINT16, ge::DT_UINT32, ge::DT_UINT64,
                                     ge::DT_FLOAT16, ge::DT_BF16,   ge::DT_FLOAT};
  for (size_t bit = 0; bit < std::size(kByBit); ++bit) {
    if (kByBit[bit] == type) return simd::Type(1 << bit);
  }
  return simd::kOther;
}

inline int arch_of(const platform_ascendc::PlatformAscendC& platform) {
  return static_cast<int>(platform.GetCurNpuArch());
}

inline bool takes_type(const char* api, simd::Op op, int arch, ge::DataType type) {
  return expect(simd::instruction(op).takes(simd::Api::kTensor, arch, element_type(type)), api,
                "the function does not take data type %d on dav-%d", type, arch);
}

inline bool has_exact_rank(const char* api, const ge::Shape& shape, size_t rank) {
  return expect(shape.GetDimNum() == rank, api, "the shape has %zu dimensions, but needs %zu",
                shape.GetDimNum(), rank) &&
         has_elements(api, shape);
}

}  // namespace pyacl::host
