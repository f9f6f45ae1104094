// Reductions to one value, and the special registers.
#include "simd/reduction/repeat_lanes.h"

namespace pyacl::simd {
namespace {

void require_register(const char* api, Type held, Type wanted, const char* source) {
  if (held == kOther) fault("%s has no result to give. Call it after %s", api, source);
  if (wanted == kOther || wanted == held) return;
  fault("%s asks for %s, but the last reduction was of %s", api, name_of(wanted), name_of(held));
}

// What the device's rounds of partial results take. dav-3510 needs them only for a long sum.
size_t scratch_bytes(const UbCall& call, size_t repeats, bool with_index) {
  const size_t size = size_of(call.type), pair = 2 * size;
  if (call.op == Op::kReduceSum) return round_up_to_block(repeats * size);
  if (this_block().arch != 2201) return 0;
  size_t bytes = round_up_to_block(repeats * pair);
  for (size_t results = repeats; with_index && results > 1;) {
    results = divide_up(results * pair, kVectorBytes);
    bytes += round_up_to_block(results * pair);
  }
  return bytes;
}

// The buffer may hold the destination.
void spoil_around(const char* api, Range scratch, Range dst) {
  if (!scratch.bytes) return;
  require_aligned(scratch.start, api, "work buffer");
  if (!scratch.holds(dst.start, 1)) return spoil(api, scratch.start, scratch.bytes);
  const size_t before = byte_at(dst.start, 0) - byte_at(scratch.start, 0);
  const size_t after = std::min(scratch.bytes, before + dst.bytes);
  spoil(api, scratch.start, before);
  spoil(api, byte_at(scratch.start, after), scratch.bytes - after);
}

// How the sums of the repeats are combined.
enum class SumOrder : uint8_t { kTree, kInOrder, kLanesFirst };

struct WholeReduction {
  RepeatPlan plan;
  uint16_t stride;
  bool with_index;
  SumOrder order;
  Range scratch;
};

template <class W>
void reduce_whole(const UbCall& call, const WholeReduction& how) {
  const size_t size = size_of(call.type), lanes = kVectorBytes / size;
  const bool is_2201 = this_block().arch == 2201;
  const StridedOperand src{call.src, size, {1, how.stride}};
  // A 64-bit value has an index of 32 bits.
  const Range dst{call.dst, size + (how.with_index ? std::min<size_t>(size, 4) : 0)};
  // Only dav-2201 counts the gaps between repeats in the index.
  const size_t pitch = is_2201 ? how.stride * kBlockBytes / size : lanes;
  if (how.with_index && size == 2 && how.plan.times * pitch > 1 << 16 &&
      (how.plan.times - 1) * pitch + how.plan.last.count() > 1 << 16) {
    fault("%s: an index may not fit in 16 bits. Reduce at most 65536 such elements", call.api);
  }
  Accumulator<W> total(fold_of(call.op), call.type, how.order == SumOrder::kInOrder);
  W values[kMostLanes], sums[kMostLanes] = {};
  for (size_t repeat = 0; repeat < how.plan.times; ++repeat) {
    const EnabledLanes& enabled = how.plan.lanes_of(repeat);
    load_lanes(call, src, repeat, enabled, values);
    if (how.order == SumOrder::kLanesFirst) {
      for (size_t lane = 0; lane < lanes; ++lane)
        sums[lane] = total.combine(sums[lane], values[lane]);
    } else {
      add_lanes(total, values, enabled, 0, lanes, repeat * pitch);
    }
  }
  if (how.order == SumOrder::kLanesFirst) total.add(sums, lanes);

  access(Space::kUb, Access::kWrite, Pipe::kVector, dst.start, dst.bytes, call.api);
  const uint32_t position = total.position();
  store_wide(call.type, total.value(), call.dst);
  std::memcpy(byte_at(call.dst, size), &position, dst.bytes - size);
  for (size_t repeat = 0; is_observed() && repeat < how.plan.times; ++repeat) {
    derive_from_lanes(dst, repeat == 0, src, repeat, how.plan.lanes_of(repeat), 0, lanes);
  }
  spoil_around(call.api, how.scratch, dst);

  SpecialRegisters& registers = per_block<SpecialRegisters>();
  const uint32_t bits = register_bits(call.type, total.value());
  if (!total.is_extreme()) {
    registers.sum = bits;
    return;
  }
  // The register has the index of the last round, which is of no use.
  registers.extremum = {bits, UINT32_MAX};
  registers.extremum_type = how.stride == kDenseStride || how.plan.times == 1 ? call.type : kOther;
}

void reduce_planned(const UbCall& call, const WholeReduction& how) {
  require_aligned(call.src, call.api, "source");
  require_aligned_to(size_of(call.type) << how.with_index, call.dst, call.api, "destination");
  notify(&Observer::on_instruction, call.op, call.type, how.plan.elements());
  with_wide_type(call.type, [&](auto wide) { reduce_whole<decltype(wide)>(call, how); });
}

// On dav-2201, the later rounds leave a mask of their own.
void end_rounds(const char* api) {
  if (this_block().arch == 2201) set_vector_mask(1, api);
}

}  // namespace

void reduce(const UbCall& call, void* scratch, int64_t count, bool with_index, bool sets_mask) {
  if (!has_elements(count, call.api)) return;
  const bool is_2201 = this_block().arch == 2201, is_sum = call.op == Op::kReduceSum;
  const size_t size = size_of(call.type), lanes = kVectorBytes / size;
  const bool obeys_mask = is_2201 && !sets_mask;
  const RepeatPlan plan = obeys_mask ? plan_repeats(mask_if(false, 0), 1, lanes, call.api)
                                     : plan_counted(count, lanes, call.api);
  if (!plan.times) return;
  const SumOrder order = !is_sum                                            ? SumOrder::kTree
                         : is_2201                                          ? SumOrder::kInOrder
                         : size == 8 || (plan.times > 1 && plan.times <= 4) ? SumOrder::kLanesFirst
                                                                            : SumOrder::kTree;
  const bool has_rounds = order == SumOrder::kTree && (is_2201 || plan.times > 1);
  const size_t bytes =
      has_rounds ? scratch_bytes(call, std::max<size_t>(count / lanes, 1), with_index) : 0;
  reduce_planned(call, {plan, kDenseStride, with_index, order, {scratch, bytes}});
  if (is_sum) per_block<SpecialRegisters>().sum_type = call.type;
  if (!obeys_mask) end_count_form();
  if (!is_sum) end_rounds(call.api);
}

void reduce(const UbCall& call, void* scratch, const LaneMask& mask, int64_t repeats,
            int64_t src_repeat_stride, bool with_index) {
  require_in_range(call.api, "repeatTime", repeats, 0, INT32_MAX);
  require_in_range(call.api, "srcRepStride", src_repeat_stride, 0, UINT16_MAX);
  const RepeatPlan plan = plan_repeats(mask, repeats, kVectorBytes / size_of(call.type), call.api);
  if (!plan.times) return;
  const bool has_rounds = this_block().arch == 2201 || plan.times > 1;
  const Range work{scratch, has_rounds ? scratch_bytes(call, plan.times, with_index) : 0};
  reduce_planned(call, {plan, uint16_t(src_repeat_stride), with_index, SumOrder::kTree, work});
  if (call.op == Op::kReduceSum) per_block<SpecialRegisters>().sum_type = kOther;
  if (plan.times > 1) end_rounds(call.api);
}

Extremum last_extremum(const char* api, Type type) {
  const SpecialRegisters& registers = per_block<SpecialRegisters>();
  require_register(
      api, registers.extremum_type, type,
      "a maximum or minimum of repeats, with a block stride of 1 and a repeat stride of 8");
  return registers.extremum;
}

uint32_t last_sum(const char* api, Type type) {
  const SpecialRegisters& registers = per_block<SpecialRegisters>();
  require_register(api, registers.sum_type, type, "a ReduceSum that takes a count");
  return registers.sum;
}

}  // namespace pyacl::simd
