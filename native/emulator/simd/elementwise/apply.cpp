#include "simd/elementwise/apply.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "simd/conversion/control.h"
#include "simd/elementwise/compounds.h"
#include "simd/elementwise/element_functions.h"

namespace pyacl::simd {
namespace {

using ElementLoop = void (*)(void* dst, const void* a, const void* b, size_t count);

template <class Function, class T, bool kHasScalar = false>
void map_elements(void* dst, const void* a, [[maybe_unused]] const void* b, size_t count) {
  T* result = static_cast<T*>(dst);
  const T* x = static_cast<const T*>(a);
  if constexpr (Function::kSources == 1) {
    for (size_t i = 0; i < count; ++i) result[i] = T(Function::of(x[i]));
  } else if constexpr (kHasScalar) {
    const T y = *static_cast<const T*>(b);
    for (size_t i = 0; i < count; ++i) result[i] = T(Function::of(x[i], y));
  } else {
    const T* y = static_cast<const T*>(b);
    for (size_t i = 0; i < count; ++i) result[i] = T(Function::of(x[i], y[i]));
  }
}

template <class T>
using BitsOf =
    std::conditional_t<sizeof(T) == 1, uint8_t,
                       std::conditional_t<sizeof(T) == 2, uint16_t,
                                          std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;

// Types share a loop wherever they can, which keeps the library small.
template <class Function, class T>
constexpr ElementLoop loop_for() {
  if constexpr (Function::kTraits & element::kBitwise) {
    return map_elements<Function, BitsOf<T>>;
  } else if constexpr (!(Function::kTypes & type_of<T>())) {
    return nullptr;
  } else if constexpr (Function::kTraits & element::kSignless && std::is_integral_v<T>) {
    return map_elements<Function, BitsOf<T>>;
  } else {
    return map_elements<Function, T>;
  }
}

#define PYACL_TYPE(...) +1
constexpr size_t kTypeCount = PYACL_ELEMENT_TYPES(PYACL_TYPE);
#undef PYACL_TYPE

// How to compute one row of the table: with loops, as a compound, or else by filling.
struct Recipe {
  ElementLoop loop(Type type) const { return loops[__builtin_ctz(type)]; }

