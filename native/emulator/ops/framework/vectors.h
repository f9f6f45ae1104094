// A second build of a loop, for hosts with wider vectors.
#pragma once

#include "device/settings.h"

namespace emu {

inline bool has_avx2() {
  return settings().simd == Simd::kAvx2 || settings().simd == Simd::kAvx512;
}

#ifdef __x86_64__
template <auto kLoop, class... Arguments>
[[gnu::target("avx2"), gnu::flatten]] void with_avx2(Arguments... arguments) {
  kLoop(arguments...);
}
#endif

template <auto kLoop>
decltype(kLoop) vectorised() {
#ifdef __x86_64__
  if (has_avx2()) return with_avx2<kLoop>;
#endif
  return kLoop;
}

}  // namespace emu
