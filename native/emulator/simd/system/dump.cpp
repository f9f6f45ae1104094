// DumpTensor.
#include <cstdio>
#include <string>

#include "pyacl/simd/runtime/print.h"
#include "simd/elements.h"
#include "simd/state.h"

namespace pyacl::simd {

void dump_tensor(Space space, Type type, const void* data, uint32_t label, uint32_t count) {
  if (count > 0)
    access(space, Access::kRead, Pipe::kScalar, data, count * size_of(type), "DumpTensor");

  const bool in_ub = space == Space::kUb;
  char piece[160];
  snprintf(piece, sizeof piece,
           "DumpTensor: desc=%u, addr=%tx, data_type=%s, position=%s, dump_size=%u\n[", label,
           in_ub ? ub_offset(data) : reinterpret_cast<intptr_t>(data), name_of(type),
           in_ub ? "UB" : "GM", count);
  // One write, so that the dumps of different blocks do not mix.
  std::string text = piece;
  with_type(type, [&](auto element) {
    using T = decltype(element);
    for (uint32_t i = 0; i < count; ++i) {
      const T value = static_cast<const T*>(data)[i];
      if (i > 0) text += ", ";
      if constexpr (std::is_integral_v<T>) {
        text += std::to_string(value);
      } else {
        text += std::to_string(float(value));
      }
    }
  });
  text += "]\n";
  write_output(text.data(), text.size());
}

}  // namespace pyacl::simd
