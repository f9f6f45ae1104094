#pragma once

#include <cstdint>

struct Counts {
  int64_t length;
  int64_t other;
  int64_t runs;
  float scale;
};
