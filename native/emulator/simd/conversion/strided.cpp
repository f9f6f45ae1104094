#include "simd/conversion/strided.h"

namespace pyacl::simd {
namespace {

size_t span_of(const StridedOperand& operand, size_t times) {
  return ((times - 1) * operand.strides.repeat + 7 * operand.strides.block + 1) * kBlockBytes;
}

}  // namespace

void require_read_before_written(const StridedOperand& dst, const StridedOperand& src,
                                 const RepeatPlan& plan, const char* api) {
  if (!overlap(dst.start, span_of(dst, plan.times), src.start, span_of(src, plan.times))) return;
  const bool is_in_place = dst.start == src.start && dst.size == src.size &&
                           dst.strides.block == src.strides.block &&
                           dst.strides.repeat == src.strides.repeat;
  if (is_in_place && dst.strides.block == 1 && dst.strides.repeat >= 8) return;

  // Blocks outside UB fault when they are accessed.
  constexpr size_t kBlocks = 256 * 1024 / kBlockBytes;
  bool is_written[kBlocks] = {};
  for (size_t repeat = 0; repeat < plan.times; ++repeat) {
    const auto for_each_block = [&](const StridedOperand& operand, auto visit) {
      plan.lanes_of(repeat).for_each_run(kBlockBytes / operand.size, [&](size_t lane, size_t) {
        const size_t block = size_t(ub_offset(operand.at(repeat, lane))) / kBlockBytes;
        if (block < kBlocks) visit(block, lane);
      });
    };
    for_each_block(src, [&](size_t block, size_t) {
      if (!is_written[block]) return;
      fault(
          "%s: repeat %zu reads UB offset %zu, which an earlier repeat writes. Give it a separate "
          "destination",
          api, repeat, block * kBlockBytes);
    });
    for_each_block(dst, [&](size_t block, size_t) { is_written[block] = true; });
    if (dst.size != src.size) continue;
    for_each_block(src, [&](size_t block, size_t lane) {
      if (!is_written[block] || dst.at(repeat, lane) == src.at(repeat, lane)) return;
      fault(
          "%s: in repeat %zu the destination partly overlaps a source, at UB offset %zu. They "
          "must coincide or be disjoint",
          api, repeat, block * kBlockBytes);
    });
  }
}

}  // namespace pyacl::simd
