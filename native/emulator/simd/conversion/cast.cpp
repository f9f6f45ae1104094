// Cast and Truncate on UB.
#include <algorithm>
#include <cstring>

#include "pyacl/simd/instructions.h"
#include "simd/conversion/control.h"
#include "simd/conversion/strided.h"
#include "simd/elements.h"

namespace pyacl::simd {
namespace {

void require_cast_mode(const CastOperands& cast, RoundMode mode) {
  static constexpr const char* kModes[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                           "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"};
  const int allowed = cast_modes(this_block().arch, cast.from, cast.to);
  const bool is_known = mode <= RoundMode::CAST_HYBRID;
  if (is_known && allowed >> int(mode) & 1) return;
  if (!allowed) {
    fault(
        "%s does not convert %s to %s on dav-%d: go through half for 8-bit integers, and through "
        "float otherwise",
        cast.api, name_of(cast.from), name_of(cast.to), this_block().arch);
  }
  char list[128] = "";
  for (size_t i = 0; i < std::size(kModes); ++i) {
    if (allowed >> i & 1) std::strcat(std::strcat(list, *list ? ", " : ""), kModes[i]);
  }
  fault("%s from %s to %s does not take %s on dav-%d. Use %s", cast.api, name_of(cast.from),
        name_of(cast.to), is_known ? kModes[int(mode)] : "this mode", this_block().arch, list);
}

void dequantize_to_half(const char* api, void* dst, const void* src, size_t count) {
  const float scale = deq_scale(api);
  const Saturation saturation = cast_saturation(kFloat, kHalf, true);
  float values[256];
  for (size_t done = 0; done < count; done += std::size(values)) {
    const size_t some = std::min(count - done, std::size(values));
    convert({kFloat, kInt32, RoundMode::CAST_RINT, Saturation::kOff}, values,
            static_cast<const int32_t*>(src) + done, some);
    for (size_t i = 0; i < some; ++i) values[i] *= scale;
    convert({kHalf, kFloat, RoundMode::CAST_RINT, saturation}, static_cast<half*>(dst) + done,
            values, some);
  }
}

void cast_values(const CastOperands& cast, RoundMode mode, void* dst, const void* src,
                 size_t count) {
  if (cast.from == kInt32 && cast.to == kHalf) return dequantize_to_half(cast.api, dst, src, count);
  if (cast.from != cast.to) {
    return convert({cast.to, cast.from, mode, cast_saturation(cast.from, cast.to, true)}, dst, src,
                   count);
  }
  if (cast.to == kComplex64) return truncate_values(kFloat, mode, dst, src, 2 * count);
  truncate_values(cast.to, mode, dst, src, count);
  if (this_block().arch != 2201) return;
  // That chip gives no negative zero.
  for (size_t i = 0; i < count; ++i) static_cast<float*>(dst)[i] += 0.0f;
}

// The unit is one element or, with a 4-bit type, two.
struct CastUnit {
  explicit CastUnit(const CastOperands& cast)
      : elements((cast.to | cast.from) & k4Bit ? 2 : 1),
        to_bytes(elements * bits_of(cast.to) / 8),
        from_bytes(elements * bits_of(cast.from) / 8) {}

  size_t elements, to_bytes, from_bytes;
};

void cast_first(Op op, const CastOperands& cast, RoundMode mode, size_t count) {
  end_count_form();
  if (count == 0) return;
  const CastUnit unit(cast);
  if (count % unit.elements) {
    fault("%s: the count is %zu, but must be even for a 4-bit type", cast.api, count);
  }
  const size_t units = count / unit.elements;
  const size_t dst_bytes = units * unit.to_bytes, src_bytes = units * unit.from_bytes;
  notify(&Observer::on_instruction, op, cast.from, count);
  use_operand(Access::kRead, Pipe::kVector, cast.src, src_bytes, cast.api, "source");
  use_operand(Access::kWrite, Pipe::kVector, cast.dst, dst_bytes, cast.api, "destination");
  if (cast.dst == cast.src && dst_bytes > src_bytes) {
    fault("%s cannot widen %s to %s in place. Give it a separate destination", cast.api,
          name_of(cast.from), name_of(cast.to));
  }
  // A narrower source at the end of the destination is read before it is overwritten.
  const bool stays_ahead = dst_bytes > src_bytes && ub_offset(cast.src) + ptrdiff_t(src_bytes) >=
                                                        ub_offset(cast.dst) + ptrdiff_t(dst_bytes);
  if (!stays_ahead) require_same_or_disjoint(cast.dst, dst_bytes, cast.src, src_bytes, cast.api);
  notify(&Observer::on_computed, cast.dst, unit.to_bytes, cast.src, nullptr, unit.from_bytes,
         units);
  cast_values(cast, mode, cast.dst, cast.src, count);
}

EnabledLanes enabled_pairs(const EnabledLanes& lanes, const char* api) {
  EnabledLanes pairs{};
  for (size_t pair = 0; pair < 64; ++pair) {
    if (lanes[2 * pair] != lanes[2 * pair + 1]) {
      fault(
          "%s: the mask enables only one of lanes %zu and %zu, which share a byte of the 4-bit "
          "operand. Enable both or neither",
          api, 2 * pair, 2 * pair + 1);
    }
    pairs.words[0] |= uint64_t{lanes[2 * pair]} << pair;
  }
  return pairs;
}

void cast_repeats(Op op, const CastOperands& cast, RoundMode mode, const Repeats& repeats) {
  const CastUnit unit(cast);
  const size_t lanes = kVectorBytes / std::max(unit.to_bytes, unit.from_bytes) * unit.elements;
  RepeatPlan plan = plan_repeats(repeats.mask, repeats.times, lanes, cast.api);
  if (plan.times == 0) return;
  notify(&Observer::on_instruction, op, cast.from, plan.elements());
  if (unit.elements == 2) {
    plan = {plan.times, enabled_pairs(plan.lanes, cast.api), enabled_pairs(plan.last, cast.api)};
  }
  const StridedOperand dst{cast.dst, unit.to_bytes, repeats.dst};
  const StridedOperand src{cast.src, unit.from_bytes, repeats.a};
  require_aligned(src.start, cast.api, "source");
  require_aligned(dst.start, cast.api, "destination");
  check_overlap(cast.api, op, plan, dst, src);
  alignas(8) uint8_t sources[kVectorBytes] = {}, results[kVectorBytes];
  for (size_t repeat = 0; repeat < plan.times; ++repeat) {
    load_repeat(sources, src, repeat, plan.lanes_of(repeat), cast.api);
    cast_values(cast, mode, results, sources, lanes);
    store_repeat(dst, results, repeat, plan.lanes_of(repeat), cast.api);
    notify_computed(dst, src, {}, repeat, plan.lanes_of(repeat));
  }
}

}  // namespace

void cast(const CastOperands& operands, RoundMode mode, Extent extent) {
  // The pair that takes a scale always rounds to even.
  const bool has_scale = operands.from == kInt32 && operands.to == kHalf;
  if (!has_scale) require_cast_mode(operands, mode);
  const Op op = has_scale ? Op::kCastDequant : Op::kCast;
  if (extent.repeats) return cast_repeats(op, operands, mode, *extent.repeats);
  cast_first(op, operands, mode, extent.count);
}

void truncate(const CastOperands& operands, RoundMode mode, uint32_t count) {
  cast_first(Op::kTruncate, operands, mode, count);
}

}  // namespace pyacl::simd
