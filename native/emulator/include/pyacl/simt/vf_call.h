// Calling a SIMT vector function from a SIMD kernel, and what the rewriter adds to SIMT code.
#pragma once

#include "pyacl/builtins.h"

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

inline void reach(uint32_t place) { innermost_warp_scope->place = place; }

}  // namespace pyacl

template <auto Function, class... Arguments>
auto asc_vf_call(dim3 threads, Arguments... arguments) -> decltype(Function(arguments...)) {
  const auto body = [=] { Function(arguments...); };
  pyacl::run_vector_function(threads, pyacl::thread_loop<decltype(body)>, &body);
}
