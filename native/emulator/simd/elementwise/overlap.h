// Which overlaps of a destination and a source an element-wise instruction allows.
#pragma once

#include "pyacl/simd/runtime/elementwise.h"
#include "simd/repeats.h"

namespace pyacl::simd {

// For operands of `count` elements in a row: whether no repeat reads what it or an earlier one
// writes, other than each element in place.
inline bool may_share(const void* dst, size_t dst_size, const void* src, size_t src_size,
                      size_t count) {
  if (!overlap(dst, count * dst_size, src, count * src_size)) return true;
  return dst_size <= src_size &&
         (dst == src || ub_offset(src) - ub_offset(dst) >= ptrdiff_t{kVectorBytes});
}

// Faults on an overlap that is not allowed. `is_second` says that `src` is the second source.
void check_overlap(const Operation& operation, const RepeatPlan& plan, const StridedOperand& dst,
                   const StridedOperand& src, bool is_second);

}  // namespace pyacl::simd
