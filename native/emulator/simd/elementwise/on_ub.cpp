// Element-wise operations on UB.
#include <algorithm>
#include <cstring>

#include "pyacl/simd/runtime/elementwise.h"
#include "simd/elementwise/apply.h"
#include "simd/state.h"

namespace pyacl::simd {
namespace {

// Calls visit(offset in UB, offset in the repeat, bytes) for each run of enabled lanes.
template <class Visit>
void for_each_run(const LaneMask& mask, size_t size, Strides strides, size_t repeat, Visit visit) {
  const auto enabled = [&](size_t lane) {
    return mask.bits ? (mask.bits[lane / 64] >> lane % 64 & 1) != 0 : lane < mask.lanes;
  };
  const size_t block_lanes = kBlockBytes / size;
  for (size_t block = 0; block < kVectorBytes / kBlockBytes; ++block) {
    const size_t first = block * block_lanes;
    const size_t start = (repeat * strides.repeat + block * strides.block) * kBlockBytes;
    for (size_t lane = 0; lane < block_lanes; ++lane) {
      const size_t run = lane;
      while (lane < block_lanes && enabled(first + lane)) ++lane;
      if (lane > run) visit(start + run * size, (first + run) * size, (lane - run) * size);
    }
  }
}

// Where the byte `at` of a repeat lies in an operand, which may be null.
const void* lane_of(const void* operand, Strides strides, size_t repeat, size_t at) {
  const size_t block = repeat * strides.repeat + at / kBlockBytes * strides.block;
  return operand ? static_cast<const uint8_t*>(operand) + block * kBlockBytes + at % kBlockBytes
                 : nullptr;
}

size_t enabled_lanes(const LaneMask& mask, size_t lanes) {
  if (!mask.bits) return mask.lanes;
  size_t count = 0;
  for (size_t lane = 0; lane < lanes; ++lane) count += mask.bits[lane / 64] >> lane % 64 & 1;
  return count;
}

// A null source would otherwise pass for one that the operation does not have.
void require_operands(const Operation& operation) {
  const Operands operands = instruction(operation.op).operands;
  if (operands != Operands::kFill) require_aligned(operation.a, operation.api, "source");
  if (operands == Operands::kBinary) require_aligned(operation.b, operation.api, "second source");
  require_aligned(operation.dst, operation.api, "destination");
}

}  // namespace

void compute(const Operation& operation, int64_t count) {
  const char* api = operation.api;
  if (!has_elements(count, api)) return;
  require_operands(operation);
  notify(&Observer::on_instruction, operation.op, operation.type, count);
  const Pipe pipe = instruction(operation.op).pipe;
  const size_t size = size_of(operation.type), bytes = count * size;
  for (const void* source : {operation.a, operation.b}) {
    if (!source) continue;
    access(Space::kUb, Access::kRead, pipe, source, bytes, api);
    require_same_or_disjoint(operation.dst, bytes, source, bytes, api);
  }
  access(Space::kUb, Access::kWrite, pipe, operation.dst, bytes, api);
  apply(operation, count);
  notify(&Observer::on_computed, operation.dst, size, operation.a, operation.b, size, count);
}

void compute(const Operation& operation, const Repeats& repeats) {
  const char* api = operation.api;
  const size_t size = size_of(operation.type), lanes = kVectorBytes / size;
  if (repeats.mask.lanes > lanes) {
    fault("%s: the mask is %ld, but a repeat has %zu lanes of %s", api, int64_t(repeats.mask.lanes),
          lanes, name_of(operation.type));
  }
  if (repeats.times == 0) return;
  require_operands(operation);
  if (is_observed()) {
    notify(&Observer::on_instruction, operation.op, operation.type,
           repeats.times * enabled_lanes(repeats.mask, lanes));
  }

  const Pipe pipe = instruction(operation.op).pipe;
  alignas(kBlockBytes) uint8_t a[kVectorBytes] = {}, b[kVectorBytes] = {}, result[kVectorBytes];
  for (size_t repeat = 0; repeat < repeats.times; ++repeat) {
    const auto load = [&](uint8_t* values, const void* source, Strides strides) -> const void* {
      if (!source) return nullptr;
      for_each_run(repeats.mask, size, strides, repeat, [&](size_t ub, size_t at, size_t bytes) {
        const uint8_t* from = static_cast<const uint8_t*>(source) + ub;
        access(Space::kUb, Access::kRead, pipe, from, bytes, api);
        notify(&Observer::on_operand_piece, Access::kRead, api, source, from, bytes);
        std::memcpy(values + at, from, bytes);
      });
      return values;
    };
    apply({api, operation.op, operation.type, result, load(a, operation.a, repeats.a),
           load(b, operation.b, repeats.b), operation.scalar},
          lanes);
    for_each_run(repeats.mask, size, repeats.dst, repeat, [&](size_t ub, size_t at, size_t bytes) {
      uint8_t* to = static_cast<uint8_t*>(operation.dst) + ub;
      access(Space::kUb, Access::kWrite, pipe, to, bytes, api);
      std::memcpy(to, result + at, bytes);
      if (is_observed()) {
        notify(&Observer::on_operand_piece, Access::kWrite, api, operation.dst, to, bytes);
        notify(&Observer::on_computed, to, size, lane_of(operation.a, repeats.a, repeat, at),
               lane_of(operation.b, repeats.b, repeat, at), size, bytes / size);
      }
    });
  }
}

}  // namespace pyacl::simd
