#include "simd/conversion/formats.h"

#include <algorithm>
#include <cstdlib>

namespace pyacl::simd {
namespace {

// A finite one is digits * 2^exponent.
struct ExactValue {
  enum Kind : uint8_t { kFinite, kInfinite, kNaN };

  Kind kind;
  bool is_negative;
  int exponent;
  uint64_t digits;  // For NaN its payload, from the top bit down.
};

constexpr int kSignedOfAnyWidth = kSigned | kInt4 | kInt4Pair;

constexpr uint64_t low_bits(int count) { return count >= 64 ? ~0ull : (1ull << count) - 1; }

// A sign, an exponent and a fraction. The patterns are without the sign, and 0 where there is none.
struct FloatFormat {
  int fraction_bits;
  int min_exponent;  // Of the normal numbers.
  uint64_t highest, infinity, nan;
};

constexpr FloatFormat format_of(Type type) {
  if (type == kFloat) return {23, -126, 0x7f7fffff, 0x7f800000, 0x7fc00000};
  if (type == kHalf) return {10, -14, 0x7bff, 0x7c00, 0x7e00};
  if (type == kBFloat16) return {7, -126, 0x7f7f, 0x7f80, 0x7fc0};
  if (type == kE5M2) return {2, -14, 0x7b, 0x7c, 0x7f};
  if (type == kE4M3) return {3, -6, 0x7e, 0, 0x7f};
  if (type == kE2M1Pair) return {1, 0, 7, 0, 0};
  if (type == kE1M2Pair) return {2, 0, 7, 0, 0};
  return {52, -1022, (0x7ffull << 52) - 1, 0x7ffull << 52, 0xfffull << 51};
}

// A magnitude cut at a power of two.
struct Cut {
  uint64_t kept;     // Its low 64 bits.
  uint64_t dropped;  // From the top bit down. The lowest is set if any beyond it is.
};

Cut cut_at(const ExactValue& value, int exponent) {
  const int shift = exponent - value.exponent;
  if (shift <= 0) return {shift > -64 ? value.digits << -shift : 0, 0};
  if (shift < 64) return {value.digits >> shift, value.digits << (64 - shift)};
  return {0, shift == 64 ? value.digits : value.digits != 0};
}

// Whether the magnitude goes up.
bool carries(Cut cut, bool is_negative, RoundMode mode) {
  constexpr uint64_t kTie = 1ull << 63;
  if (cut.dropped == 0 || mode == RoundMode::CAST_TRUNC) return false;
  if (mode == RoundMode::CAST_FLOOR) return is_negative;
  if (mode == RoundMode::CAST_CEIL) return !is_negative;
  if (mode == RoundMode::CAST_ODD) return !(cut.kept & 1);
  if (mode == RoundMode::CAST_ROUND || mode == RoundMode::CAST_HYBRID) return cut.dropped >= kTie;
  return cut.dropped > kTie - (cut.kept & 1);
}

uint64_t round_at(const ExactValue& value, int exponent, RoundMode mode) {
  const Cut cut = cut_at(value, exponent);
  return cut.kept + carries(cut, value.is_negative, mode);
}

// Of a finite value other than 0.
int top_exponent(const ExactValue& value) {
  return value.exponent + 63 - __builtin_clzll(value.digits);
}

uint64_t encode_integer(const Conversion& how, const ExactValue& value) {
  if (value.kind == ExactValue::kNaN) return 0;
  const bool is_signed = how.to & kSignedOfAnyWidth;
  const uint64_t highest = low_bits(bits_of(how.to) - is_signed);
  const uint64_t limit = !value.is_negative ? highest : is_signed ? highest + 1 : 0;
  uint64_t magnitude = limit;
  if (value.kind == ExactValue::kFinite) {
    magnitude = round_at(value, 0, how.mode);
    const bool is_beyond = magnitude > limit || (value.digits && top_exponent(value) > 63);
    if (is_beyond && how.saturation != Saturation::kOff) magnitude = limit;
  }
  return value.is_negative ? -magnitude : magnitude;
}

uint64_t encode_float(const Conversion& how, const ExactValue& value) {
  const FloatFormat format = format_of(how.to);
  const uint64_t sign = uint64_t{value.is_negative} << (bits_of(how.to) - 1);
  if (value.kind == ExactValue::kNaN) {
    if (how.saturation == Saturation::kOn || !format.nan) return 0;
    return sign | format.nan | value.digits >> (64 - format.fraction_bits);
  }
  if (value.kind == ExactValue::kFinite) {
    if (value.digits == 0) return sign;
    const int exponent = std::max(top_exponent(value), format.min_exponent);
    // The leading digit, and a carry out of the fraction, add to the exponent's field.
    const uint64_t bits = (uint64_t(exponent - format.min_exponent) << format.fraction_bits) +
                          round_at(value, exponent - format.fraction_bits, how.mode);
    if (bits <= format.highest) return sign | bits;
  }
  if (how.saturation != Saturation::kOff || !format.nan) return sign | format.highest;
  return sign | (format.infinity ? format.infinity : format.nan);
}

// An exponent alone: the sign and the fraction are dropped.
uint64_t encode_e8m0(const ExactValue& value) {
  if (value.kind != ExactValue::kFinite) return value.kind == ExactValue::kNaN ? 0xff : 0xfe;
  return value.digits ? std::clamp(top_exponent(value) + 127, 0, 0xfe) : 0;
}

// hifloat8 has a sign, a prefix that gives the exponent's width, the exponent as a sign and a
// magnitude without its leading 1, and a fraction in the bits that remain.
constexpr uint64_t kHiFloat8NaN = 0x80, kHiFloat8Infinity = 0x6f;
constexpr struct {
  uint8_t prefix, fraction_bits;
} kHiFloat8Widths[] = {{0x08, 3}, {0x10, 3}, {0x20, 3}, {0x40, 2}, {0x60, 1}};

int exponent_width(int exponent) { return exponent ? 32 - __builtin_clz(std::abs(exponent)) : 0; }

ExactValue decode_hifloat8(uint64_t bits) {
  const bool is_negative = bits >> 7;
  const int rest = bits & 0x7f;
  if (bits == kHiFloat8NaN) return {ExactValue::kNaN, false, 0, 0};
  if (rest == kHiFloat8Infinity) return {ExactValue::kInfinite, is_negative, 0, 0};
  if (rest < 8) return {ExactValue::kFinite, is_negative, rest - 23, rest != 0};
  int width = 4;
  while (rest < kHiFloat8Widths[width].prefix) --width;
  const int fraction_bits = kHiFloat8Widths[width].fraction_bits;
  const int field = (rest - kHiFloat8Widths[width].prefix) >> fraction_bits, top = 1 << width >> 1;
  const int exponent = field & top ? -field : field | top;
  return {ExactValue::kFinite, is_negative, exponent - fraction_bits,
          (rest & low_bits(fraction_bits)) | 1u << fraction_bits};
}

uint64_t encode_hifloat8(const Conversion& how, const ExactValue& value, uint64_t source_bits) {
  if (value.kind == ExactValue::kNaN) return how.saturation == Saturation::kOn ? 0 : kHiFloat8NaN;
  const uint64_t sign = value.is_negative ? 0x80 : 0;
  const uint64_t overflow = sign | (kHiFloat8Infinity - (how.saturation != Saturation::kOff));
  if (value.kind == ExactValue::kInfinite) return overflow;
  if (value.digits == 0) return 0;
  const int top = top_exponent(value);
  if (top > 15) return overflow;

  const int last =
      top < -15 ? std::max(top, -22) : top - kHiFloat8Widths[exponent_width(top)].fraction_bits;
  const Cut cut = cut_at(value, last);
  bool goes_up = carries(cut, value.is_negative, how.mode);
  if (how.mode == RoundMode::CAST_HYBRID && std::abs(top) > 3 && top >= -23) {
    // The source's lowest bits stand in for a random threshold.
    goes_up = how.from == kHalf ? cut.dropped >> 62 >= ((source_bits & 1) << 1 | 1)
                                : cut.dropped >> 50 >= (source_bits & 0x3fff);
  }
  const ExactValue rounded{ExactValue::kFinite, false, last, cut.kept + goes_up};
  if (rounded.digits == 0) return 0;

  const int exponent = top_exponent(rounded);
  if (exponent > 15) return overflow;
  if (exponent < -15) return sign | (exponent + 23);
  const int width = exponent_width(exponent);
  const auto [prefix, fraction_bits] = kHiFloat8Widths[width];
  const int field = exponent < 0 ? -exponent : exponent - (1 << width >> 1);
  const uint64_t bits = prefix | field << fraction_bits |
                        (cut_at(rounded, exponent - fraction_bits).kept & low_bits(fraction_bits));
  return bits == kHiFloat8Infinity ? overflow : sign | bits;
}

ExactValue decode_value(Type type, uint64_t bits) {
  if (type == kBool) return {ExactValue::kFinite, false, 0, bits != 0};
  if (type & kUnsigned) return {ExactValue::kFinite, false, 0, bits};
  if (type == kHiFloat8) return decode_hifloat8(bits);
  if (type == kE8M0) {
    return {bits == 0xff ? ExactValue::kNaN : ExactValue::kFinite, false, int(bits) - 127, 1};
  }
  const int width = bits_of(type);
  const bool is_negative = bits >> (width - 1);
  if (type & kSignedOfAnyWidth) {
    return {ExactValue::kFinite, is_negative, 0, (is_negative ? -bits : bits) & low_bits(width)};
  }
  const FloatFormat format = format_of(type);
  const uint64_t rest = bits & low_bits(width - 1);
  if (rest > format.highest) {
    return {rest == format.infinity ? ExactValue::kInfinite : ExactValue::kNaN, is_negative, 0,
            format.infinity ? rest << (64 - format.fraction_bits) : 0};
  }
  const uint64_t steps = std::max<uint64_t>(rest >> format.fraction_bits, 1) - 1;
  return {ExactValue::kFinite, is_negative, format.min_exponent + int(steps) - format.fraction_bits,
          rest - (steps << format.fraction_bits)};
}

}  // namespace

uint64_t convert_bits(const Conversion& how, uint64_t bits) {
  const ExactValue value = decode_value(how.from, bits);
  if (how.to == kBool) return value.kind != ExactValue::kFinite || value.digits;
  if (how.to & (kSignedOfAnyWidth | kUnsigned)) return encode_integer(how, value);
  if (how.to == kHiFloat8) return encode_hifloat8(how, value, bits);
  return how.to == kE8M0 ? encode_e8m0(value) : encode_float(how, value);
}

}  // namespace pyacl::simd
