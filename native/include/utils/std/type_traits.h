// The type traits of AscendC::Std. Most are the standard library's.
#pragma once

#include <stddef.h>

#include <type_traits>

#include "pyacl/half.h"

namespace AscendC::Std {

using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t;
using std::add_lvalue_reference, std::add_lvalue_reference_t;
using std::add_pointer, std::add_pointer_t, std::add_volatile, std::add_volatile_t;
using std::add_rvalue_reference, std::add_rvalue_reference_t;
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t;
using std::decay, std::decay_t, std::declval;
using std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v;
using std::is_class, std::is_class_v, std::is_const, std::is_const_v;
using std::is_convertible, std::is_convertible_v, std::is_function, std::is_function_v;
using std::is_lvalue_reference, std::is_lvalue_reference_v;
using std::is_pointer, std::is_pointer_v, std::is_reference, std::is_reference_v;
using std::is_rvalue_reference, std::is_rvalue_reference_v;
using std::is_same, std::is_same_v, std::is_union, std::is_union_v, std::is_void, std::is_void_v;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t;
using std::remove_extent, std::remove_extent_t, std::remove_pointer, std::remove_pointer_t;
using std::remove_reference, std::remove_reference_t, std::remove_volatile, std::remove_volatile_t;

template <class T>
struct remove_cvref : remove_cv<remove_reference_t<T>> {};
template <class T>
using remove_cvref_t = typename remove_cvref<T>::type;

// A type of this namespace, so that the operators of Int are found. The traits above convert to it.
template <class T, T v>
struct integral_constant : std::integral_constant<T, v> {
  using type = integral_constant;
  constexpr integral_constant() {}
  constexpr integral_constant(std::integral_constant<T, v>) {}
};
template <bool v>
using bool_constant = integral_constant<bool, v>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <size_t v>
using Int = integral_constant<size_t, v>;

#define PYACL_INT_OPERATOR(op)                          \
  template <size_t a, size_t b>                         \
  constexpr Int<(a op b)> operator op(Int<a>, Int<b>) { \
    return {};                                          \
  }
PYACL_INT_OPERATOR(+)
PYACL_INT_OPERATOR(-)
PYACL_INT_OPERATOR(*)
PYACL_INT_OPERATOR(/)
PYACL_INT_OPERATOR(%)
#undef PYACL_INT_OPERATOR

template <class T, class... Candidates>
struct is_one_of : bool_constant<(is_same_v<T, Candidates> || ...)> {};
template <class T, class... Candidates>
inline constexpr bool is_one_of_v = is_one_of<T, Candidates...>::value;

template <class T, T value, T... candidates>
struct is_one_of_value : bool_constant<((value == candidates) || ...)> {};
template <class T, T... values>
inline constexpr bool is_one_of_value_v = is_one_of_value<T, values...>::value;

template <class A, class B>
using IsSame = bool_constant<is_same_v<A, B>>;
template <class A, class B>
using IsNotSame = bool_constant<!is_same_v<A, B>>;
template <bool condition, class A, class B>
using If = conditional_t<condition, A, B>;

template <class T>
struct is_integral : bool_constant<std::is_integral_v<T>> {};
template <class T, T v>
struct is_integral<integral_constant<T, v>> : true_type {};
template <class T>
inline constexpr bool is_integral_v = is_integral<T>::value;

template <class T>
struct is_floating_point : is_one_of<remove_cv_t<T>, half, float, double, long double> {};
template <class T>
inline constexpr bool is_floating_point_v = is_floating_point<T>::value;

}  // namespace AscendC::Std
