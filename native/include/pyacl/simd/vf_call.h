// Calling a SIMD vector function. The SIMT form has one more argument, for the threads.
#pragma once

#include "pyacl/half.h"
#include "pyacl/kernel_runtime.h"

namespace pyacl::simd {

template <class T>
constexpr bool kIsVfParameter =
    std::is_scalar_v<T> || std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>;

template <class... Parameters>
constexpr bool takes_only_scalars(void (*)(Parameters...)) {
  return (kIsVfParameter<Parameters> && ...);
}

}  // namespace pyacl::simd

template <auto Function, class... Arguments>
auto asc_vf_call(Arguments... arguments) -> decltype(Function(arguments...)) {
  static_assert(sizeof(Function) && __NPU_ARCH__ == 3510,
                "asc_vf_call: dav-2201 has no vector functions");
  static_assert(
      pyacl::simd::takes_only_scalars(Function),
      "asc_vf_call: a vector function takes scalars and pointers, not references or structs");
  if (pyacl::kIsInstrumented) tell_observers(pyacl::Note::kVectorFunctionStart);
  Function(arguments...);
  if (pyacl::kIsInstrumented) tell_observers(pyacl::Note::kVectorFunctionEnd);
}
