// Copies that change a layout: slices, and matrices between ND and NZ.
#include <algorithm>
#include <cstring>

#include "simd/copies/transfer.h"

namespace pyacl::simd {
namespace {

constexpr uint32_t kMostSliceDimensions = 8;

// The bursts of one operand of a copy of slices.
class SlicedOperand {
 public:
  SlicedOperand(const Copy& copy, const char* name, SlicedShape shape, uint32_t dimensions)
      : dimensions_(dimensions) {
    int64_t element_step = copy.element_bytes;
    for (uint32_t at = 0; at < dimensions; ++at) {
      Slice slice;
      std::memcpy(&slice, static_cast<const char*>(shape.slices) + at * sizeof slice, sizeof slice);
      if (!slice.extent && at < shape.tensor_dimensions) slice.extent = shape.tensor_shape[at];
      check(name, at, slice);
      if (at == 0) burst_bytes = slice.burst_blocks * kBlockBytes;
      const int64_t taken = at == 0 ? burst_bytes / copy.element_bytes : 1;
      const int64_t period = taken + slice.gap;
      const int64_t span = int64_t{slice.last} - slice.first + 1 + slice.gap;
      if (span % period) {
        fault(
            "DataCopy: %s[%u] goes from %u to %u, which is no whole number of pieces of %ld "
            "elements with gaps of %u. Move endIndex to the end of a piece",
            name, at, slice.first, slice.last, taken, slice.gap);
      }
      start_ += slice.first * element_step;
      counts_[at] = span / period;
      steps_[at] = period * element_step;
      bursts *= counts_[at];
      element_step *= slice.extent;
    }
  }

  int64_t offset_of(uint64_t burst) const {
    int64_t offset = start_;
    for (uint32_t at = 0; at < dimensions_; burst /= counts_[at++]) {
      offset += burst % counts_[at] * steps_[at];
    }
    return offset;
  }

  uint64_t bursts = 1;
  uint32_t burst_bytes = 0;

 private:
  void check(const char* name, uint32_t at, const Slice& slice) const {
    if (slice.extent == 0 && at + 1 < dimensions_) {
      fault(
          "DataCopy: %s[%u].shapeValue is 0, and the tensor has no ShapeInfo. Give the "
          "dimension's length in one of them",
          name, at);
    }
    if (slice.first > slice.last || (slice.extent && slice.last > slice.extent)) {
      fault("DataCopy: %s[%u] goes from %u to %u, but must rise within its shapeValue of %u", name,
            at, slice.first, slice.last, slice.extent);
    }
    require_in_range("DataCopy", at ? "burstLen beyond the first dimension" : "burstLen",
                     slice.burst_blocks, 1, at ? 1 : UINT16_MAX);
  }

