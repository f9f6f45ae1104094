// How the SoftMax family splits its rows. Host code and kernels both work this out.
#pragma once

#include "kernel_tiling/kernel_tiling.h"

namespace pyacl::simd {

// For `m` rows of `k` elements, `rows` at a time. A statistic takes `block` elements in each row.
template <class Tiling>
constexpr Tiling softmax_tiling(uint32_t m, uint32_t k, uint32_t block, uint32_t rows) {
  const uint32_t rounds = rows ? m / rows : 0, tail = rows ? m % rows : 0;
  // clang-format off
  return {m, k, m * k,  m, block, m * block,  rows, k, rows * k,  rows, block, rows * block,
          rounds, tail, tail * k, tail * block};
  // clang-format on
}

// At most `m`, and a multiple of `unit` if there are several rounds.
constexpr uint32_t whole_rows(uint32_t rows, uint32_t m, uint32_t unit = 8) {
  return rows >= m ? m : rows > unit ? rows / unit * unit : rows;
}

// Halves the rows until they have fewer than 16384 elements.
constexpr uint32_t rows_in_repeats(uint32_t rows, uint32_t k) {
  return uint64_t{rows} * k < 16384 ? rows : rows_in_repeats(rows / 2, k);
}

// The largest multiple of 8 up to `rows` that divides `m`, which is one too.
constexpr uint32_t dividing_rows(uint32_t rows, uint32_t m) {
  return m % rows == 0 ? rows : dividing_rows(rows - 8, m);
}

constexpr uint32_t basic_block_rows(uint32_t rows, uint32_t m, uint32_t k) {
  return rows > 8 && m % 8 == 0 && k % 64 == 0 ? rows_in_repeats(dividing_rows(rows / 8 * 8, m), k)
                                               : rows;
}

}  // namespace pyacl::simd
