// Calling a SIMT vector function from a SIMD kernel, and what the rewriter adds to SIMT code.
#pragma once

#include "pyacl/builtins.h"
#include "pyacl/simt/poll.h"
#include "pyacl/simt/short_vectors.h"

namespace pyacl {

void run_vector_function(dim3 threads, Entry entry, const void* closure);

[[noreturn]] void refuse_vector_function(const char* name, uint32_t bound);

// The first statement of every __simt_vf__ function.
inline void enter_vector_function(const char* name, uint32_t bound) {
  if (simt_threads.count - 1 >= bound) refuse_vector_function(name, bound);
}

// Lanes of a warp run one after another here, so they must work out which of them a warp function
// finds together. Each function and loop that leads to one keeps a scope, and the chain of scopes
// says how far a lane has come. The lanes that are furthest behind go first.
struct WarpScope;
extern PYACL_PER_CORE WarpScope* innermost_warp_scope;

struct WarpScope {
  WarpScope() : outer(innermost_warp_scope) { innermost_warp_scope = this; }
  WarpScope(const WarpScope&) = delete;
  ~WarpScope() { innermost_warp_scope = outer; }

  WarpScope* const outer;
  uint32_t round = 0;
  uint32_t place = 0;
};

// A constant expression may call a function that only shares its name with one that is tracked.
#if __GNUC__ >= 9 || defined(__clang__)
constexpr void reach(uint32_t place) {
  if (!__builtin_is_constant_evaluated()) innermost_warp_scope->place = place;
}
#else
inline void reach(uint32_t place) { innermost_warp_scope->place = place; }
#endif

// A call becomes `(Reach(place), call)`, and one within the call at `outer` becomes
// `(Reach(place), call, BackIn(outer))`. Both have the call's value. The commas are overloaded
// because GCC moves the left side of a built-in one ahead of the whole expression around it.
struct Reach {
  template <class Place>
  constexpr explicit Reach(Place place) {
    reach(place);
  }
  template <class T>
  friend constexpr T operator,(Reach, T&& value) {
    return static_cast<T&&>(value);
  }
};

struct BackIn {
  template <class Place>
  constexpr explicit BackIn(Place place) {
    reach(place);
  }
  template <class T>
  friend constexpr T operator,(T&& value, BackIn) {
    return static_cast<T&&>(value);
  }
};

}  // namespace pyacl

template <auto Function, class... Arguments>
auto asc_vf_call(dim3 threads, Arguments... arguments) -> decltype(Function(arguments...)) {
  const auto body = [=] { Function(arguments...); };
  pyacl::run_vector_function(threads, pyacl::thread_loop<decltype(body)>, &body);
}
