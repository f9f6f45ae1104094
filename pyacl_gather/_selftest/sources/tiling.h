// What tiler.aicpu and tiled.asc share.
#pragma once

#include <stdint.h>

struct Tiling {
  int32_t value;
};

struct TilerArgs {
  Tiling* tiling;
  const int32_t* input;
  uint32_t status;  // What the tiler returns.
};
