// The host's bfloat16. It computes in float, and rounds to nearest, ties to even.
#pragma once

#include <cmath>
#include <complex>
#include <cstdint>
#include <cstring>
#include <limits>
#include <utility>

namespace Ops::Base {

using complex64 = std::complex<float>;
using complex128 = std::complex<double>;

struct bfloat16 {
  static constexpr uint16_t NAN_VALUE = 0x7fc0;
  uint16_t value = 0;

  struct from_bits_t {};
  static constexpr from_bits_t from_bits() { return {}; }

  bfloat16() = default;
  constexpr bfloat16(uint16_t bits, from_bits_t) : value(bits) {}
  bfloat16(float number) {
    uint32_t bits;
    std::memcpy(&bits, &number, sizeof bits);
    value = std::isnan(number) ? NAN_VALUE : uint16_t((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }
  template <class T>
  bfloat16(const std::complex<T>& number) : bfloat16(float(number.real())) {}
  template <class T>
  bfloat16(const T& number) : bfloat16(float(number)) {}
  static bfloat16 round_to_bfloat16(float number) { return number; }

  operator float() const {
    const uint32_t bits = uint32_t{value} << 16;
    float number;
    std::memcpy(&number, &bits, sizeof number);
    return number;
  }
  operator bool() const { return std::abs(float(*this)) >= std::numeric_limits<float>::epsilon(); }
#define PYACL_THROUGH_FLOAT(Type) \
  operator Type() const { return static_cast<Type>(operator float()); }
  PYACL_THROUGH_FLOAT(char)
  PYACL_THROUGH_FLOAT(signed char)
  PYACL_THROUGH_FLOAT(unsigned char)
  PYACL_THROUGH_FLOAT(short)
  PYACL_THROUGH_FLOAT(unsigned short)
  PYACL_THROUGH_FLOAT(int)
  PYACL_THROUGH_FLOAT(unsigned)
  PYACL_THROUGH_FLOAT(long)
  PYACL_THROUGH_FLOAT(unsigned long)
  PYACL_THROUGH_FLOAT(long long)
  PYACL_THROUGH_FLOAT(unsigned long long)
  PYACL_THROUGH_FLOAT(double)
  PYACL_THROUGH_FLOAT(complex64)
  PYACL_THROUGH_FLOAT(complex128)
#undef PYACL_THROUGH_FLOAT

  bool IsZero() const { return value == 0 || value == 0x8000; }
  static constexpr bfloat16 epsilon() { return {0x3c00, from_bits()}; }
  static constexpr bfloat16 highest() { return {0x7f7f, from_bits()}; }
  static constexpr bfloat16 lowest() { return {0xff7f, from_bits()}; }
  static constexpr bfloat16 min_positive_normal() { return {0x0080, from_bits()}; }
};

#define PYACL_BF16_ARITHMETIC(op)                                                      \
  inline bfloat16 operator op(bfloat16 a, bfloat16 b) { return float(a) op float(b); } \
  inline bfloat16& operator op## = (bfloat16 & a, bfloat16 b) { return a = a op b; }
PYACL_BF16_ARITHMETIC(+)
PYACL_BF16_ARITHMETIC(-)
PYACL_BF16_ARITHMETIC(*)
PYACL_BF16_ARITHMETIC(/)
#undef PYACL_BF16_ARITHMETIC

inline bfloat16 operator+(bfloat16 a, int b) { return float(a) + float(b); }
inline bfloat16 operator+(int a, bfloat16 b) { return b + a; }
inline bfloat16 operator-(bfloat16 a) { return {uint16_t(a.value ^ 0x8000), a.from_bits()}; }
inline bfloat16 operator++(bfloat16& a) { return a = a + 1; }
inline bfloat16 operator--(bfloat16& a) { return a = a + -1; }
inline bfloat16 operator++(bfloat16& a, int) { return std::exchange(a, a + 1); }
inline bfloat16 operator--(bfloat16& a, int) { return std::exchange(a, a + -1); }

// Equality is of the bits, as on CANN: the two zeros differ, and a NaN equals itself.
inline bool operator==(bfloat16 a, bfloat16 b) { return a.value == b.value; }
inline bool operator!=(bfloat16 a, bfloat16 b) { return !(a == b); }
inline bool operator<(bfloat16 a, bfloat16 b) { return float(a) < float(b); }
inline bool operator<=(bfloat16 a, bfloat16 b) { return float(a) <= float(b); }
inline bool operator>=(bfloat16 a, bfloat16 b) { return b <= a; }
template <typename T>
bool operator<(T a, bfloat16 b) {
  return float(a) < float(b);
}
template <typename T>
bool operator>(T a, bfloat16 b) {
  return float(a) > float(b);
}

inline std::ostream& operator<<(std::ostream& out, const bfloat16& a) { return out << float(a); }

}  // namespace Ops::Base

namespace std {

using Ops::Base::bfloat16;

#define PYACL_BF16_FUNCTION(Result, name) \
  inline Result name(const bfloat16& a) { return name(float(a)); }
PYACL_BF16_FUNCTION(bool, isfinite)
PYACL_BF16_FUNCTION(bool, isinf)
PYACL_BF16_FUNCTION(bool, isnan)
PYACL_BF16_FUNCTION(bfloat16, abs)
PYACL_BF16_FUNCTION(bfloat16, ceil)
PYACL_BF16_FUNCTION(bfloat16, cos)
PYACL_BF16_FUNCTION(bfloat16, exp)
PYACL_BF16_FUNCTION(bfloat16, floor)
PYACL_BF16_FUNCTION(bfloat16, log)
PYACL_BF16_FUNCTION(bfloat16, log10)
PYACL_BF16_FUNCTION(bfloat16, sin)
PYACL_BF16_FUNCTION(bfloat16, sqrt)
PYACL_BF16_FUNCTION(bfloat16, tan)
PYACL_BF16_FUNCTION(bfloat16, tanh)
#undef PYACL_BF16_FUNCTION
inline bfloat16 pow(const bfloat16& a, const bfloat16& b) { return pow(float(a), float(b)); }

template <>
struct hash<bfloat16> {
  size_t operator()(const bfloat16& a) const { return hash<float>{}(float(a)); }
};

// The range is that of float.
template <>
class numeric_limits<bfloat16> : public numeric_limits<float> {
 public:
  static constexpr bool is_iec559 = false;
  static constexpr int digits = 8, digits10 = 2, max_digits10 = 4;
  static constexpr bfloat16 min() { return bfloat16::min_positive_normal(); }
  static constexpr bfloat16 max() { return bfloat16::highest(); }
  static constexpr bfloat16 lowest() { return bfloat16::lowest(); }
  static constexpr bfloat16 epsilon() { return bfloat16::epsilon(); }
  static constexpr bfloat16 round_error() { return {0x3f00, bfloat16::from_bits()}; }
  static constexpr bfloat16 denorm_min() { return {0x0001, bfloat16::from_bits()}; }
  static constexpr bfloat16 infinity() { return {0x7f80, bfloat16::from_bits()}; }
  static constexpr bfloat16 quiet_NaN() { return {bfloat16::NAN_VALUE, bfloat16::from_bits()}; }
  static constexpr bfloat16 signaling_NaN() { return infinity(); }  // CANN's has these bits.
};

}  // namespace std
