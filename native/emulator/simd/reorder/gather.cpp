// Gather, Scatter, Gatherb and Brcb.
#include <bitset>

#include "simd/reorder/common.h"

namespace pyacl::simd {
namespace {

constexpr size_t kBlocksPerRepeat = kVectorBytes / kBlockBytes;

// A bit for each element of UB that a Scatter has written.
struct ScatterTargets : std::bitset<256 * 1024> {};

// The `bytes` at an offset from `table`. The offset must be a multiple of `bytes`.
uint8_t* at_offset(const char* api, const void* table, uint32_t offset, size_t number, size_t bytes,
                   uint64_t limit = UINT32_MAX) {
  if (offset & (bytes - 1)) {
    fault("%s: offset number %zu is %u, but offsets are in bytes and must be multiples of %zu", api,
          number, offset, bytes);
  }
  if (offset > limit) {
    fault("%s: offset number %zu is %u, but at most %lu for this element size on dav-3510", api,
          number, offset, limit);
  }
  if (static_cast<size_t>(ub_offset(table)) + offset + bytes > this_block().ub_bytes) {
    fault("%s: offset number %zu is %u, which lies beyond UB. Correct the offset", api, number,
          offset);
  }
  return byte_at(table, offset);
}

void move_planned(const UbCall& call, const uint32_t* offsets, uint32_t base,
                  const RepeatPlan& plan, uint16_t stride) {
  if (!plan.times) return;
  const char* api = call.api;
  const bool gathers = call.op == Op::kGather;
  const size_t size = size_of(call.type), lanes = kVectorBytes / size;
  require_aligned(call.dst, api, "destination");
  require_aligned(call.src, api, "source");
  require_aligned(offsets, api, "tensor of offsets");
  if (base % size) {
    fault("%s: the base address is %u, but it is in bytes and must be a multiple of %zu", api, base,
          size);
  }
  notify(&Observer::on_instruction, call.op, call.type, plan.elements());

  const void* indexed = gathers ? call.src : call.dst;
  const StridedOperand linear{gathers ? call.dst : call.src, size, {1, stride}};
  const StridedOperand list{offsets, 4, {1, uint16_t(lanes * 4 / kBlockBytes)}};
  const uint64_t limit = this_block().arch == 3510 && size <= 2 ? (size << 16) - 1 : UINT32_MAX;
  // Gaps between the repeats may hold the other operand, so then only the first repeat counts.
  const size_t leading = plan.last.find(0, false) * size;
  const bool is_dense = stride == kBlocksPerRepeat && plan.lanes.count() == lanes;
  const Range taken{linear.start, (is_dense ? (plan.times - 1) * kVectorBytes : 0) + leading};
  ScatterTargets* targets = gathers ? nullptr : &emu::per_thread<ScatterTargets>();
  if (targets) targets->reset();

  for (size_t repeat = 0; repeat < plan.times; ++repeat) {
    uint32_t values[kVectorBytes];
    load_repeat(values, list, repeat, plan.lanes_of(repeat), api);
    plan.lanes_of(repeat).for_each_run(kVectorBytes, [&](size_t first, size_t count) {
      uint8_t* next = linear.at(repeat, first);
      use_piece(gathers ? Access::kWrite : Access::kRead, linear.start, next, count * size, api);
      for (size_t lane = first; lane < first + count; ++lane, next += size) {
        const size_t number = repeat * lanes + lane;
        uint8_t* element =
            at_offset(api, byte_at(indexed, base), values[lane], number, size, limit);
        if (taken.holds(element, 1)) {
          fault("%s: offset number %zu points into the %s. Give each operand its own buffer", api,
                number, gathers ? "destination" : "source");
        }
        use_piece(gathers ? Access::kRead : Access::kWrite, indexed, element, size, api);
        if (gathers) {
          copy_element(next, element, size);
        } else if (auto is_written = (*targets)[ub_offset(element)]; is_written) {
          spoil(api, element, size);  // The device does not say which of two elements wins.
        } else {
          is_written = true;
          copy_element(element, next, size);
        }
      }
    });
  }
}

// Calls fill(block, number) for each block of the destination.
template <class Fill>
void for_each_dst_block(const UbCall& call, size_t repeats, Strides strides, Fill fill) {
  require_aligned(call.dst, call.api, "destination");
  notify(&Observer::on_instruction, call.op, call.type,
         repeats * kVectorBytes / size_of(call.type));
  const StridedOperand dst{call.dst, kBlockBytes, strides};
  for (size_t number = 0; number < repeats * kBlocksPerRepeat; ++number) {
    uint8_t* block = dst.at(number / kBlocksPerRepeat, number % kBlocksPerRepeat);
    use_piece(Access::kWrite, call.dst, block, kBlockBytes, call.api);
    fill(block, number);
  }
}

}  // namespace

void move_by_offsets(const UbCall& call, const uint32_t* offsets, uint32_t base, uint32_t count) {
  const RepeatPlan plan = plan_counted(count, kVectorBytes / size_of(call.type), call.api);
  move_planned(call, offsets, base, plan, kBlocksPerRepeat);
  end_count_form();
}

void move_by_offsets(const UbCall& call, const uint32_t* offsets, uint32_t base,
                     const LaneMask& mask, uint8_t repeats, uint16_t stride) {
  const RepeatPlan plan = plan_repeats(mask, repeats, kVectorBytes / size_of(call.type), call.api);
  move_planned(call, offsets, base, plan, stride);
}

void gather_ub_blocks(const UbCall& call, const uint32_t* offsets, uint8_t repeats, Strides dst) {
  if (!repeats) return;
  require_aligned(call.src, call.api, "source");
  if (call.dst == call.src) {
    fault("%s: the destination is the source. Give each its own buffer", call.api);
  }
  use_operand(Access::kRead, Pipe::kVector, offsets, repeats * kBlocksPerRepeat * sizeof *offsets,
              call.api, "tensor of offsets");
  if (!dst.block) dst.block = 1;
  for_each_dst_block(call, repeats, dst, [&](uint8_t* block, size_t number) {
    const uint8_t* from = at_offset(call.api, call.src, offsets[number], number, kBlockBytes);
    use_piece(Access::kRead, call.src, from, kBlockBytes, call.api);
    copy_element(block, from, kBlockBytes);
  });
}

void broadcast_to_blocks(const UbCall& call, uint8_t repeats, Strides dst) {
  if (!repeats) return;
  require_in_range(call.api, "the destination's block stride", dst.block, 1, UINT16_MAX);
  const size_t size = size_of(call.type);
  const Range src{call.src, repeats * kBlocksPerRepeat * size};
  use_operand(Access::kRead, Pipe::kVector, src.start, src.bytes, call.api, "source");
  for_each_dst_block(call, repeats, dst, [&](uint8_t* block, size_t number) {
    require_disjoint(call.api, {block, kBlockBytes}, "the destination", src, "the source");
    rearrange(block, byte_at(call.src, number * size), size, {{kBlockBytes / size, 1, 0}});
  });
}

}  // namespace pyacl::simd
