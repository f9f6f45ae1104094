// CreateVecIndex and Arange.
#include "simd/reorder/common.h"

namespace pyacl::simd {
namespace {

// Writes terms `first` to `first + count`. Floats are rounded once, and integers wrap.
void write_terms(const UbCall& call, const void* step, size_t first, size_t count, void* dst) {
  with_type<kFloats | kSigned>(call.type, [&](auto zero) {
    using T = decltype(zero);
    using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t, double>;
    const Wide start = Wide(*static_cast<const T*>(call.src));
    const T difference = step ? *static_cast<const T*>(step) : T(1);
    if (difference < zero) {
      fault("%s: diffValue is %g, but must not be negative", call.api, double(difference));
    }
    for (size_t i = 0; i < count; ++i) {
      static_cast<T*>(dst)[i] = T(start + Wide(difference) * Wide(first + i));
    }
  });
}

}  // namespace

void count_up(const UbCall& call, const void* step, int64_t count) {
  if (step) require_in_range(call.api, "count", count, 1, INT32_MAX);
  if (!count) return;
  const size_t bytes = count * size_of(call.type);
  notify(&Observer::on_instruction, call.op, call.type, count);
  use_operand(Access::kWrite, Pipe::kVector, call.dst, bytes, call.api, "destination");
  write_terms(call, step, 0, count, call.dst);
  notify(&Observer::on_filled, call.dst, bytes, true);
  end_count_form();
}

void count_up(const UbCall& call, const LaneMask& mask, uint8_t repeats, Strides strides) {
  const size_t size = size_of(call.type), lanes = kVectorBytes / size;
  const RepeatPlan plan = plan_repeats(mask, repeats, lanes, call.api);
  if (!plan.times) return;
  require_aligned(call.dst, call.api, "destination");
  notify(&Observer::on_instruction, call.op, call.type, plan.elements());
  const StridedOperand dst{call.dst, size, strides};
  for (size_t repeat = 0; repeat < plan.times; ++repeat) {
    alignas(8) uint8_t terms[kVectorBytes];
    write_terms(call, nullptr, repeat * lanes, lanes, terms);
    store_repeat(dst, terms, repeat, plan.lanes_of(repeat), call.api);
    notify_computed(dst, {}, {}, repeat, plan.lanes_of(repeat));
  }
}

}  // namespace pyacl::simd
