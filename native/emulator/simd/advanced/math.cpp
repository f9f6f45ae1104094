#include <algorithm>
#include <cmath>

#include "pyacl/simd/instructions.h"
#include "simd/advanced/tmp_buffer.h"
#include "simd/elements.h"
#include "simd/state.h"

namespace pyacl::simd {

void sigmoid(Type type, void* dst, const void* src, TmpBuffer tmp, uint32_t count) {
  const char* api = "Sigmoid";
  const uint32_t size = size_of(type), bytes = count * size;
  notify(&Observer::on_instruction, Op::kSigmoid, type, count);
  use_operand(Access::kRead, Pipe::kVector, src, bytes, api, "source");
  use_operand(Access::kWrite, Pipe::kVector, dst, bytes, api, "destination");
  require_disjoint(api, {dst, bytes}, "the destination", {src, bytes}, "the source");
  use_tmp(api, tmp, {256, std::max(bytes, 256u)}, {{dst, bytes}, {src, bytes}});
  with_type<kFloats>(type, [&](auto zero) {
    using T = decltype(zero);
    for (uint32_t i = 0; i < count; ++i) {
      static_cast<T*>(dst)[i] = T(1 / (1 + std::exp(-float(static_cast<const T*>(src)[i]))));
    }
  });
  notify(&Observer::on_computed, dst, size, src, nullptr, size, count);
}

}  // namespace pyacl::simd
