// Sequences of indices, move and forward of AscendC::Std.
#pragma once

#include "utils/std/type_traits.h"

namespace AscendC::Std {

template <class T, T... values>
struct IntegerSequence {
  using type = IntegerSequence;
  using valueType = T;
  static constexpr size_t size() { return sizeof...(values); }
};

template <class T, T n>
#ifdef __clang__
using MakeIntegerSequence = __make_integer_seq<IntegerSequence, T, n>;
#else
using MakeIntegerSequence = IntegerSequence<T, __integer_pack(n)...>;
#endif

template <size_t... indices>
using index_sequence = IntegerSequence<size_t, indices...>;
template <size_t n>
using make_index_sequence = MakeIntegerSequence<size_t, n>;

template <class T>
constexpr remove_reference_t<T>&& move(T&& value) noexcept {
  return static_cast<remove_reference_t<T>&&>(value);
}
template <class T>
constexpr T&& forward(remove_reference_t<T>& value) noexcept {
  return static_cast<T&&>(value);
}
template <class T>
constexpr T&& forward(remove_reference_t<T>&& value) noexcept {
  return static_cast<T&&>(value);
}

}  // namespace AscendC::Std
