// The maths of SIMT code that the C library lacks. It is done in double and rounded once.
#include <cmath>

#include "pyacl/simt/runtime.h"

namespace pyacl::simt {
namespace {

// For x in [-1, 1]. Folding it makes the zeros exact.
double sine_of_half_turns(double x) {
  return std::sin(M_PI * (std::fabs(x) > 0.5 ? std::copysign(1.0, x) - x : x));
}

double cosine_of_half_turns(double x) { return std::sin(M_PI * (0.5 - std::fabs(x))); }

// The reference gives NaN where the product with pi overflows a float.
double half_turns(float x) {
  return std::isfinite(x * float(M_PI)) ? std::remainder(double(x), 2.0) : NAN;
}

// Newton's method on log(erfc), which is concave, so it converges from any start.
double inverse_erfc(double y) {
  if (y > 1) return -inverse_erfc(2 - y);
  if (!(y > 0)) return y == 0 ? INFINITY : NAN;
  if (y == 1) return 0;
  double x = std::sqrt(-std::log(y));
  for (int step = 0; step < 8; ++step) {
    const double tail = std::erfc(x);
    x += std::log(tail / y) * tail * std::exp(x * x) / M_2_SQRTPI;
  }
  return x;
}

}  // namespace

float sinpi(float x) { return float(sine_of_half_turns(half_turns(x))); }

float cospi(float x) { return float(cosine_of_half_turns(half_turns(x))); }

float tanpi(float x) {
  const double turns = half_turns(x);
  return float(sine_of_half_turns(turns) / cosine_of_half_turns(turns));
}

float erfinv(float x) {
  // 1 - x would lose a small x.
  if (std::fabs(x) < 1e-4f) return float(x / M_2_SQRTPI * (1 + M_PI / 12 * x * x));
  return float(inverse_erfc(1.0 - x));
}

float erfcinv(float x) { return float(inverse_erfc(x)); }

float erfcx(float x) {
  const double square = double(x) * x;
  if (!(x > 25)) return float(std::exp(square) * std::erfc(double(x)));
  return float(M_2_SQRTPI / 2 / x * (1 - (0.5 - 0.75 / square) / square));
}

float normcdf(float x) { return float(0.5 * std::erfc(-x * M_SQRT1_2)); }

float normcdfinv(float x) { return float(0 - M_SQRT2 * inverse_erfc(2.0 * x)); }

// The power series has only positive terms, and beyond 100 the result is no float.
float bessel_i(int order, float x) {
  if (std::fabs(x) > 100) return order ? std::copysign(INFINITY, x) : INFINITY;
  double term = order ? x / 2.0 : 1, sum = term;
  for (int k = 1; std::fabs(term) > 1e-12 * std::fabs(sum); ++k) {
    sum += term *= double(x) * x / (4 * k * (k + order));
  }
  return std::isnan(x) ? x : float(sum);
}

double fused_multiply_add(float a, float b, float c) {
  const double product = double(a) * b, sum = product + c, share = sum - product;
  const double error = (product - (sum - share)) + (c - share);
  const uint64_t bits = narrow::bit_cast<uint64_t>(sum);
  if (!std::isfinite(sum) || error == 0) return sum;
  return narrow::bit_cast<double>((bits - ((error < 0) != (sum < 0))) | 1);
}

uint64_t reverse_bits(uint64_t bits) {
  bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
  bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
  return __builtin_bswap64((bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f));
}

uint32_t permute_bytes(uint32_t low, uint32_t high, uint32_t selectors) {
  const uint64_t bytes = uint64_t{high} << 32 | low;
  uint32_t result = 0;
  for (int i = 0; i < 4; ++i) result |= (bytes >> 8 * (selectors >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

}  // namespace pyacl::simt
