// The inner loops of aclnnMaxDim, aclnnMinDim and aclnnArgMax.
#pragma once

#include <cstddef>

#include "ops/framework/layout.h"

namespace emu {

enum class Extreme { kMax, kMin };

constexpr int64_t kMostStripColumns = 256;

// Some columns of self, each to be searched from top to bottom. Strides count elements.
struct Strip {
  const std::byte* first;
  int64_t rows;
  int64_t row_stride;
  int64_t columns;
  int64_t column_stride;

  // Whether each row goes on where the one before has ended.
  bool is_one_run() const { return row_stride == columns * column_stride; }
};

// The best element of each column so far. A higher key is better, whichever extreme is wanted.
struct Winners {
  // Of two equal keys the earlier row wins, so the order of the offers does not matter.
  void offer(int64_t column, int64_t key, int64_t row) {
    if (key < keys[column] || (key == keys[column] && row > rows[column])) return;
    keys[column] = key;
    rows[column] = row;
  }

  int64_t keys[kMostStripColumns];
  int64_t rows[kMostStripColumns];
};

struct ExtremesKernels {
  // The strip has fewer than 2^31 rows.
  void (*search)(const Strip& strip, Extreme which, Winners& winners);
  // Writes the element that each column has in its row of `rows`.
  void (*store)(const Strip& strip, const int64_t* rows, void* out, int64_t out_step);
};

// With `rounds_int64`, values pass through float32.
ExtremesKernels extremes_kernels(aclDataType dtype, bool rounds_int64);

}  // namespace emu
