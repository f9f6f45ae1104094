/* The shape of a grid or a block, which both kernels and ACL know. */
#pragma once

#include <stdint.h>

typedef struct dim3 {
  uint32_t x, y, z;
#ifdef __cplusplus
  constexpr dim3(uint32_t width = 1, uint32_t height = 1, uint32_t depth = 1)
      : x(width), y(height), z(depth) {}
  // Integers of any type may stand in braces, where other narrowing is an error.
  template <class X, class Y = int, class Z = int, class = decltype(~X{} & ~Y{} & ~Z{})>
  constexpr dim3(X width, Y height = 1, Z depth = 1)
      : x(uint32_t(width)), y(uint32_t(height)), z(uint32_t(depth)) {}
#endif
} dim3;
