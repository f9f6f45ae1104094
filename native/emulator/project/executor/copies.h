// The copies and fills that CANN queues around an operator's kernel.
#pragma once

#include "device/work.h"
#include "ops/framework/layout.h"

namespace emu::project {

// The elements of some shape, from the first of them. Strides count elements.
struct Strided {
  std::byte* first;
  Dims strides;
};

// The shape has an axis, and no size of 0.
std::unique_ptr<Work> make_copy(const char* name, Dims shape, size_t item_bytes, Strided to,
                                Strided from);

// Repeats the `pattern_bytes` at `pattern`, the last time maybe in part. `bytes` is not 0.
std::unique_ptr<Work> make_fill(const char* name, std::byte* to, int64_t bytes, std::byte* pattern,
                                int64_t pattern_bytes);

}  // namespace emu::project
