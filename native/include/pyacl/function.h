// What a binary exports for each kernel, so that it can be launched by its function handle.
#pragma once

#include <utility>

#include "pyacl/launch.h"

namespace pyacl {

struct ParameterLayout {
  size_t size;
  size_t alignment;
};

struct Function {
  Style style;
  size_t parameter_count;
  const ParameterLayout* parameters;
  // Calls the kernel with the values that these point at. They need not be aligned.
  void (*call)(const void* const* arguments);
};

template <class T>
struct Argument {
  explicit Argument(const void* from) { __builtin_memcpy(bytes, from, sizeof(T)); }
  T& value() { return *reinterpret_cast<T*>(bytes); }

  alignas(T) char bytes[sizeof(T)];
};

template <auto kKernel, class... Parameters, size_t... kIndices>
constexpr auto caller(std::index_sequence<kIndices...>) {
  return +[]([[maybe_unused]] const void* const* arguments) {
    kKernel(Argument<Parameters>(arguments[kIndices]).value()...);
  };
}

template <class... Parameters>
constexpr ParameterLayout kLayouts[] = {{sizeof(Parameters), alignof(Parameters)}..., {0, 0}};

template <auto kKernel, class... Parameters>
constexpr Function describe(void (*)(Parameters...)) {
#ifdef PYACL_PURE_SIMT
  constexpr Style style = Style::kSimt;
#else
  constexpr Style style = Style::kSimd;
#endif
  return {style, sizeof...(Parameters), kLayouts<Parameters...>,
          caller<kKernel, Parameters...>(std::index_sequence_for<Parameters...>())};
}

template <auto kKernel>
constexpr Function describe() {
  return describe<kKernel>(kKernel);
}

}  // namespace pyacl
