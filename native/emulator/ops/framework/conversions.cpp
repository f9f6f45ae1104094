#include "ops/framework/conversions.h"

#include <algorithm>
#include <cstring>

#include "ops/framework/element_types.h"
#include "ops/framework/vectors.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace emu {
namespace {

// With two bits of fraction it is float8_e5m2. With three it is float8_e4m3fn, which has no
// infinity and overflows to NaN.
template <int kFractionBits>
struct Float8 {
  static constexpr bool kHasInfinity = kFractionBits == 2;
  static constexpr int kLeastExponent = kHasInfinity ? -14 : -6;
  static constexpr int kOverflow = kHasInfinity ? 0x7c : 0x7f;

  // Rounds to nearest, ties to even.
  static uint8_t encode(float value) {
    const int sign = std::signbit(value) ? 0x80 : 0;
    if (!std::isfinite(value)) return sign | (std::isnan(value) ? 0x7f : kOverflow);
    const int exponent = value == 0 ? kLeastExponent : std::max(std::ilogb(value), kLeastExponent);
    const int units = std::lrint(std::ldexp(std::abs(value), kFractionBits - exponent));
    return sign | std::min(((exponent - kLeastExponent) << kFractionBits) + units, kOverflow);
  }

  static float decode(uint8_t bits) {
    const int code = bits & 0x7f, doublings = std::max((code >> kFractionBits) - 1, 0);
    float magnitude = std::ldexp(float(code - (doublings << kFractionBits)),
                                 kLeastExponent + doublings - kFractionBits);
    if (code >= kOverflow) magnitude = kHasInfinity && code == kOverflow ? INFINITY : NAN;
    return bits & 0x80 ? -magnitude : magnitude;
  }

  template <class From>
  static uint8_t from(From value) {
    return encode(cast<float>(value));
  }

  template <class To>
  static To to(uint8_t bits) {
    return cast<To>(decode(bits));
  }
};

template <class From, class To, To (*kCast)(From) = cast<To, From>>
void convert(const void* from, int64_t from_step, void* to, int64_t to_step, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    static_cast<To*>(to)[i * to_step] = kCast(static_cast<const From*>(from)[i * from_step]);
  }
}

template <class Word>
void move(const void* from, int64_t from_step, void* to, int64_t to_step, int64_t count) {
  if (to_step == 1 && from_step == 1) {
    std::memmove(to, from, count * sizeof(Word));
  } else if (to_step == 1 && from_step == 0) {
    std::fill_n(static_cast<Word*>(to), count, Word(*static_cast<const Word*>(from)));
  } else {
    convert<Word, Word>(from, from_step, to, to_step, count);
  }
}

#ifdef __x86_64__
template <class From, class To>
[[gnu::target("avx2,f16c")]] void convert_with_f16c(const void* from, int64_t from_step, void* to,
                                                    int64_t to_step, int64_t count) {
  const From* values = static_cast<const From*>(from);
  To* out = static_cast<To*>(to);
  for (; from_step == 1 && to_step == 1 && count >= 8; count -= 8, values += 8, out += 8) {
    if constexpr (std::is_same_v<To, float>) {
      const __m128i halves = _mm_loadu_si128(reinterpret_cast<const __m128i*>(values));
      _mm256_storeu_ps(out, _mm256_cvtph_ps(halves));
    } else {
      _mm_storeu_si128(reinterpret_cast<__m128i*>(out),
                       _mm256_cvtps_ph(_mm256_loadu_ps(values), _MM_FROUND_TO_NEAREST_INT));
    }
  }
  convert<From, To>(values, from_step, out, to_step, count);
}
#endif

template <class T, class... Choices>
constexpr bool kIsAmong = (std::is_same_v<T, Choices> || ...);

template <class From, class To>
Conversion conversion_between() {
#ifdef __x86_64__
  if constexpr (kIsAmong<std::pair<From, To>, std::pair<Half, float>, std::pair<float, Half>>) {
    if (has_avx2()) return convert_with_f16c<From, To>;
  }
#endif
  if constexpr (std::is_same_v<From, To>) {
    return nullptr;  // That is a move.
  } else if constexpr (kIsAmong<From, float, BFloat16, int32_t, Bool> &&
                       kIsAmong<To, float, double, BFloat16, int32_t, int64_t>) {
    return vectorised<convert<From, To>>();
  } else {
    return convert<From, To>;
  }
}

template <class Format>
Conversion float8_conversion(aclDataType other, bool is_to_float8) {
  const auto with = [&](auto value) -> Conversion {
    using T = decltype(value);
    if (is_to_float8) return convert<T, uint8_t, Format::template from<T>>;
    return convert<uint8_t, T, Format::template to<T>>;
  };
  if (other == ACL_FLOAT) return with(float{});
  if (other == ACL_FLOAT16) return with(Half{});
  return other == ACL_BF16 ? with(BFloat16{}) : nullptr;
}

}  // namespace

Conversion conversion(aclDataType from, aclDataType to) {
  if (from == to) {
    return with_word(item_size(from), [](auto word) { return vectorised<move<decltype(word)>>(); });
  }
  for (const aclDataType float8 : {ACL_FLOAT8_E5M2, ACL_FLOAT8_E4M3FN}) {
    if (from != float8 && to != float8) continue;
    const auto find =
        float8 == ACL_FLOAT8_E5M2 ? float8_conversion<Float8<2>> : float8_conversion<Float8<3>>;
    return find(to == float8 ? from : to, to == float8);
  }
  return with_type(from, [&](auto source) {
    return with_type(
        to, [](auto target) { return conversion_between<decltype(source), decltype(target)>(); });
  });
}

}  // namespace emu
