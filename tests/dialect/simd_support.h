// Lets one kernel serve every element type.
#pragma once

// Calls `function` with a value of the type that has this number in TYPES of simd_support.py.
template <class Function>
__aicore__ inline void with_type(int type, Function function) {
  if (type == 0) function(half{});
  if (type == 1) function(float{});
  if (type == 2) function(int16_t{});
  if (type == 3) function(int32_t{});
  if (type == 4) function(bfloat16_t{});
  if (type == 5) function(int8_t{});
  if (type == 6) function(uint8_t{});
  if (type == 7) function(uint16_t{});
  if (type == 8) function(uint32_t{});
  if (type == 9) function(int64_t{});
  if (type == 10) function(uint64_t{});
}

template <class T, class... Listed>
constexpr bool is_one_of = (std::is_same_v<T, Listed> || ...);
