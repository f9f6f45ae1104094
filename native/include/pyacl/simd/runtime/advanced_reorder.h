// The high-level reductions, sorts, transposes and filters.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "pyacl/simd/runtime/advanced.h"
#include "pyacl/simd/runtime/sorting.h"
#include "pyacl/tiling/reorder_configs.h"

namespace pyacl::simd {

// Rows of `length` elements that start `pitch` elements apart.
struct PaddedRows {
  uint32_t count;
  uint32_t length;
  uint32_t pitch;
};

// Reductions

// Sum and Mean.
void sum_rows(const UbCall& call, TmpBuffer tmp, PaddedRows rows, Type accumulator);
void reduce_axis(const UbCall& call, TmpBuffer tmp, const uint32_t shape[2], bool is_last_axis,
                 bool is_padded, bool reuses_source);
void sum_of_xor(const UbCall& call, const void* src1, TmpBuffer tmp, uint32_t count,
                bool reuses_source);
// `last_row` points to that destination, or is null if the call has none.
void cumulative_sum(const UbCall& call, void* const* last_row, TmpBuffer tmp, uint32_t rows,
                    uint32_t columns, bool is_last_axis, bool is_sklansky);

// Sorting

void sort_all_records(const UbCall& call, const uint32_t* indices, TmpBuffer tmp, int64_t repeats);
void extract_records(const UbCall& call, uint32_t* indices, int64_t repeats);
void require_repeats(const char* api, int64_t repeats, int64_t least);

struct SortIndices {
  void* dst;
  const void* src;
  uint32_t size;
};
// `config` says which of the indices are there.
void sort_values(const UbCall& call, SortIndices indices, TmpBuffer tmp, uint32_t count,
                 AscendC::SortConfig config, bool reuses_source);

struct TopKOptions {
  int32_t rows, pitch, length, k;
  AscendC::TopKMode mode;
  AscendC::TopKConfig config;
  bool is_largest, has_indices, has_finished, reuses_source;
};
void top_k(const UbCall& call, SortIndices indices, const bool* finished, TmpBuffer tmp,
           const TopKOptions& options, const AscendC::tiling::TopkTiling& tiling);

// Shapes and layouts

constexpr uint32_t kMostBroadcastAxes = 9;
// A negative `axis` allows any number of them.
void broadcast(const UbCall& call, TmpBuffer tmp, uint32_t rank, int axis,
               const uint32_t* dst_shape, const uint32_t* src_shape);
void pad_rows(const UbCall& call, TmpBuffer tmp, uint32_t left, uint32_t right, const void* value,
              const AscendC::tiling::PadTiling& tiling);
void unpad_rows(const UbCall& call, uint32_t right, const AscendC::tiling::UnPadTiling& tiling);
void transpose_tiled(const UbCall& call, TmpBuffer tmp, TransposeType kind,
                     const AscendC::tiling::ConfusionTransposeTiling& tiling);

struct Dimensions {
  size_t rank;
  int64_t sizes[7];
};
void change_format(const UbCall& call, TmpBuffer tmp, AscendC::TransDataConfig config,
                   const Dimensions& dst, const Dimensions& src);

// Filters. `rows.length` is the source's, and `rows.pitch` the mask's.

struct ByteMask {
  const void* start;
  uint32_t size;  // Of an element.
  uint32_t count;
  bool may_change;
};
void select_by_bytes(const UbCall& call, uint32_t src_count, const void* scalar,
                     bool is_scalar_first, ByteMask mask, TmpBuffer tmp, PaddedRows rows);
void drop_out(const UbCall& call, const uint8_t* mask, TmpBuffer tmp, float keep, PaddedRows rows,
              uint32_t mode);

}  // namespace pyacl::simd
