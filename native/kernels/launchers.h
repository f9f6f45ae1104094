// The C interface of the shipped kernels. A launcher has one signature on every chip.
//
// Arrays are contiguous and in device memory, and `out` overlaps no input. `blocks` is 1 to 65535
// and `threads` 1 to 2048; SIMD kernels have no threads. Each returns the status of its launch.
#pragma once

#include <stdint.h>

#include "acl/acl.h"

// Rows of `row_bytes` along `rank` axes, at least one. No size is 0, and strides count bytes.
struct StridedCopy {
  uint64_t row_bytes;
  uint64_t rank;
  uint64_t sizes[32];
  uint64_t x_strides[32];
  uint64_t out_strides[32];
};

extern "C" {

// The one kernel whose arrays need not be contiguous.
aclError launch_copy_strided(const void* x, void* out, struct StridedCopy copy, uint32_t blocks,
                             void* stream);

// x is [rows, row_bytes], index [count] and out [count, row_bytes]. Indices are read as unsigned
// integers of `index_bytes`, 4 or 8, and one that is not below `limit` gives zeros. `limit` is
// `rows`, but at most 2^31 for int32, so that negative values are beyond it.
aclError launch_gather_rows(const void* x, const void* index, void* out, uint64_t count,
                            uint64_t row_bytes, uint64_t limit, uint32_t index_bytes,
                            uint32_t blocks, uint32_t threads, void* stream);

// The same with x of [batches, slabs, rows, row_bytes], index of [batches, count] and out of
// [batches, slabs, count, row_bytes].
aclError launch_gather_v2(const void* x, const void* index, void* out, uint64_t batches,
                          uint64_t slabs, uint64_t rows, uint64_t count, uint64_t row_bytes,
                          uint64_t limit, uint32_t index_bytes, uint32_t blocks, uint32_t threads,
                          void* stream);

// cumsum is int64 [table_count + 1]. The others are [count] signed integers of `item_bytes`.
aclError launch_linearize_cache_indices(const void* cumsum, const void* tables, const void* rows,
                                        void* out, uint64_t table_count, uint64_t count,
                                        uint32_t item_bytes, uint32_t blocks, uint32_t threads,
                                        void* stream);

// Elements and indices both have `item_bytes`, 2 or 4. All of x must fit in UB beside 8 KB.
aclError launch_reg_gather(const void* x, const void* index, void* out, uint32_t x_bytes,
                           uint64_t count, uint32_t item_bytes, uint32_t blocks, uint32_t threads,
                           void* stream);

// out is [count, 32] bytes. The offsets are uint32, and multiples of 32.
aclError launch_reg_gather_datablock(const void* x, const void* byte_offsets, void* out,
                                     uint32_t x_bytes, uint64_t count, uint32_t blocks,
                                     uint32_t threads, void* stream);
}

// A launch has no result of its own. Reading clears the status, so a launcher also calls this
// beforehand, to drop an error that is not its own.
#ifdef PYACL_CALLER_CHECKS_LAUNCH
// Each reading writes a line to the device's log, so the Python package finds out by itself.
static inline aclError TakeLaunchStatus() { return -1; }
#else
static inline aclError TakeLaunchStatus() { return aclrtGetLastError(ACL_RT_THREAD_LEVEL); }
#endif

// GM_ADDR has no const form.
static inline uint8_t* Bytes(const void* array) {
  return static_cast<uint8_t*>(const_cast<void*>(array));
}
