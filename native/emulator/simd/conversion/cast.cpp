// Cast, with its round modes.
#include <cmath>
#include <cstring>
#include <limits>

#include "pyacl/simd/instructions.h"
#include "pyacl/simd/runtime/conversion.h"
#include "simd/elements.h"
#include "simd/state.h"

namespace pyacl::simd {
namespace {

float round_to_whole(float value, RoundMode mode) {
  switch (mode) {
    case RoundMode::CAST_FLOOR:
      return std::floor(value);
    case RoundMode::CAST_CEIL:
      return std::ceil(value);
    case RoundMode::CAST_ROUND:
      return std::round(value);
    case RoundMode::CAST_TRUNC:
      return std::trunc(value);
    case RoundMode::CAST_NONE:
    case RoundMode::CAST_RINT:
    case RoundMode::CAST_ODD:
      break;
  }
  return std::rint(value);
}

template <class To, class From>
To saturate(From value) {
  constexpr To kLowest = std::numeric_limits<To>::min(), kHighest = std::numeric_limits<To>::max();
  if (value != value) return 0;
  return value <= From(kLowest) ? kLowest : value >= From(kHighest) ? kHighest : To(value);
}

// To a float type with fewer digits: picks one of the two values that enclose the exact one.
template <class To, class From>
To round_to_float(From value, RoundMode mode) {
  const To nearest = To(value);
  if (mode == RoundMode::CAST_NONE || mode == RoundMode::CAST_RINT) return nearest;

  using Exact = std::conditional_t<sizeof(From) == 8, long double, double>;
  using Bits = std::conditional_t<sizeof(To) == 2, uint16_t, uint32_t>;
  const auto magnitude = [](auto number) { return std::fabs(Exact(number)); };
  const Exact exact = magnitude(value);
  const bool overflows = std::is_same_v<To, half> && exact >= 65536;
  if (overflows || exact != exact || magnitude(nearest) == exact) return nearest;

  const Bits bits = narrow::bit_cast<Bits>(nearest) - (magnitude(nearest) > exact);
  const To inner = narrow::bit_cast<To>(bits), outer = narrow::bit_cast<To>(Bits(bits + 1));
  switch (mode) {
    case RoundMode::CAST_FLOOR:
      return value < 0 ? outer : inner;
    case RoundMode::CAST_CEIL:
      return value < 0 ? inner : outer;
    case RoundMode::CAST_ODD:
      return bits & 1 ? inner : outer;
    case RoundMode::CAST_ROUND:
      return exact - magnitude(inner) == magnitude(outer) - exact ? outer : nearest;
    case RoundMode::CAST_TRUNC:
      return inner;
    case RoundMode::CAST_NONE:
    case RoundMode::CAST_RINT:
      break;
  }
  return nearest;
}

[[noreturn]] void fault_on_mode(Type to, Type from, RoundMode mode, int allowed) {
  static constexpr const char* kModes[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                           "CAST_ROUND", "CAST_TRUNC", "CAST_ODD"};
  char list[128] = "";
  for (int i = 0; i < 7; ++i) {
    if (allowed >> i & 1) std::strcat(std::strcat(list, *list ? ", " : ""), kModes[i]);
  }
  fault("Cast from %s to %s does not take %s on dav-%d. Use %s", name_of(from), name_of(to),
        int(mode) < 7 ? kModes[int(mode)] : "this mode", this_block().arch, list);
}

}  // namespace

template <class To, class From>
To convert(From value, RoundMode mode) {
  constexpr bool kFromInteger = std::is_integral_v<From>;
  if constexpr (std::is_integral_v<To> && kFromInteger) {
    return saturate<To>(int64_t{value});
  } else if constexpr (std::is_integral_v<To>) {
    return saturate<To>(double{round_to_whole(value, mode)});
  } else if constexpr (std::is_same_v<To, From>) {
    return round_to_whole(value, mode);
  } else if constexpr (sizeof(To) > sizeof(From)) {
    return To(value);
  } else {
    return round_to_float<To>(value, mode);
  }
}

void cast(Type to, void* dst, Type from, const void* src, RoundMode mode, int64_t count) {
  const int allowed = cast_modes(this_block().arch, from, to);
  if (mode > RoundMode::CAST_ODD || !(allowed >> int(mode) & 1)) {
    fault_on_mode(to, from, mode, allowed);
  }
  if (!has_elements(count, "Cast")) return;
  const size_t dst_bytes = count * size_of(to), src_bytes = count * size_of(from);
  notify(&Observer::on_instruction, Op::kCast, from, count);
  const Pipe pipe = instruction(Op::kCast).pipe;
  use_operand(Access::kRead, pipe, src, src_bytes, "Cast", "source");
  use_operand(Access::kWrite, pipe, dst, dst_bytes, "Cast", "destination");
  if (dst == src && dst_bytes > src_bytes) {
    fault("Cast cannot widen %s to %s in place. Give it a separate destination", name_of(from),
          name_of(to));
  }
  require_same_or_disjoint(dst, dst_bytes, src, src_bytes, "Cast");
  notify(&Observer::on_computed, dst, size_of(to), src, nullptr, size_of(from), count);

  with_type(to, [=](auto target) {
    with_type(from, [=](auto source) {
      using To = decltype(target);
      using From = decltype(source);
      if constexpr (cast_modes(2201, type_of<From>(), type_of<To>()) != 0) {
        // Through memcpy, because the two may be the same bytes.
        for (int64_t i = 0; i < count; ++i) {
          From value;
          std::memcpy(&value, static_cast<const From*>(src) + i, sizeof value);
          const To result = convert<To>(value, mode);
          std::memcpy(static_cast<To*>(dst) + i, &result, sizeof result);
        }
      }
    });
  });
}

}  // namespace pyacl::simd
