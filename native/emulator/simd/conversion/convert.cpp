// Converts runs of values. The common pairs go through float or int64_t, in loops that vectorise.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "simd/conversion/formats.h"
#include "simd/elements.h"

namespace pyacl::simd {
namespace {

constexpr size_t kConvertedAtOnce = 256;
constexpr int kSmallIntegers = k8Bit | kInt16 | kUint16;
constexpr int kExactInFloat = kSmallIntegers | kFloats | kBFloat16;
constexpr int kExactInInt64 = kIntegers & ~kUint64;

bool rounds_to_even(RoundMode mode) {
  return mode <= RoundMode::CAST_RINT || mode == RoundMode::UNKNOWN;
}

float choose(bool condition, float yes, float no) {
  using narrow::bit_cast;
  return bit_cast<float>(narrow::pick(condition, bit_cast<uint32_t>(yes), bit_cast<uint32_t>(no)));
}

void read_floats(Type type, float* values, const void* src, size_t count) {
  with_type<kExactInFloat | kInt32>(type, [=](auto zero) {
    for (size_t i = 0; i < count; ++i) {
      auto value = zero;
      std::memcpy(&value, static_cast<const char*>(src) + i * sizeof value, sizeof value);
      values[i] = float(value);
    }
  });
}

// Rounds to even. For an integer type the values are whole already.
void write_floats(Type type, void* dst, const float* values, size_t count) {
  with_type<kExactInFloat | kInt32>(type, [=](auto zero) {
    using T = decltype(zero);
    for (size_t i = 0; i < count; ++i) {
      T result;
      if constexpr (std::is_same_v<T, int32_t>) {
        // No float equals the highest int32_t.
        const bool is_beyond = values[i] >= 0x1p31f;
        result = int32_t(choose(is_beyond, 0, values[i])) | (-int32_t{is_beyond} & INT32_MAX);
      } else {
        result = T(values[i]);
      }
      std::memcpy(static_cast<char*>(dst) + i * sizeof result, &result, sizeof result);
    }
  });
}

void round_floats(float* values, size_t count, RoundMode mode) {
  // A magnitude goes up if its fraction is above this.
  const float limit = mode == RoundMode::CAST_ROUND ? std::nextafter(0.5f, 0.0f) : 1;
  const float if_positive = mode == RoundMode::CAST_CEIL ? 0 : limit;
  const float if_negative = mode == RoundMode::CAST_FLOOR ? 0 : limit;
  const bool to_even = rounds_to_even(mode);
  for (size_t i = 0; i < count; ++i) {
    const float value = values[i], magnitude = std::fabs(value);
    const float nearest = (magnitude + 0x1p23f) - 0x1p23f;
    const float below = nearest - choose(nearest > magnitude, 1, 0);
    const bool goes_up = magnitude - below > choose(value < 0, if_negative, if_positive);
    const float whole = choose(to_even, nearest, below + choose(goes_up, 1, 0));
    values[i] = choose(magnitude < 0x1p23f, std::copysign(whole, value), value);
  }
}

// To the values of half or bfloat16_t, by scaling each so that its last place there is 1.
void round_to_places(Type type, float* values, size_t count, RoundMode mode) {
  const int32_t lowest_field = type == kHalf ? 127 - 14 : 1;
  const float places = type == kHalf ? 0x1p10f : 0x1p7f;
  float powers[kConvertedAtOnce];
  for (size_t i = 0; i < count; ++i) {
    const int32_t field =
        std::clamp<int32_t>(narrow::bit_cast<uint32_t>(values[i]) >> 23 & 0xff, lowest_field, 254);
    powers[i] = narrow::bit_cast<float>(field << 23);
    values[i] = values[i] / powers[i] * places;
  }
  round_floats(values, count, mode);
  for (size_t i = 0; i < count; ++i) values[i] = values[i] * (1 / places) * powers[i];
}

void saturate_floats(Type type, float* values, size_t count) {
  float lowest = 0, highest = 0;
  with_type<kExactInFloat | kInt32>(type, [&](auto zero) {
    using T = decltype(zero);
    if constexpr (std::is_class_v<T>) {
      highest = T::from_bits(type == kHalf ? 0x7bff : 0x7f7f);
      lowest = -highest;
    } else {
      highest = float(std::numeric_limits<T>::max());
      lowest = float(std::numeric_limits<T>::lowest());
    }
  });
  for (size_t i = 0; i < count; ++i) {
    const float value = choose(values[i] == values[i], values[i], 0);
    values[i] = choose(value < lowest, lowest, choose(value > highest, highest, value));
  }
}

bool are_exact_in_float(const void* integers, size_t count) {
  uint32_t spread = 0;
  for (size_t i = 0; i < count; ++i) {
    uint32_t value;
    std::memcpy(&value, static_cast<const char*>(integers) + i * sizeof value, sizeof value);
    spread |= value + (1 << 24);
  }
  return spread < 1 << 25;
}

bool goes_through_float(const Conversion& how, const void* src, size_t count) {
  if (how.saturation == Saturation::kOnExceptNaN) return false;
  if (how.from == kInt32) {
    return how.to == kFloat && (rounds_to_even(how.mode) || are_exact_in_float(src, count));
  }
  if (!(how.from & kExactInFloat)) return false;
  if (how.to == kFloat) return true;
  if (how.mode == RoundMode::CAST_ODD || how.mode == RoundMode::CAST_HYBRID) return false;
  if (how.to & (kSmallIntegers | kInt32)) return how.saturation == Saturation::kOn;
  return how.to & (kHalf | kBFloat16);
}

void convert_integers(const Conversion& how, void* dst, const void* src, size_t count) {
  int64_t values[kConvertedAtOnce];
  for (size_t done = 0; done < count; done += kConvertedAtOnce) {
    const size_t some = std::min(count - done, kConvertedAtOnce);
    with_type<kExactInInt64>(how.from, [&](auto value) {
      const char* from = static_cast<const char*>(src) + done * sizeof value;
      for (size_t i = 0; i < some; ++i) {
        std::memcpy(&value, from + i * sizeof value, sizeof value);
        values[i] = value;
      }
    });
    with_type<kExactInInt64>(how.to, [&](auto value) {
      using Limits = std::numeric_limits<decltype(value)>;
      const bool saturates = how.saturation != Saturation::kOff;
      const int64_t low = saturates ? Limits::min() : INT64_MIN;
      const int64_t high = saturates ? Limits::max() : INT64_MAX;
      char* to = static_cast<char*>(dst) + done * sizeof value;
      for (size_t i = 0; i < some; ++i) {
        value = decltype(value)(std::clamp(values[i], low, high));
        std::memcpy(to + i * sizeof value, &value, sizeof value);
      }
    });
  }
}

void convert_each(const Conversion& how, uint8_t* dst, const uint8_t* src, size_t count) {
  const size_t to_bytes = bits_of(how.to) / 8, from_bytes = bits_of(how.from) / 8;
  for (size_t i = 0; i < count; ++i) {
    uint64_t bits = from_bytes ? 0 : src[i / 2] >> i % 2 * 4 & 0xf;
    std::memcpy(&bits, src + i * from_bytes, from_bytes);
    bits = convert_bits(how, bits);
    std::memcpy(dst + i * to_bytes, &bits, to_bytes);
    if (!to_bytes) dst[i / 2] = (dst[i / 2] & 0xf0 >> i % 2 * 4) | (bits & 0xf) << i % 2 * 4;
  }
}

void convert_through_float(const Conversion& how, bool to_whole, void* dst, const void* src,
                           size_t count) {
  float values[kConvertedAtOnce];
  for (size_t done = 0; done < count; done += kConvertedAtOnce) {
    const size_t some = std::min(count - done, kConvertedAtOnce);
    read_floats(how.from, values, static_cast<const char*>(src) + done * size_of(how.from), some);
    if (to_whole) {
      round_floats(values, some, how.mode);
    } else if (how.to != kFloat && !rounds_to_even(how.mode)) {
      round_to_places(how.to, values, some, how.mode);
    }
    if (how.saturation == Saturation::kOn) saturate_floats(how.to, values, some);
    write_floats(how.to, static_cast<char*>(dst) + done * size_of(how.to), values, some);
  }
}

}  // namespace

void convert(Conversion how, void* dst, const void* src, size_t count) {
  if (how.from & kComplex) {
    how.to = how.to == kComplex32 ? kHalf : kFloat;
    how.from = how.from == kComplex32 ? kHalf : kFloat;
    count *= 2;
  }
  if (how.from & kExactInInt64 && how.to & kExactInInt64) {
    convert_integers(how, dst, src, count);
  } else if (goes_through_float(how, src, count)) {
    convert_through_float(how, how.to & kIntegers, dst, src, count);
  } else {
    convert_each(how, static_cast<uint8_t*>(dst), static_cast<const uint8_t*>(src), count);
  }
}

void round_to_whole(Type type, RoundMode mode, void* dst, const void* src, size_t count) {
  convert_through_float({type, type, mode, Saturation::kOff}, true, dst, src, count);
}

}  // namespace pyacl::simd
