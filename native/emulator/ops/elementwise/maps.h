// Element-wise operators that are given as one function of their operands. It is compiled for at
// most four types: float32, float64, int64 and complex128.
#pragma once

#include "ops/framework/dtype_sets.h"
#include "ops/framework/elementwise.h"

namespace emu {

// How the dtypes of the operands and of the output relate.
enum class Typing {
  kSame,      // All tensors have one dtype.
  kPromoted,  // The result has the operands' common dtype, and is cast to the output's.
  kFloating,  // The same, but integers become float32.
  kTest,      // The result and the output are bool.
  kLogical,   // The result is bool, and is cast to the output's dtype.
};

struct ScalarInput {
  const char* name;
  const aclScalar* handle;
};

// A parameter of a call: a tensor or a number.
struct MapPart {
  MapPart(const Argument& given) : tensor(&given), name(given.name) {}
  MapPart(const ScalarInput& given)
      : name(given.name), scalar(scalar_in(given.handle, given.name)) {}
  MapPart(double given) : scalar(scalar_of(ACL_DOUBLE, given)) {}

  aclDataType dtype() const { return tensor ? tensor->layout().dtype : scalar.dtype; }

  const Argument* tensor = nullptr;
  const char* name = "a number";
  Scalar scalar{};
};

// The operands, of which one may be a number; then the numbers that the function gets beside them;
// and last the output.
using MapParts = std::vector<MapPart>;

struct Map {
  template <class... Parts>
  Plan operator()(const Chip& chip, const Parts&... parts) const {
    return plan(chip, {MapPart(parts)...});
  }
  Plan plan(const Chip& chip, const MapParts& parts) const;

  // The same function, for an operator that takes fewer dtypes.
  Map taking(DtypeSet fewer) const;

  size_t arity;
  Typing typing;
  DtypeSet takes, takes_on_950;
  Arithmetic on_float32 = nullptr, on_float64 = nullptr, on_int64 = nullptr, on_complex = nullptr;
  bool overflows = false;
};

// For a function whose integers can outgrow their dtype.
inline Map overflowing(Map map) {
  map.overflows = true;
  return map;
}

// A function of one element of each operand, and perhaps of the Numbers, as a loop. It captures
// nothing.
template <class T, class Result, class Function, size_t... kEach>
Arithmetic loop_from(Function given, std::index_sequence<kEach...>) {
  static const Function function = given;
  return [](const void* const* inputs, void* const* outputs, const Numbers& shared, int64_t count) {
    // As local copies, these cannot be what the loop writes.
    [[maybe_unused]] const Numbers numbers = shared;
    const T* const operands[] = {static_cast<const T*>(inputs[kEach])...};
    Result* const out = static_cast<Result*>(outputs[0]);
    for (int64_t i = 0; i < count; ++i) {
      if constexpr (std::is_invocable_v<Function, decltype((void)kEach, T{})...>) {
        out[i] = Result(function(operands[kEach][i]...));
      } else {
        out[i] = Result(function(operands[kEach][i]..., numbers));
      }
    }
  };
}

template <size_t kArity, Typing kTyping, DtypeSet kTakes, DtypeSet kAlsoOn950 = 0, class Function>
Map map_of(Function function) {
  const auto loop = [&](auto value) {
    using T = decltype(value);
    using Result = std::conditional_t<kTyping >= Typing::kTest, uint8_t, T>;
    return loop_from<T, Result>(function, std::make_index_sequence<kArity>());
  };
  constexpr DtypeSet kAll = kTakes | kAlsoOn950;
  Map map{kArity, kTyping, kTakes, kAll};
  if constexpr ((kAll & kFloats) != 0) map.on_float32 = loop(float{});
  if constexpr ((kAll & set_of(ACL_DOUBLE)) != 0) map.on_float64 = loop(double{});
  if constexpr ((kAll & kComplexes) != 0) map.on_complex = loop(std::complex<double>{});
  if constexpr ((kAll & (kIntegers | kBools)) != 0 && kTyping != Typing::kFloating) {
    map.on_int64 = loop(int64_t{});
  }
  return map;
}

// A number in the type of an element.
template <class T>
T like(T, const Number& number) {
  return number.as<T>();
}

// Integers wrap, as on a device.
template <class T>
auto wrapping(T value) {
  if constexpr (std::is_integral_v<T>) {
    return uint64_t(value);
  } else {
    return value;
  }
}

// Those that operators in other files use too.
extern const Map kSqrtMap, kReciprocalMap, kPowerMap;
extern const Map kMaximumMap, kMinimumMap, kLerpMap, kLerpByNumberMap, kAddcmulMap, kAddcdivMap;

}  // namespace emu
