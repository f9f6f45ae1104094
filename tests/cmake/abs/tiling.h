#pragma once
#include <stdint.h>

#ifndef FACTOR
#define FACTOR 1
#endif

struct Tiling {
  uint32_t count;
  uint32_t factor;
};

struct TilerArguments {
  Tiling* tiling;
  uint32_t count;
};

extern "C" void launch_abs(float* x, float* y, Tiling* tiling, uint32_t count, void* aicpu_stream,
                           void* core_stream);
