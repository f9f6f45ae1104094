// The temporary buffers of Sort and TopK, for both the host and the kernel.
#pragma once

#include "pyacl/simd/runtime/advanced_reorder.h"

namespace pyacl::simd {

uint32_t sort_tmp_bytes(uint32_t count, uint32_t size, uint32_t index_size,
                        AscendC::SortConfig config, bool reuses_source);
uint32_t top_k_tmp_bytes(int arch, Type type, const TopKOptions& options);

}  // namespace pyacl::simd
