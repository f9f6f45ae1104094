// Atomic copies, and the scalars that go past the data cache. Blocks run on several host threads.
#include <cmath>
#include <cstring>

#include "aicore/core.h"
#include "simd/conversion/control.h"
#include "simd/copies/transfer.h"
#include "simd/elements.h"

namespace pyacl::simd {
namespace {

template <class T>
T combined(Op op, T old, T value) {
  const bool is_sum = op == Op::kCopyAtomicAdd || op == Op::kAtomicAdd;
  const bool is_max = op == Op::kCopyAtomicMax || op == Op::kAtomicMax;
  if constexpr (std::is_integral_v<T>) {
    if (is_sum) return T(uint64_t(old) + uint64_t(value));
    return (value > old) == is_max ? value : old;
  } else {
    const float a = old, b = value;
    if (is_sum || std::isnan(a) || std::isnan(b)) return T(a + b);
    const bool is_greater = a == b ? std::signbit(a) : b > a;
    return is_greater == is_max ? value : old;
  }
}

// An infinity becomes the largest number, whose bits are one lower, and NaN becomes 0.
template <class T>
T saturated(T value) {
  if constexpr (std::is_class_v<T>) {
    if (std::isnan(float(value))) return T(0);
    if (std::isinf(float(value))) {
      return __builtin_bit_cast(T, uint16_t(__builtin_bit_cast(uint16_t, value) - 1));
    }
  }
  return value;
}

// Returns the old value.
template <class T, class Update>
T exchange_element(T* place, Update update) {
  using Bits = std::conditional_t<
      sizeof(T) == 1, uint8_t,
      std::conditional_t<sizeof(T) == 2, uint16_t,
                         std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;
  Bits* const word = reinterpret_cast<Bits*>(place);
  Bits old = __atomic_load_n(word, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(word, &old,
                                      __builtin_bit_cast(Bits, update(__builtin_bit_cast(T, old))),
                                      true, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) {
  }
  return __builtin_bit_cast(T, old);
}

void start_scalar(Op op, Type type, Access kind, const void* address, const char* api) {
  const size_t size = size_of(type);
  if (reinterpret_cast<uintptr_t>(address) % size) {
    fault("%s: %p is not aligned to its %zu bytes", api, address, size);
  }
  notify(&Observer::on_instruction, op, type, 1);
  notify(&Observer::on_cache_bypassed);
  access(Space::kGm, kind, Pipe::kScalar, address, size, api);
  if (kind != Access::kWrite) emu::this_core().polls().note_read(address);
}

}  // namespace

void set_atomic_type(Type type) { per_block<CopyModes>().atomic_type = type; }

void set_atomic_operation(Op op) { per_block<CopyModes>().atomic_op = op; }

StoreAtomicConfig& store_atomic_config() { return per_block<StoreAtomicConfig>(); }

void update_elements(const Copy& copy, const CopyModes& modes, void* dst, const void* src,
                     size_t bytes) {
  const size_t size = size_of(modes.atomic_type);
  if ((reinterpret_cast<uintptr_t>(dst) | bytes) % size) {
    fault(
        "%s is atomic for %s, but its %zu bytes at %p are not whole, aligned elements. Set the "
        "copy's own type, or call DisableDmaAtomic first",
        copy.api, name_of(modes.atomic_type), bytes, dst);
  }
  const bool saturates = size == 2 && arithmetic_saturates(modes.atomic_type);
  with_type<kAtomicInCopies>(modes.atomic_type, [&](auto value) {
    using T = decltype(value);
    for (size_t i = 0; i < bytes / sizeof(T); ++i) {
      std::memcpy(static_cast<void*>(&value), static_cast<const T*>(src) + i, sizeof(T));
      exchange_element(static_cast<T*>(dst) + i, [&](T old) {
        const T result = combined(modes.atomic_op, old, value);
        return saturates ? saturated(result) : result;
      });
    }
  });
  notify(&Observer::on_combined, dst, src, bytes);
}

void update_scalar(Op op, Type type, void* address, void* value, const void* expected) {
  if (is_observed() && op == Op::kAtomicAdd && (type & kIntegers)) {
    uint64_t step = 0;
    std::memcpy(&step, value, size_of(type));
    if (step == 1 || step == ~uint64_t{0} >> (64 - 8 * size_of(type))) {
      notify(&Observer::on_note, Note::kCounting, nullptr);
    }
  }
  start_scalar(op, type, Access::kAtomic, address, instruction(op).name);
  with_type<kAtomicScalars>(type, [&](auto operand) {
    using T = decltype(operand);
    std::memcpy(&operand, value, sizeof(T));
    const T before = exchange_element(static_cast<T*>(address), [&](T old) {
      if (op == Op::kAtomicCas) return std::memcmp(&old, expected, sizeof(T)) ? old : operand;
      return op == Op::kAtomicExch ? operand : combined(op, old, operand);
    });
    std::memcpy(value, &before, sizeof(T));
  });
}

uint64_t read_past_cache(Type type, const void* address, const char* api) {
  start_scalar(Op::kReadPastCache, type, Access::kRead, address, api);
  uint64_t value = 0;
  with_type<kIntegers>(type, [&](auto zero) {
    value = __atomic_load_n(static_cast<const decltype(zero)*>(address), __ATOMIC_ACQUIRE);
  });
  return value;
}

void write_past_cache(Type type, void* address, uint64_t value, const char* api) {
  start_scalar(Op::kWritePastCache, type, Access::kWrite, address, api);
  with_type<kIntegers>(type, [&](auto zero) {
    using T = decltype(zero);
    __atomic_store_n(static_cast<T*>(address), T(value), __ATOMIC_RELEASE);
  });
}

}  // namespace pyacl::simd