  std::array<ElementLoop, kTypeCount> loops{};
  ElementLoop float_with_scalar = nullptr;
  void (*compound)(const Chunk&) = nullptr;
  int traits = 0;
};

template <class Function>
constexpr auto recipe_of(int) -> decltype(&Function::run, Recipe{}) {
  return {{}, nullptr, Function::run};
}

template <class Function>
constexpr Recipe recipe_of(long) {
  Recipe recipe;
  if constexpr (!std::is_same_v<Function, element::Duplicate>) {
#define PYACL_TYPE(name, bit, T, text) recipe.loops[bit] = loop_for<Function, T>();
    PYACL_ELEMENT_TYPES(PYACL_TYPE)
#undef PYACL_TYPE
    if constexpr (Function::kSources == 2 && Function::kTypes & kFloat) {
      recipe.float_with_scalar = map_elements<Function, float, true>;
    }
    recipe.traits = Function::kTraits;
  }
  return recipe;
}

// A row without an element function fails to compile here.
#define PYACL_ROW(name, ...) recipe_of<element::name>(0),
constexpr Recipe kRecipes[] = {PYACL_MAPPED_ELEMENTWISE(PYACL_ROW)};
#undef PYACL_ROW
static_assert(Op::kAdd == Op{}, "the element-wise rows come first in the table");

void fill_elements(void* dst, const void* value, size_t size, size_t count) {
  const auto fill = [=](auto bits) {
    std::memcpy(&bits, value, sizeof bits);
    for (size_t i = 0; i < count; ++i) {
      std::memcpy(static_cast<char*>(dst) + i * sizeof bits, &bits, sizeof bits);
    }
  };
  if (size == 4) return fill(uint32_t{});
  if (size == 2) return fill(uint16_t{});
  size == 1 ? fill(uint8_t{}) : fill(uint64_t{});
}

// Magnitudes from `lowest` to below `end` become 0.
void zero_between(float lowest, float end, void* dst, const void* src, size_t count) {
  const uint32_t from = narrow::bit_cast<uint32_t>(lowest);
  const uint32_t span = narrow::bit_cast<uint32_t>(end) - from;
  for (size_t i = 0; i < count; ++i) {
    const uint32_t bits = narrow::bit_cast<uint32_t>(static_cast<const float*>(src)[i]);
    static_cast<float*>(dst)[i] =
        narrow::bit_cast<float>((bits & 0x7fffffff) - from < span ? bits & 0x80000000 : bits);
  }
}

bool flushes(const Recipe& recipe, const Operation& operation) {
  return recipe.traits & element::kFlushes && operation.type & kFloats &&
         !(operation.options & kKeepsSubnormals) && this_block().arch == 3510;
}

bool saturates(const Recipe& recipe, Type type) {
  if (type & kIntegers) {
    return recipe.traits & element::kOverflows && !(type & k64Bit) && arithmetic_saturates(type);
  }
  return type & (kHalf | kBFloat16) && arithmetic_saturates(type);
}

// Whether the type's own loop is all that it takes.
bool is_direct(const Recipe& recipe, const Operation& operation) {
  if (!recipe.loop(operation.type)) return false;
  if (recipe.traits & element::kBitwise) return true;
  return !flushes(recipe, operation) && !(operation.options & kFastInverse) &&
         !saturates(recipe, operation.type);
}

// Computes in a wider type, and rounds or saturates once.
void run_widened(const Recipe& recipe, const Chunk& chunk) {
  const Operation& operation = chunk.operation;
  const Type type = operation.type;
  const bool is_mul = operation.op == Op::kMul || operation.op == Op::kMuls;
  const Type integer = type == kUint32 && is_mul ? kUint64 : kInt64;
  const Type wide = type & kIntegers ? integer : type & kComplex ? kComplex64 : kFloat;
  // Below this, a value rounds to a subnormal.
  const float smallest = type == kHalf ? 0x1.ffcp-15f : 0x1p-126f;
  const bool does_flush = flushes(recipe, operation);

  ChunkBuffer a, b;
  const auto widen = [&](ChunkBuffer& buffer, const void* values) -> const void* {
    if (!values) return nullptr;
    if (type != wide) {
      convert({wide, type, RoundMode::CAST_NONE, Saturation::kOff}, buffer.bytes, values,
              chunk.count);
      values = buffer.bytes;
    }
    if (does_flush) {
      zero_between(0, smallest, buffer.bytes, values, chunk.count);
    } else if (operation.options & kFastInverse) {
      zero_between(0x1.000002p126f, INFINITY, buffer.bytes, values, chunk.count);
    } else {
      return values;
    }
    return buffer.bytes;
  };
  void* result = type == wide ? chunk.dst : a.bytes;
  recipe.loop(wide)(result, widen(a, chunk.a), widen(b, chunk.b), chunk.count);
  if (does_flush) zero_between(0, smallest, result, result, chunk.count);
  if (type == wide) return;
  const Saturation saturation = saturates(recipe, type) ? Saturation::kOn : Saturation::kOff;
  convert({type, wide, RoundMode::CAST_RINT, saturation}, chunk.dst, result, chunk.count);
}

// Apart, so that the direct path needs no large frame.
[[gnu::noinline]] void apply_in_chunks(const Recipe& recipe, const Operation& operation,
                                       size_t count, bool is_direct) {
  const size_t size = size_of(operation.type), result_size = size_of(operation.result);
  ChunkBuffer scalars;
  if (operation.scalar) {
    fill_elements(scalars.bytes, operation.scalar, size, std::min(count, kChunkElements));
  }
  for (size_t done = 0; done < count; done += kChunkElements) {
    const auto rest = [&](const void* values) {
      return values ? static_cast<const uint8_t*>(values) + done * size : nullptr;
    };
    Chunk chunk{operation, static_cast<uint8_t*>(operation.dst) + done * result_size,
                rest(operation.a), operation.scalar ? scalars.bytes : rest(operation.b),
                std::min(count - done, kChunkElements)};
    if (operation.options & kScalarFirst) std::swap(chunk.a, chunk.b);
    if (is_direct) {
      recipe.loop(operation.type)(chunk.dst, chunk.a, chunk.b, chunk.count);
    } else if (recipe.compound) {
      recipe.compound(chunk);
    } else {
      run_widened(recipe, chunk);
    }
  }
}

}  // namespace

void apply(const Operation& operation, size_t count) {
  if (instruction(operation.op).operands == Operands::kFill) {
    return fill_elements(operation.dst, operation.scalar, size_of(operation.type), count);
  }
  const Recipe& recipe = kRecipes[static_cast<int>(operation.op)];
  const bool direct = is_direct(recipe, operation);
  if (direct && !operation.scalar) {
    recipe.loop(operation.type)(operation.dst, operation.a, operation.b, count);
  } else if (direct && operation.type == kFloat && !(operation.options & kScalarFirst)) {
    recipe.float_with_scalar(operation.dst, operation.a, operation.scalar, count);
  } else {
    apply_in_chunks(recipe, operation, count, direct);
  }
}

}  // namespace pyacl::simd
