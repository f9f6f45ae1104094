#pragma once
#include <cstdint>

struct ScaleTiling {
  int32_t at;
  int32_t value;
};
