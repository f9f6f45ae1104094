// The reductions of the basic API.
#include "pyacl/simd/runtime/reduction.h"
#include "simd/reduction/accumulator.h"

namespace pyacl::simd {
namespace {

constexpr size_t kMostLanes = kVectorBytes / 2;
constexpr uint16_t kDenseStride = kVectorBytes / kBlockBytes;

// A type of kOther means that the register holds nothing of use.
struct SpecialRegisters {
  Type extremum_type, sum_type;
  Extremum extremum;
  uint32_t sum;
};

void require_register(const char* api, Type held, Type wanted, const char* source) {
  if (held == kOther) fault("%s has no result to give. Call it after %s", api, source);
  if (wanted == kOther || wanted == held) return;
  fault("%s asks for %s, but the last reduction was of %s", api, name_of(wanted), name_of(held));
}

template <class W>
uint32_t register_bits(Type type, W value) {
  uint64_t bits = 0;
  store_wide(type, value, &bits);
  return uint32_t(bits);
}

Fold fold_of(Op op) {
  if (op == Op::kReduceMax || op == Op::kRepeatReduceMax || op == Op::kBlockReduceMax) {
    return Fold::kMax;
  }
  const bool is_min = op == Op::kReduceMin || op == Op::kRepeatReduceMin || op == Op::kBlockReduceMin;
  return is_min ? Fold::kMin : Fold::kSum;
}

// Lanes that are not enabled give 0.
template <class W>
void load_lanes(const UbCall& call, const StridedOperand& src, size_t repeat,
                const EnabledLanes& enabled, W* values) {
  alignas(8) uint8_t bytes[kVectorBytes] = {};
  load_repeat(bytes, src, repeat, enabled, call.api);
  load_wide(call.type, bytes, kVectorBytes / src.size, values);
}

// Calls visit(first, count) for each run of enabled lanes from `begin` to `end`, cut at multiples
// of `group`.
template <class Visit>
void for_each_run_in(const EnabledLanes& enabled, size_t begin, size_t end, size_t group,
                     Visit visit) {
  for (size_t lane = enabled.find(begin, true); lane < end;) {
    const size_t stop = std::min({end, enabled.find(lane, false), (lane / group + 1) * group});
    visit(lane, stop - lane);
    lane = stop < end ? enabled.find(stop, true) : end;
  }
}

// Adds the lanes from `begin` to `end` as one group. Lane 0 has that position.
template <class W>
void add_lanes(Accumulator<W>& total, W* values, const EnabledLanes& enabled, size_t begin,
               size_t end, size_t position) {
  if (!total.is_extreme()) return total.add(values + begin, end - begin);
  for_each_run_in(enabled, begin, end, kVectorBytes, [&](size_t first, size_t count) {
    total.add(values + first, count, position + first);
  });
}

// Tells observers that `dst` depends on those lanes, and on nothing else if it `is_new`.
void derive(Range dst, bool is_new, const StridedOperand& src, size_t repeat,
            const EnabledLanes& enabled, size_t begin, size_t end) {
  if (!is_observed()) return;
  for_each_run_in(enabled, begin, end, src.group(), [&](size_t first, size_t count) {
    const Range piece{src.at(repeat, first), count * src.size};
    is_new ? notify(&Observer::on_derived, dst, piece, Range{})
           : notify(&Observer::on_also_derived, dst, piece);
    is_new = false;
  });
  if (is_new) notify(&Observer::on_filled, dst.start, dst.bytes, true);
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
      for (size_t lane = 0; lane < lanes; ++lane) sums[lane] = total.combine(sums[lane], values[lane]);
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
    derive(dst, repeat == 0, src, repeat, how.plan.lanes_of(repeat), 0, lanes);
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

struct GroupReduction {
  RepeatPlan plan;
  Strides src;
  size_t dst_stride;
  ReduceOrder order;
};

// A repeat must not read what an earlier one wrote.
void require_unwritten_source(const UbCall& call, const StridedOperand& src, size_t repeat,
                              const EnabledLanes& enabled, size_t dst_step, size_t dst_bytes) {
  if (!repeat) return;
  const size_t written = (repeat - 1) * dst_step + dst_bytes;
  enabled.for_each_run(src.group(), [&](size_t first, size_t count) {
    const Range piece{src.at(repeat, first), count * src.size};
    if (!overlap(call.dst, written, piece.start, piece.bytes)) return;
    for (size_t earlier = 0; earlier < repeat; ++earlier) {
      require_disjoint(call.api, {byte_at(call.dst, earlier * dst_step), dst_bytes},
                       "the result of an earlier repeat", piece, "the source of a later one");
    }
  });
}

template <class W>
void reduce_each_group(const UbCall& call, const GroupReduction& how) {
  const size_t size = size_of(call.type), lanes = kVectorBytes / size;
  const Fold fold = fold_of(call.op);
  const bool is_whole = call.op >= Op::kRepeatReduceSum && call.op <= Op::kRepeatReduceMin;
  const size_t group = is_whole ? lanes : call.op == Op::kPairReduceSum ? 2 : kBlockBytes / size;
  const ReduceOrder order = is_whole && fold != Fold::kSum ? how.order : ReduceOrder::ORDER_ONLY_VALUE;
  const bool widens = fold == Fold::kSum && call.type & (kInt16 | kUint16);
  const Type dst_type = widens ? Type(call.type << 1) : call.type;
  const size_t result_bytes = order == ReduceOrder::ORDER_ONLY_VALUE   ? size_of(dst_type)
                              : order == ReduceOrder::ORDER_ONLY_INDEX ? sizeof(uint32_t)
                                                                       : 2 * size;
  const size_t repeat_bytes = lanes / group * result_bytes, step = how.dst_stride * repeat_bytes;
  require_aligned_to(std::min<size_t>(repeat_bytes, kBlockBytes), call.dst, call.api,
                     "destination");

  const bool is_2201 = this_block().arch == 2201;
  const StridedOperand src{call.src, size, how.src};
  Accumulator<W> total(fold, dst_type), overall(fold, dst_type);
  for (size_t repeat = 0; repeat < how.plan.times; ++repeat) {
    const EnabledLanes& enabled = how.plan.lanes_of(repeat);
    require_unwritten_source(call, src, repeat, enabled, step,
                             divide_up(how.plan.lanes.find(0, false), group) * result_bytes);
    W values[kMostLanes];
    load_lanes(call, src, repeat, enabled, values);
    uint8_t* dst = byte_at(call.dst, repeat * step);
    for (size_t begin = 0; begin < lanes; begin += group, dst += result_bytes) {
      // dav-3510 writes a result for a group with no lanes too.
      if (is_2201 && enabled.find(begin, true) >= begin + group) continue;
      total.clear();
      add_lanes(total, values, enabled, begin, begin + group, 0);
      W value = total.value();
      const uint32_t index = total.position();
      use_piece(Access::kWrite, call.dst, dst, result_bytes, call.api);
      if (order == ReduceOrder::ORDER_ONLY_INDEX) {
        std::memcpy(dst, &index, sizeof index);
      } else {
        const bool is_index_first = order == ReduceOrder::ORDER_INDEX_VALUE;
        store_wide(dst_type, value, dst + is_index_first * size);
        if (order != ReduceOrder::ORDER_ONLY_VALUE) {
          std::memcpy(dst + !is_index_first * size, &index, size);
        }
      }
      derive({dst, result_bytes}, true, src, repeat, enabled, begin, begin + group);
      if (is_whole && overall.is_extreme()) overall.add(&value, 1, repeat * lanes + index);
    }
  }
  if (overall.is_empty()) return;
  SpecialRegisters& registers = per_block<SpecialRegisters>();
  const bool is_dense = how.src.block == 1 && (how.src.repeat == kDenseStride || how.plan.times == 1);
  registers.extremum = {register_bits(call.type, overall.value()), uint32_t(overall.position())};
  registers.extremum_type = is_dense ? call.type : kOther;
}

void reduce_planned_groups(const UbCall& call, const GroupReduction& how) {
  require_in_range(call.api, "order", int(how.order), 0, int(ReduceOrder::ORDER_ONLY_INDEX));
  if (!how.plan.times) return;
  require_aligned(call.src, call.api, "source");
  notify(&Observer::on_instruction, call.op, call.type, how.plan.elements());
  with_wide_type(call.type, [&](auto wide) { reduce_each_group<decltype(wide)>(call, how); });
}

}  // namespace

void reduce(const UbCall& call, void* scratch, int64_t count, bool with_index, bool sets_mask) {
  if (!has_elements(count, call.api)) return;
  const bool is_2201 = this_block().arch == 2201, is_sum = call.op == Op::kReduceSum;
  const size_t size = size_of(call.type), lanes = kVectorBytes / size;
  const bool obeys_mask = is_2201 && !sets_mask;
  const RepeatPlan plan =
      obeys_mask ? plan_repeats(mask_if(false, 0), 1, lanes, call.api) : plan_counted(count, lanes, call.api);
  if (!plan.times) return;
  const SumOrder order = !is_sum                                           ? SumOrder::kTree
                         : is_2201                                         ? SumOrder::kInOrder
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

void reduce_groups(const UbCall& call, const ReduceRepeats& repeats, ReduceOrder order) {
  require_in_range(call.api, "repeatTime", repeats.times, 0, UINT8_MAX);
  require_in_range(call.api, "dstRepStride", repeats.dst_repeat_stride, 0, UINT16_MAX);
  require_in_range(call.api, "srcBlkStride", repeats.src_block_stride, 0, UINT16_MAX);
  require_in_range(call.api, "srcRepStride", repeats.src_repeat_stride, 0, UINT16_MAX);
  const size_t lanes = kVectorBytes / size_of(call.type);
  reduce_planned_groups(call,
                        {plan_repeats(repeats.mask, repeats.times, lanes, call.api),
                         {uint16_t(repeats.src_block_stride), uint16_t(repeats.src_repeat_stride)},
                         size_t(repeats.dst_repeat_stride),
                         order});
}

void reduce_groups(const UbCall& call, uint32_t count, ReduceOrder order) {
  const RepeatPlan plan = plan_counted(count, kVectorBytes / size_of(call.type), call.api);
  reduce_planned_groups(call, {plan, {1, kDenseStride}, 1, order});
  end_count_form();
}

Extremum last_extremum(const char* api, Type type) {
  const SpecialRegisters& registers = per_block<SpecialRegisters>();
  require_register(api, registers.extremum_type, type,
                   "a maximum or minimum of repeats, with a block stride of 1 and a repeat stride of 8");
  return registers.extremum;
}

uint32_t last_sum(const char* api, Type type) {
  const SpecialRegisters& registers = per_block<SpecialRegisters>();
  require_register(api, registers.sum_type, type, "a ReduceSum that takes a count");
  return registers.sum;
}

}  // namespace pyacl::simd
