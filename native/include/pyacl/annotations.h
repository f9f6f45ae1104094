// What _ascendc/annotate adds to the source of the instrumented build.
#pragma once

#include "pyacl/kernel_runtime.h"

namespace pyacl {

// `what` is the parameter that takes the value, unless that only goes into a variable for now.
void note_wrap(const char* what, const char* variable, int64_t value, int64_t wrapped);
void note_argument(const char* what, const char* variable, int64_t value);

// The rest is for values on their way into a parameter or variable of the type Narrow.
template <class Narrow, class T>
constexpr T fitted(T value, const char* what, const char* variable = nullptr) {
  using Plain = std::decay_t<Narrow>;
  if constexpr (std::is_integral_v<T> && std::is_integral_v<Plain> && sizeof(Plain) <= 4) {
    const auto wide = static_cast<int64_t>(value), wrapped = int64_t{static_cast<Plain>(value)};
    const bool replaces_a_wrap = !what && sizeof(T) > sizeof(Plain);
    if ((wide != wrapped || replaces_a_wrap) && !__builtin_is_constant_evaluated()) {
      note_wrap(what, variable, wide, wrapped);
    }
  }
  return value;
}

template <class T>
constexpr T from_variable(T value, const char* what, const char* variable) {
  if constexpr (std::is_integral_v<T>) {
    if (!__builtin_is_constant_evaluated()) note_argument(what, variable, value);
  }
  return value;
}

template <class T>
constexpr T for_bit_field(T value) {
  if (!__builtin_is_constant_evaluated()) tell_observers(Note::kBitFieldStore);
  return value;
}

// The arithmetic that the source spells out, for the profiler.
extern PYACL_PER_CORE uint64_t operations_done;

[[gnu::always_inline]] constexpr void count_operations(uint32_t count) {
  if (!__builtin_is_constant_evaluated()) operations_done += count;
}

// Stands beside an array on the stack.
class LocalArray {
 public:
  explicit LocalArray(int64_t bytes) : bytes_(bytes) { note_stack(bytes); }
  ~LocalArray() { note_stack(-bytes_); }

 private:
  static void note_stack(int64_t change);

  const int64_t bytes_;
};

}  // namespace pyacl
