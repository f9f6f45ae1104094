// Integer arithmetic that reports an overflow.
#pragma once

#include <cstdint>
#include <iostream>  // Projects count on getting it from here, as they do with CANN.
#include <limits>

namespace ge {

template <class Left, class Right, class Result>
bool AddOverflow(Left left, Right right, Result& result) {
  return __builtin_add_overflow(left, right, &result);
}

template <class Left, class Right, class Result>
bool MulOverflow(Left left, Right right, Result& result) {
  return __builtin_mul_overflow(left, right, &result);
}

template <class T>
struct IntegerChecker {
  // Whether a T can hold the value.
  template <class Value>
  static bool Compat(Value value) {
    T result;
    return !AddOverflow(value, 0, result);
  }
};

}  // namespace ge
