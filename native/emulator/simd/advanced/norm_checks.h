// The rules that the normalisations share.
#pragma once

#include "simd/advanced/arguments.h"
#include "simd/advanced/norm_sizes.h"

namespace pyacl::simd {

// Faults unless there are rows, of `columns` elements padded to `length`, and announces them.
inline NormShape begin_rows(Op op, Type type, uint32_t rows, uint32_t columns, uint32_t length) {
  if (!rows || !columns || columns > length) {
    fault(
        "%s: the shape is %u rows of %u elements, padded to %u. If it comes from a tiling, see "
        "whether the host function that fills it has failed",
        api_of(op), rows, columns, length);
  }
  require_whole_blocks(api_of(op), "a padded row's length", length, type);
  notify(&Observer::on_instruction, op, type, size_t{rows} * length);
  return {rows, length, uint32_t(size_of(type))};
}

// dav-2201 lays the buffer out as the tiling says, which may take more than the least.
inline TmpSize with_tiling(TmpSize size, uint32_t floats) {
  if (this_block().arch == 2201) size.min = std::max(size.min, floats * 4);
  return {size.min, std::max(size.min, size.max)};
}

}  // namespace pyacl::simd
