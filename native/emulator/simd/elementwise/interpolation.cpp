// BilinearInterpolation: each row of the result is a weighted sum of gathered blocks.
#include <algorithm>
#include <cstring>

#include "simd/elementwise/apply.h"
#include "simd/repeats.h"

namespace pyacl::simd {
namespace {

constexpr const char* kInterpolation = "BilinearInterpolation";
constexpr size_t kBlocksInTerm = kVectorBytes / kBlockBytes;
constexpr size_t kHalvesInBlock = kBlockBytes / sizeof(half);
constexpr size_t kHalvesInTerm = kVectorBytes / sizeof(half);

size_t weight_count(const Interpolation& call) {
  return size_t{call.terms} * call.rows * (call.has_weight_per_block ? kBlocksInTerm : 1);
}

void check_interpolation(const Interpolation& call) {
  if (call.terms == 0 || call.rows == 0) {
    fault("%s: hRepeat is %d and vRepeat is %d, but both must be at least 1", kInterpolation,
          call.terms, call.rows);
  }
  if (call.row_stride < kHalvesInTerm || call.row_stride % kHalvesInBlock) {
    fault("%s: vROffset is %d, but must be a multiple of 16, and at least 128", kInterpolation,
          call.row_stride);
  }
  require_aligned(call.dst, kInterpolation, "destination");
  require_aligned(call.table, kInterpolation, "source");
  use_operand(Access::kRead, Pipe::kVector, call.offsets,
              size_t{call.terms} * call.rows * kBlocksInTerm * sizeof(uint32_t), kInterpolation,
              "tensor of offsets");
  use_operand(Access::kRead, Pipe::kVector, call.weights, weight_count(call) * sizeof(half),
              kInterpolation, "second source");
}

// dav-2201 keeps the gathered blocks there, and a block for each weight.
void spoil_scratch(const Interpolation& call) {
  const size_t blocks = size_t{call.terms} * call.rows * kBlocksInTerm + weight_count(call);
  const size_t bytes = blocks * kBlockBytes;
  if (call.scratch_bytes < bytes) {
    fault("%s: sharedTmpBuffer has %u bytes, but needs %zu", kInterpolation, call.scratch_bytes,
          bytes);
  }
  use_operand(Access::kWrite, Pipe::kVector, call.scratch, bytes, kInterpolation,
              "temporary buffer");
  std::memset(call.scratch, kUbPoison, bytes);
  notify(&Observer::on_filled, call.scratch, bytes, false);
}

// What one block of one term is made of.
struct WeightedBlock {
  const half* values;
  const half* weight;
};

WeightedBlock block_of(const Interpolation& call, size_t term, size_t block) {
  const size_t index = term * kBlocksInTerm + block;
  const uint32_t offset = call.offsets[index];
  if (offset % kBlockBytes) {
    fault("%s: src0Offset[%zu] is %u, but must be a multiple of 32", kInterpolation, index, offset);
  }
  return {call.table + offset / sizeof(half),
          call.weights + (call.has_weight_per_block ? index : term)};
}

void interpolate_row(const Interpolation& call, size_t row, const EnabledLanes& lanes) {
  const StridedOperand dst{
      call.dst, sizeof(half), {call.dst_block_stride, uint16_t(call.row_stride / kHalvesInBlock)}};
  const size_t first_term = row * call.terms, end_term = first_term + call.terms;
  half sum[kHalvesInTerm] = {};
  lanes.for_each_run(kHalvesInBlock, [&](size_t lane, size_t count) {
    for (size_t term = first_term; term < end_term; ++term) {
      const WeightedBlock block = block_of(call, term, lane / kHalvesInBlock);
      const half* values = block.values + lane % kHalvesInBlock;
      const size_t bytes = count * sizeof(half);
      access(Space::kUb, Access::kRead, Pipe::kVector, values, bytes, kInterpolation);
      notify(&Observer::on_operand_piece, Access::kRead, kInterpolation, call.table, values, bytes);
      apply({kInterpolation, term == first_term ? Op::kMuls : Op::kAxpy, kHalf, sum + lane, values,
             nullptr, block.weight},
            count);
    }
  });
  store_repeat(dst, sum, row, lanes, kInterpolation);
  if (!is_observed()) return;
  lanes.for_each_run(1, [&](size_t lane, size_t) {
    const void* result = dst.at(row, lane);
    notify(&Observer::on_filled, result, sizeof(half), true);
    for (size_t term = first_term; term < end_term; ++term) {
      const WeightedBlock block = block_of(call, term, lane / kHalvesInBlock);
      for (const half* source : {block.values + lane % kHalvesInBlock, block.weight}) {
        notify(&Observer::on_computed, result, sizeof(half), result, source, sizeof(half), 1);
      }
    }
  });
}

}  // namespace

void interpolate(const Interpolation& call) {
  check_interpolation(call);
  const RepeatPlan plan = plan_repeats(call.mask, call.rows, kHalvesInTerm, kInterpolation);
  if (plan.times == 0) return;
  notify(&Observer::on_instruction, Op::kBilinearInterpolation, kHalf,
         plan.lanes.count() * call.terms * call.rows);
  if (this_block().arch == 2201) spoil_scratch(call);
  for (size_t row = 0; row < call.rows; ++row) interpolate_row(call, row, plan.lanes);
}

}  // namespace pyacl::simd
