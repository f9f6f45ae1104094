// Copy, the vector instruction that moves elements within UB.
#include "simd/copies/transfer.h"
#include "simd/repeats.h"

namespace pyacl::simd {
namespace {

constexpr size_t kBlocksInRepeat = kVectorBytes / kBlockBytes;

// Goes on where the last vector of the same repeat ended.
StridedOperand vectors_of_repeat(const StridedOperand& operand, size_t repeat, size_t vector) {
  const size_t skipped = vector * kBlocksInRepeat * operand.strides.block * kBlockBytes;
  return {operand.at(repeat, 0) + skipped, operand.size, operand.strides};
}

void copy_lanes(const char* api, const StridedOperand& dst, const StridedOperand& src,
                const EnabledLanes& lanes) {
  if (dst.strides.block == 1 && src.strides.block == 1) {
    const size_t bytes = lanes.find(0, false) * dst.size;
    require_same_or_disjoint(dst.start, bytes, src.start, bytes, api);
  }
  uint8_t values[kVectorBytes];
  load_repeat(values, src, 0, lanes, api);
  store_repeat(dst, values, 0, lanes, api);
  notify_computed(dst, src, {}, 0, lanes);
}

}  // namespace

void copy_repeats(const Copy& copy, const Repeats& repeats) {
  require_in_range(copy.api, "dstRepeatSize", repeats.dst.repeat, 0, 4095);
  require_in_range(copy.api, "srcRepeatSize", repeats.a.repeat, 0, 4095);
  const size_t size = copy.element_bytes;
  // Unlike in other instructions, a counter gives the length of each repeat.
  const RepeatPlan plan = plan_repeats(repeats.mask, 1, kVectorBytes / size, copy.api);
  if (!plan.times || !repeats.times) return;
  require_aligned_ends(copy);
  announce_copy(Op::kCopyRepeats, copy, plan.elements() * repeats.times * size);
  const StridedOperand dst{copy.dst, size, repeats.dst}, src{copy.src, size, repeats.a};
  for (size_t repeat = 0; repeat < repeats.times; ++repeat) {
    for (size_t vector = 0; vector < plan.times; ++vector) {
      const StridedOperand to = vectors_of_repeat(dst, repeat, vector);
      const StridedOperand from = vectors_of_repeat(src, repeat, vector);
      copy_lanes(copy.api, to, from, plan.lanes_of(vector));
      notify(&Observer::on_operand_piece, Access::kRead, copy.api, src.start, from.start, size);
      notify(&Observer::on_operand_piece, Access::kWrite, copy.api, dst.start, to.start, size);
    }
  }
}

void copy_elements(const Copy& copy, uint32_t count) {
  const uint64_t bytes = uint64_t{count} * copy.element_bytes;
  if (bytes == 0) return;
  if (bytes > UINT32_MAX) fault("%s: %lu bytes do not fit in UB. Check the count", copy.api, bytes);
  require_aligned_ends(copy);
  announce_copy(Op::kCopyRepeats, copy, bytes);
  transfer(copy, {1, uint32_t(bytes), 0, 0});
}

}  // namespace pyacl::simd
