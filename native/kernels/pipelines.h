// The C interface of the shipped tiling pipelines. Python reads this file, so it is plain C.
//
// A tiler's `cores` is the number of blocks that the core kernel is launched with, and a tiling's
// the number that have work. Arrays are contiguous, and outputs overlap nothing, except that
// abs also works in place.
#pragma once

#include <stdint.h>

struct AbsTiling {
  uint64_t count;
  uint32_t item_bytes;
  uint32_t cores;
  uint32_t tile;  // The elements that are in one buffer of UB.
};

struct AbsArgs {
  struct AbsTiling* tiling;
  uint64_t count;
  uint32_t item_bytes;  // 2 for half, 4 for float.
  uint32_t cores;
  uint32_t ub_bytes;
};

struct RowsTiling {
  uint64_t count;  // The rows that are gathered. The rest of the output is zeros.
  uint64_t rows;
  uint64_t row_bytes;
  uint64_t limit;
  uint32_t index_bytes;
  uint32_t cores;
};

struct RowsArgs {
  struct RowsTiling* tiling;
  const void* device_count;  // One signed integer of `count_bytes`. If null, `count` holds.
  int64_t count;
  uint64_t length;  // Of the index's first axis, which the count is about.
  uint64_t picks;   // The indices at each place of that axis.
  uint64_t row_bytes;
  uint64_t limit;  // As in launch_gather_rows.
  uint32_t count_bytes;
  uint32_t index_bytes;
  uint32_t cores;
};

enum SwigluType { kSwigluNone, kSwigluHalf, kSwigluBfloat16, kSwigluInt32, kSwigluFloat };

enum SwigluKey {
  kHalfInTwoBuffers,
  kBfloat16InTwoBuffers,
  kHalfInOneBuffer,
  kBfloat16InOneBuffer,
  kInt32InTwoBuffers,
  kInt32InOneBuffer
};

struct SwigluTiling {
  uint64_t rows;
  uint32_t columns;  // H: those of the output.
  uint32_t pitch;    // H, rounded up so that each half of a row starts on 32 bytes in UB.
  uint32_t key;      // A SwigluKey.
  uint32_t cores;
  uint32_t bias_type;  // A SwigluType.
  uint32_t activate_left;
};

struct SwigluArgs {
  struct SwigluTiling* tiling;
  uint64_t rows;
  uint32_t columns;
  uint32_t x_type;
  uint32_t bias_type;
  uint32_t activate_left;
  uint32_t cores;
  uint32_t ub_bytes;
};

extern "C" {

// Each returns the status of its launch. The host's build of the tilers has the same functions,
// which run at once and return the tiler's own status.
int32_t launch_abs_tiler(struct AbsArgs args, void* stream);
int32_t launch_rows_tiler(struct RowsArgs args, void* stream);
int32_t launch_swiglu_tiler(struct SwigluArgs args, void* stream);

int32_t launch_abs(const void* x, void* out, const void* tiling, uint32_t blocks, void* stream);
int32_t launch_rows(const void* x, const void* index, void* out, const void* tiling,
                    uint32_t blocks, void* stream);
// The inputs after x are null where they are absent.
int32_t launch_swiglu(const void* x, const void* weight_scale, const void* activation_scale,
                      const void* bias, const void* quant_scale, void* y, void* scale,
                      const void* tiling, uint32_t blocks, void* stream);
}
