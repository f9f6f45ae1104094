#include "simd/elementwise/overlap.h"

#include <bitset>

namespace pyacl::simd {
namespace {

constexpr size_t kMostUbBlocks = 256 * 1024 / kBlockBytes;

// From the operand's start to the end of the last block that it may touch.
size_t span_of(const StridedOperand& operand, const RepeatPlan& plan) {
  const size_t last_block = kVectorBytes / kBlockBytes - 1;
  return ((plan.times - 1) * operand.strides.repeat + last_block * operand.strides.block + 1) *
         kBlockBytes;
}

// Whether the instruction can sum repeats into its second source.
bool takes_own_result(const Operation& operation) {
  const Op op = operation.op;
  return operation.type & (kFloats | kInt32) &&
         (op == Op::kAdd || op == Op::kSub || op == Op::kMul || op == Op::kMax || op == Op::kMin ||
          op == Op::kAddRelu || op == Op::kSubRelu);
}

}  // namespace

void check_overlap(const Operation& operation, const RepeatPlan& plan, const StridedOperand& dst,
                   const StridedOperand& src, bool is_second) {
  if (!src.start || !overlap(dst.start, span_of(dst, plan), src.start, span_of(src, plan))) return;
  const bool is_in_place = dst.start == src.start && dst.size == src.size &&
                           dst.strides.block == src.strides.block &&
                           dst.strides.repeat == src.strides.repeat;
  // dav-3510 finishes each repeat before it starts the next.
  const bool may_read_results =
      this_block().arch == 3510 || (is_second && takes_own_result(operation) &&
                                    (dst.strides.repeat == 0 || src.strides.repeat == 0));
  if (is_in_place && dst.strides.block == 1 && (may_read_results || dst.strides.repeat >= 8))
    return;

  std::bitset<kMostUbBlocks> written;
  const size_t block_lanes = kBlockBytes / (dst.size > src.size ? dst.size : src.size);
  for (size_t repeat = 0; repeat < plan.times; ++repeat) {
    size_t reads[8], writes[8], blocks = 0;
    const EnabledLanes& lanes = plan.lanes_of(repeat);
    for (size_t lane = lanes.find(0, true); lane < kVectorBytes;
         lane = lanes.find((lane / block_lanes + 1) * block_lanes, true), ++blocks) {
      reads[blocks] = ub_offset(src.at(repeat, lane)) / kBlockBytes;
      writes[blocks] = ub_offset(dst.at(repeat, lane)) / kBlockBytes;
      // The access itself reports this.
      if (reads[blocks] >= kMostUbBlocks || writes[blocks] >= kMostUbBlocks) return;
    }
    const bool narrows_in_place = dst.size < src.size && dst.start == src.start;
    for (size_t k = 0; k < blocks; ++k) {
      if (!may_read_results && written[reads[k]]) {
        fault(
            "%s: repeat %zu reads UB offset %zu, which an earlier repeat writes. Only the second "
            "source of Add, Sub, Mul, Max, Min, AddRelu and SubRelu may, for half, float or "
            "int32_t, and with a repeat stride of 0",
            operation.api, repeat, reads[k] * kBlockBytes);
      }
      for (size_t j = 0; j < blocks && !narrows_in_place; ++j) {
        if (writes[j] != reads[k] || (j == k && dst.size == src.size)) continue;
        fault(
            "%s: in repeat %zu the destination partly overlaps a source, at UB offset %zu. They "
            "must coincide or be disjoint",
            operation.api, repeat, reads[k] * kBlockBytes);
      }
    }
    for (size_t k = 0; k < blocks; ++k) written[writes[k]] = true;
  }
}

}  // namespace pyacl::simd
