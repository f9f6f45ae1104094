// Cast, with its round modes.
#include <cstring>

#include "pyacl/simd/instructions.h"
#include "pyacl/simd/runtime/conversion.h"
#include "simd/elements.h"
#include "simd/state.h"

namespace pyacl::simd {
namespace {

[[noreturn]] void fault_on_mode(Type to, Type from, RoundMode mode, int allowed) {
  static constexpr const char* kModes[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                           "CAST_ROUND", "CAST_TRUNC", "CAST_ODD"};
  char list[128] = "";
  for (int i = 0; i < 7; ++i) {
    if (allowed >> i & 1) std::strcat(std::strcat(list, *list ? ", " : ""), kModes[i]);
  }
  fault("Cast from %s to %s does not take %s on dav-%d. Use %s", name_of(from), name_of(to),
        int(mode) < 7 ? kModes[int(mode)] : "this mode", this_block().arch, list);
}

}  // namespace

void cast(Type to, void* dst, Type from, const void* src, RoundMode mode, int64_t count) {
  const int allowed = cast_modes(this_block().arch, from, to);
  if (mode > RoundMode::CAST_ODD || !(allowed >> int(mode) & 1)) {
    fault_on_mode(to, from, mode, allowed);
  }
  if (!has_elements(count, "Cast")) return;
  const size_t dst_bytes = count * size_of(to), src_bytes = count * size_of(from);
  notify(&Observer::on_instruction, Op::kCast, from, count);
  const Pipe pipe = instruction(Op::kCast).pipe;
  use_operand(Access::kRead, pipe, src, src_bytes, "Cast", "source");
  use_operand(Access::kWrite, pipe, dst, dst_bytes, "Cast", "destination");
  if (dst == src && dst_bytes > src_bytes) {
    fault("Cast cannot widen %s to %s in place. Give it a separate destination", name_of(from),
          name_of(to));
  }
  require_same_or_disjoint(dst, dst_bytes, src, src_bytes, "Cast");
  notify(&Observer::on_computed, dst, size_of(to), src, nullptr, size_of(from), count);

  if (to == from) return round_to_whole(to, mode, dst, src, count);
  convert({to, from, mode, to & kIntegers ? Saturation::kOn : Saturation::kOff}, dst, src, count);
}

}  // namespace pyacl::simd
