// Warp functions. The lanes that reach one together take part in it.
#pragma once

#include "pyacl/half.h"
#include "pyacl/simt/sync.h"

inline int32_t laneid() {
  using namespace pyacl::builtins;
  return pyacl::index_in(blockDim, threadIdx) % warpSize;
}

inline int32_t lanemask_eq() { return 1u << laneid(); }
inline int32_t lanemask_lt() { return (1u << laneid()) - 1; }
inline int32_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
inline int32_t lanemask_gt() { return ~lanemask_le(); }
inline int32_t lanemask_ge() { return ~lanemask_lt(); }

namespace pyacl {

template <class T>
uint64_t to_bits(T value) {
  static_assert(std::is_integral_v<T> || std::is_enum_v<T> || std::is_same_v<T, float> ||
                    std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t> || is_narrow_pair<T>,
                "warp functions take integers, float, half, bfloat16_t, half2 and bfloat16x2_t");
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class T>
const Warp& offer(T value) {
  return warp_exchange(to_bits(value));
}

template <class T>
T from_bits(uint64_t bits) {
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

// What a shuffle gets from an inactive lane. A maximum or a minimum would drop NaN, so it is by
// turns very high and very low, and in the instrumented build the other way round.
template <class T>
T garbage(int64_t lane) {
  const bool is_high = (lane % 2 == 1) == kIsInstrumented;
  if constexpr (std::is_integral_v<T>) {
    const uint64_t top = uint64_t{std::is_signed_v<T>} << (8 * sizeof(T) - 1);
    return T(top ^ (is_high ? ~uint64_t{2} : 1));
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, half> ||
                       std::is_same_v<T, bfloat16_t>) {
    return is_high ? __builtin_inff() : -__builtin_inff();
  } else {
    return from_bits<T>(~uint64_t{0});
  }
}

// `pick` maps a place in a group of `width` lanes to the source's. Outside the group that is the
// lane's own value.
template <class T, class Pick>
T shuffle(const char* api, T value, int32_t width, Pick pick) {
  if (width < 1 || width > builtins::warpSize || (width & (width - 1))) {
    fault("%s: width is %d; it must be 1, 2, 4, 8, 16 or 32", api, width);
  }
  const Warp& warp = offer(value);
  const int64_t place = warp.lane & (width - 1);
  const int64_t picked = pick(place, warp.lane);
  const int64_t source = warp.lane - place + picked;
  if (source < 0 || picked >= width) return value;
  return warp.has(source) ? from_bits<T>(warp.values[source]) : garbage<T>(source);
}

// In tree order, as a device rounds.
template <class T, class Combine>
T reduce(T value, Combine combine) {
  static_assert((std::is_integral_v<T> && sizeof(T) == 4) || std::is_same_v<T, float> ||
                    std::is_same_v<T, half>,
                "warp reductions take int32_t, uint32_t, float and half");
  const Warp& warp = offer(value);
  if (!warp.is_first()) return from_bits<T>(warp.shared_result);
  T partial[builtins::warpSize];
  for (uint32_t lane = 0; lane < 32; ++lane) partial[lane] = from_bits<T>(warp.values[lane]);
  uint32_t present = warp.active;
  for (uint32_t step = 1; step < 32; step *= 2) {
    for (uint32_t lane = 0; lane < 32; lane += 2 * step) {
      if (!(present >> (lane + step) & 1)) continue;
      const T other = partial[lane + step];
      partial[lane] = present >> lane & 1 ? combine(partial[lane], other) : other;
      present |= 1u << lane;
    }
  }
  __builtin_memcpy(&warp.shared_result, &partial[0], sizeof(T));
  return partial[0];
}

inline const Warp& vote(bool predicate) {
  const Warp& warp = offer(predicate);
  if (!warp.is_first()) return warp;
  uint32_t votes = 0;
  for (uint32_t lane = 0; lane < 32; ++lane) votes |= uint32_t{warp.values[lane] != 0} << lane;
  warp.shared_result = votes & warp.active;
  return warp;
}

}  // namespace pyacl

inline uint32_t asc_activemask() { return pyacl::offer(0).active; }
inline uint32_t asc_ballot(int32_t predicate) { return pyacl::vote(predicate).shared_result; }
inline int32_t asc_any(int32_t predicate) { return pyacl::vote(predicate).shared_result != 0; }
inline int32_t asc_all(int32_t predicate) { return pyacl::vote(!predicate).shared_result == 0; }

template <class T>
T asc_shfl(T value, int32_t source, int32_t width = 32) {
  return pyacl::shuffle("asc_shfl", value, width,
                        [=](int64_t, uint32_t) { return source & (width - 1); });
}

template <class T>
T asc_shfl_up(T value, uint32_t delta, int32_t width = 32) {
  return pyacl::shuffle("asc_shfl_up", value, width, [=](int64_t place, uint32_t) {
    return place >= delta ? place - delta : place;
  });
}

template <class T>
T asc_shfl_down(T value, uint32_t delta, int32_t width = 32) {
  return pyacl::shuffle("asc_shfl_down", value, width,
                        [=](int64_t place, uint32_t) { return place + delta; });
}

// This one reaches into earlier groups, though not into later ones.
template <class T>
T asc_shfl_xor(T value, int32_t mask, int32_t width = 32) {
  return pyacl::shuffle("asc_shfl_xor", value, width, [=](int64_t place, uint32_t lane) {
    return place + (lane ^ (mask & 31)) - lane;
  });
}

template <class T>
T asc_reduce_add(T value) {
  return pyacl::reduce(value, [](T a, T b) { return a + b; });
}

template <class T>
T asc_reduce_max(T value) {
  return pyacl::reduce(value, [](T a, T b) { return b > a || a != a ? b : a; });
}

template <class T>
T asc_reduce_min(T value) {
  return pyacl::reduce(value, [](T a, T b) { return b < a || a != a ? b : a; });
}
