// Calling a SIMD vector function. The SIMT form has one more argument, for the threads.
#pragma once

#include "pyacl/simd/runtime/registers.h"

namespace pyacl::simd {

template <class... Parameters>
constexpr bool takes_only_values(void (*)(Parameters...)) {
  return ((!std::is_reference_v<Parameters> &&
           !std::is_function_v<std::remove_pointer_t<Parameters>>) &&
          ...);
}

// A vector function runs for as long as this lives.
struct VectorScope {
  VectorScope() {
    mark_vector_function(true);
    if (kIsInstrumented) tell_observers(Note::kVectorFunctionStart);
  }
  ~VectorScope() {
    mark_vector_function(false);
    if (kIsInstrumented) tell_observers(Note::kVectorFunctionEnd);
  }
};

}  // namespace pyacl::simd

template <auto Function, class... Arguments>
auto asc_vf_call(Arguments... arguments) -> decltype(Function(arguments...)) {
  static_assert(sizeof(Function) && __NPU_ARCH__ == 3510,
                "asc_vf_call: dav-2201 has no vector functions");
  static_assert(pyacl::simd::takes_only_values(Function),
                "asc_vf_call: a vector function takes values and pointers to UB, not references or "
                "functions");
  const pyacl::simd::VectorScope scope;
  Function(arguments...);
}

#if __NPU_ARCH__ == 3510

// The older forms. The function may take references, since the scope is the vector function.
#define __VEC_SCOPE__ if (const pyacl::simd::VectorScope pyacl_scope; true)

namespace AscendC {

template <auto funcPtr, class... Args>
auto VF_CALL(Args&&... args) -> decltype(void(funcPtr(args...))) {
  __VEC_SCOPE__ { funcPtr(args...); }
}

}  // namespace AscendC

#endif
