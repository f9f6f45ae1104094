#pragma once

#include <cstdint>

constexpr uint32_t kRowLength = 64;
// The figures of the platform, and then three addresses that the kernel adds.
constexpr uint32_t kFigureCount = 8;
constexpr uint32_t kFactCount = kFigureCount + 3;

struct SelftestScaleTiling {
  uint64_t figures[kFigureCount];
  float factor;
};
