// The temporary buffers of the high-level reductions, for both the host and the kernel.
#pragma once

#include "simd/reorder/common.h"

namespace pyacl::simd {

uint32_t sum_tmp_bytes(uint32_t length, uint32_t size);
uint32_t mean_tmp_bytes(uint32_t length, uint32_t size, uint32_t accumulator_size);
uint32_t xor_sum_tmp_bytes(uint32_t count, bool reuses_source);
uint32_t axis_tmp_bytes(Op op, Type type, uint32_t rows, uint32_t columns, bool is_last_axis,
                        bool reuses_source);
TmpSize cumulative_sum_tmp_size(uint32_t rows, uint32_t columns, uint32_t size, bool is_last_axis);

// Whether dav-3510 ignores srcInnerPad for this row.
inline bool ignores_padding(Op op) {
  return op == Op::kAdvReduceSum || op == Op::kAdvReduceMax || op == Op::kAdvReduceMin;
}

}  // namespace pyacl::simd
