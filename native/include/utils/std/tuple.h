// AscendC::Std::tuple.
#pragma once

#include "utils/std/utility.h"

namespace AscendC::Std {

template <class... Types>
class tuple {};

template <class First, class... Rest>
class tuple<First, Rest...> {
 public:
  constexpr tuple() : pyacl_first(), pyacl_rest() {}
  constexpr tuple(const First& first, const Rest&... rest)
      : pyacl_first(first), pyacl_rest(rest...) {}

  template <class Head, class... Tail>
  constexpr tuple& operator=(const tuple<Head, Tail...>& other) {
    pyacl_first = other.pyacl_first;
    pyacl_rest = other.pyacl_rest;
    return *this;
  }

  First pyacl_first;
  tuple<Rest...> pyacl_rest;
};

template <class T>
struct is_tuple : false_type {};
template <class... Types>
struct is_tuple<tuple<Types...>> : true_type {};
template <class T>
inline constexpr bool is_tuple_v = is_tuple<remove_cvref_t<T>>::value;

template <class T>
struct tuple_size;
template <class... Types>
struct tuple_size<tuple<Types...>> : Int<sizeof...(Types)> {};
template <class T>
struct tuple_size<const T> : tuple_size<T> {};
template <class T>
inline constexpr size_t tuple_size_v = tuple_size<T>::value;

template <size_t n, class T>
struct tuple_element;
template <size_t n, class First, class... Rest>
struct tuple_element<n, tuple<First, Rest...>> : tuple_element<n - 1, tuple<Rest...>> {};
template <class First, class... Rest>
struct tuple_element<0, tuple<First, Rest...>> {
  using type = First;
};

template <size_t n, class Tuple, class = enable_if_t<is_tuple_v<Tuple>>>
constexpr decltype(auto) get(Tuple&& t) noexcept {
  static_assert(n < tuple_size_v<remove_cvref_t<Tuple>>, "get: the tuple has no such element");
  if constexpr (n == 0) {
    return (static_cast<Tuple&&>(t).pyacl_first);
  } else {
    return Std::get<n - 1>(static_cast<Tuple&&>(t).pyacl_rest);
  }
}

template <class... Types>
constexpr tuple<decay_t<Types>...> make_tuple(Types&&... values) {
  return {values...};
}

template <class... Types>
constexpr tuple<Types&...> tie(Types&... variables) noexcept {
  return {variables...};
}

}  // namespace AscendC::Std
