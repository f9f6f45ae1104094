// Reductions to a value for each repeat, block or pair.
#include "simd/reduction/repeat_lanes.h"

namespace pyacl::simd {
namespace {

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
  const ReduceOrder order =
      is_whole && fold != Fold::kSum ? how.order : ReduceOrder::ORDER_ONLY_VALUE;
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
      derive_from_lanes({dst, result_bytes}, true, src, repeat, enabled, begin, begin + group);
      if (is_whole && overall.is_extreme()) overall.add(&value, 1, repeat * lanes + index);
    }
  }
  if (overall.is_empty()) return;
  SpecialRegisters& registers = per_block<SpecialRegisters>();
  const bool is_dense =
      how.src.block == 1 && (how.src.repeat == kDenseStride || how.plan.times == 1);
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

}  // namespace pyacl::simd
