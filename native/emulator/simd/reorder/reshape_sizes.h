// The temporary buffers of Broadcast, TransData and the filters, for both the host and the kernel.
#pragma once

#include "pyacl/simd/runtime/advanced_reorder.h"
#include "simd/reorder/common.h"

namespace pyacl::simd {

// The side of a square in the formats NZ, NDC1HWC0 and FRACTAL_Z_3D.
constexpr uint32_t kFractal = 16;
// Pad works in pairs of 16 blocks.
constexpr uint32_t kPadUnitBytes = 2 * 16 * kBlockBytes;

// The destination has `rows` x `columns` elements.
TmpSize broadcast_tmp_size(int arch, size_t src_count, size_t rows, size_t columns, uint32_t size,
                           bool repeats_columns);
TmpSize select_tmp_size(uint32_t count, uint32_t mask_size, bool copies_mask);
TmpSize drop_out_tmp_size(uint32_t count);

// A conversion between NCDHW and a format in fractals.
struct FormatChange {
  size_t n, c, d, pixels;
  bool is_from_ncdhw, is_fractal_z;
  uint32_t tmp_bytes;
};

// Returns what is wrong with the formats or the shapes, or null.
const char* plan_format_change(AscendC::TransDataConfig config, const Dimensions& dst,
                               const Dimensions& src, FormatChange& plan);

}  // namespace pyacl::simd
