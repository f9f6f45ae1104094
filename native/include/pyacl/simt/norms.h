// The norms of SIMT code.
#pragma once

namespace pyacl::simt {

// The sum of squares behind a norm. An infinity wins over NaN.
struct Squares {
  Squares operator+(float value) const {
    return {sum + double(value) * value, is_infinite || __builtin_isinf(value)};
  }
  float norm() const { return is_infinite ? __builtin_inff() : float(__builtin_sqrt(sum)); }
  float inverse() const { return is_infinite ? 0 : float(1 / __builtin_sqrt(sum)); }

  double sum = 0;
  bool is_infinite = false;
};

// It is here, and not in the library, so that the checker sees the loads.
inline Squares squares_of(int count, const float* values) {
  Squares squares = Squares() + values[0];
  for (int i = 1; i < count; ++i) squares = squares + values[i];
  return squares;
}

}  // namespace pyacl::simt
