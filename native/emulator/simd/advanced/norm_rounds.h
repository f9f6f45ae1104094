// What the tilings of the normalisations share: the rows are done in rounds, and then a tail.
#pragma once

#include "simd/advanced/norm_sizes.h"

namespace pyacl::host {

using simd::align_up;
using simd::NormShape;

// Of a shape that starts with {B, S, H}.
inline NormShape rows_of(const ge::Shape& shape, uint32_t size) {
  return {uint32_t(shape.GetDim(0) * shape.GetDim(1)), uint32_t(shape.GetDim(2)), size};
}

template <class Tiling>
void set_lengths(Tiling& t, const ge::Shape& shape, uint32_t without_padding) {
  t.bLength = shape.GetDim(0);
  t.sLength = shape.GetDim(1);
  t.hLength = shape.GetDim(2);
  t.originalHLength = without_padding;
}

inline uint32_t left_of(uint32_t all, uint32_t taken) { return all > taken ? all - taken : 0; }

inline bool fits_a_row(const char* api, uint32_t rows) {
  return expect(rows > 0, api, "the temporary buffer is below the minimum of Get...MaxMinTmpSize");
}

// Means and variances of half are first kept in float, at the start of the buffer.
inline uint32_t statistic_floats(uint32_t count, uint32_t size) {
  return size == 4 ? 0 : 2 * align_up(count, 8);
}

inline uint32_t rows_that_fit(NormShape x, uint32_t floats, bool reuses) {
  const uint32_t left = left_of(floats, statistic_floats(x.rows, x.size));
  return std::min(left / simd::norm_buffers(x.size, reuses) / x.length, x.rows);
}

// After firstTmpStartPos has been set.
template <class Tiling>
bool set_rounds(const char* api, Tiling& t, NormShape x, uint32_t rows) {
  if (!fits_a_row(api, rows)) return false;
  t.inputXSize = x.rows * x.length;
  t.meanVarSize = x.rows;
  t.inputRoundSize = t.oneTmpSize = rows * x.length;
  t.secondTmpStartPos = t.firstTmpStartPos + t.oneTmpSize;
  t.loopRound = x.rows / rows;
  t.meanVarRoundSize = rows;
  t.meanVarTailSize = x.rows % rows;
  t.meanVarTailPos = x.rows - t.meanVarTailSize;
  t.inputTailSize = t.meanVarTailSize * x.length;
  t.inputTailPos = t.meanVarTailPos * x.length;
  return true;
}

// For LayerNorm, DeepNorm and GroupNorm.
template <class Tiling>
bool split_rows(const char* api, Tiling& t, NormShape x, uint32_t floats, bool reuses,
                uint32_t rows) {
  t.numberOfTmpBuf = simd::norm_buffers(x.size, reuses);
  t.tmpBufSize = floats;
  t.meanTmpTensorSize = t.varianceTmpTensorPos = t.varianceTmpTensorSize = align_up(x.rows, 8);
  t.firstTmpStartPos = statistic_floats(x.rows, x.size);
  if (!set_rounds(api, t, x, rows)) return false;
  t.thirdTmpStartPos = t.secondTmpStartPos + t.oneTmpSize;
  t.bshCurLength = t.oneTmpSize;
  t.bsCurLength = rows;
  return true;
}

}  // namespace pyacl::host
