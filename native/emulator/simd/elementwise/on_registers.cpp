// Element-wise operations on registers.
#include <cstring>

#include "pyacl/simd/runtime/elementwise.h"
#include "simd/elementwise/apply.h"
#include "simd/state.h"

namespace pyacl::simd {
namespace {

void compute_lanes(const Operation& operation, size_t size, const MaskBits& mask) {
  apply(operation, kVectorBytes / size);
  if (std::memcmp(&mask, &kAllLanes, sizeof mask) == 0) return;
  for (uint32_t byte = 0; byte < kVectorBytes; byte += size) {
    if (!mask[byte]) std::memset(static_cast<uint8_t*>(operation.dst) + byte, 0, size);
  }
}

}  // namespace

void compute(const Operation& operation, const MaskBits& mask) {
  const size_t size = size_of(operation.type);
  if (!is_observed()) return compute_lanes(operation, size, mask);
  size_t enabled = 0;
  for (uint32_t byte = 0; byte < kVectorBytes; byte += size) enabled += mask[byte];
  notify(&Observer::on_instruction, operation.op, operation.type, enabled);
  // Observers see the sources, which the result may replace.
  alignas(kBlockBytes) uint8_t result[kVectorBytes];
  Operation aside = operation;
  aside.dst = result;
  compute_lanes(aside, size, mask);
  notify(&Observer::on_register_computed, emu::RegisterWrite{operation.dst, result}, operation,
         size, mask);
  std::memcpy(operation.dst, result, kVectorBytes);
}

}  // namespace pyacl::simd
