// The temporary buffers of the SoftMax family, for kernels and for the host.
#pragma once

#include "simd/advanced/tmp_buffer.h"

namespace pyacl::simd {

struct SoftmaxCase {
  Op op;
  uint32_t m, k;
  uint32_t size, statistic_size;  // Of an element.
  bool is_update = false;
  bool is_basic_block = false;
  bool is_packed = false;  // The statistics have one element for each row, not a block.
};

TmpSize softmax_tmp_size(int arch, const SoftmaxCase& call);

// Whether rows of `k` elements are long and even enough for isBasicBlock.
inline bool has_basic_rows(uint32_t k, uint32_t size) {
  return k * size >= kVectorBytes && k < 2048 && k % 64 == 0;
}

}  // namespace pyacl::simd