  uint32_t dimensions_;
  int64_t start_ = 0;
  uint64_t counts_[kMostSliceDimensions];
  int64_t steps_[kMostSliceDimensions];
};

constexpr uint64_t kFractalSide = 16;

}  // namespace

void copy_slices(const Copy& copy, SlicedShape dst_slices, SlicedShape src_slices,
                 uint32_t dimensions) {
  require_in_range(copy.api, "dimValue", dimensions, 1, kMostSliceDimensions);
  const SlicedOperand dst(copy, "dstSliceInfo", dst_slices, dimensions);
  const SlicedOperand src(copy, "srcSliceInfo", src_slices, dimensions);
  if (dst.bursts != src.bursts || dst.burst_bytes != src.burst_bytes) {
    fault(
        "DataCopy: srcSliceInfo selects %lu pieces of %u bytes, and dstSliceInfo %lu of %u. They "
        "must agree",
        src.bursts, src.burst_bytes, dst.bursts, dst.burst_bytes);
  }
  const bool in = copy.route == Route::kGmToUb;
  require_aligned_ends(copy);
  announce_copy(in ? Op::kCopySlicesIn : Op::kCopySlicesOut, copy, src.bursts * src.burst_bytes);
  for (uint64_t burst = 0; burst < src.bursts; ++burst) {
    const int64_t to = dst.offset_of(burst), from = src.offset_of(burst);
    require_aligned(
        in ? static_cast<char*>(copy.dst) + to : static_cast<const char*>(copy.src) + from,
        copy.api, "slice");
    transfer(copy, {1, src.burst_bytes, 0, 0}, nullptr, to, from);
  }
}

void copy_nd_to_nz(const Copy& copy, const Matrices& m, bool has_small_c0) {
  if (!m.count || !m.rows || !m.columns) return;
  require_in_range(copy.api, "ndNum", m.count, 0, 4095);
  require_in_range(copy.api, "nValue", m.rows, 0, 16384);
  require_in_range(copy.api, "dValue", m.columns, 0, 65535);
  require_in_range(copy.api, "srcNdMatrixStride", m.nd_matrix_stride, 0, 65535);
  require_in_range(copy.api, "srcDValue", m.nd_row_stride, 1, 65535);
  require_in_range(copy.api, "dstNzC0Stride", m.nz_column_stride, 1, 16384);
  require_in_range(copy.api, "dstNzNStride", m.nz_row_stride, 1, 16384);
  require_in_range(copy.api, "dstNzMatrixStride", m.nz_matrix_stride, m.count > 1, 65535);
  if (has_small_c0 && m.columns <= 4) {
    fault("DataCopy: the emulator lacks enableSmallC0 for a dValue of up to 4. Leave it false");
  }
  require_aligned_ends(copy);
  const int64_t size = copy.element_bytes;
  // As in the opposite direction, dav-2201 keeps 16 floats together.
  const bool is_wide = copy.type == kFloat && this_block().arch == 2201;
  const uint64_t width = is_wide ? kFractalSide : kBlockBytes / size;
  const Filler zeros{Filler::kValue, 0, 0, 0};
  announce_copy(Op::kCopyNdToNz, copy, m.count * m.rows * m.columns * size);
  for (uint64_t matrix = 0; matrix < m.count; ++matrix) {
    const int64_t start = matrix * m.nz_matrix_stride * size;
    require_aligned(static_cast<char*>(copy.dst) + start, copy.api, "NZ matrix");
    for (uint64_t column = 0; column < m.columns; column += width) {
      const Rows rows{uint32_t(m.rows), uint32_t(std::min(width, m.columns - column) * size),
                      int64_t(m.nd_row_stride * size), int64_t(m.nz_row_stride * kBlockBytes)};
      transfer(copy, rows, &zeros, start + column / width * m.nz_column_stride * kBlockBytes,
               (matrix * m.nd_matrix_stride + column) * size);
    }
  }
}

void copy_nz_to_nd(const Copy& copy, const Matrices& m) {
  if (!m.count) return;
  require_in_range(copy.api, "ndNum", m.count, 0, 4095);
  require_in_range(copy.api, "nValue", m.rows, 1, 8192);
  require_in_range(copy.api, "dValue", m.columns, 1, 8192);
  require_in_range(copy.api, "srcNdMatrixStride", m.nz_matrix_stride, m.count > 1, 512);
  require_in_range(copy.api, "srcNStride", m.nz_column_stride, 0, 4096);
  require_in_range(copy.api, "dstDStride", m.nd_row_stride, 1, 65535);
  require_in_range(copy.api, "dstNdMatrixStride", m.nd_matrix_stride, m.count > 1, 65535);
  if (m.columns % kFractalSide) {
    fault("DataCopy: dValue is %lu, but must be a multiple of 16", m.columns);
  }
  require_aligned_ends(copy);
  const int64_t size = copy.element_bytes, piece = kFractalSide * size;
  const Rows rows{uint32_t(m.rows), uint32_t(piece), int64_t(round_up_to_block(piece)),
                  int64_t(m.nd_row_stride * size)};
  announce_copy(Op::kCopyNzToNd, copy, m.count * m.rows * m.columns * size);
  for (uint64_t matrix = 0; matrix < m.count; ++matrix) {
    for (uint64_t column = 0; column < m.columns / kFractalSide; ++column) {
      const int64_t from =
          (matrix * m.nz_matrix_stride * kFractalSide + column * m.nz_column_stride) * piece;
      require_aligned(static_cast<const char*>(copy.src) + from, copy.api, "NZ column");
      transfer(copy, rows, nullptr, matrix * m.nd_matrix_stride * size + column * piece, from);
    }
  }
}

}  // namespace pyacl::simd
