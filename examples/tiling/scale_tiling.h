// What the two kernels share. They compute y[i] = factor * x[i] for the first `*length` elements,
// where the length is in device memory.
#pragma once

#include <stdint.h>

struct ScaleTiling {
  uint32_t count;     // The elements to scale.
  uint32_t per_core;  // Each core takes this many, and the last one the rest.
  uint32_t cores;     // Blocks from here on have nothing to do.
};

struct ScaleArgs {
  ScaleTiling* tiling;
  const int32_t* length;
  uint32_t capacity;  // The elements in x and y.
  uint32_t blocks;    // What the core kernel is launched with.
};
