// Element-wise instructions on UB.
#include <algorithm>

#include "simd/elementwise/apply.h"
#include "simd/elementwise/overlap.h"

namespace pyacl::simd {
namespace {

// A null source would otherwise pass for one that the operation does not have.
void require_operands(const Operation& operation) {
  const Operands operands = instruction(operation.op).operands;
  if (operands != Operands::kFill) require_aligned(operation.a, operation.api, "source");
  if (operands == Operands::kBinary) require_aligned(operation.b, operation.api, "second source");
  require_aligned(operation.dst, operation.api, "destination");
}

// Announces a scalar that lies in UB, and tells whether there is one.
bool use_scalar(const Operation& operation) {
  if (!(operation.options & kScalarInUb)) return false;
  if (!operation.scalar) fault_on_operand(nullptr, operation.api, "scalar's tensor");
  access(Space::kUb, Access::kRead, Pipe::kVector, operation.scalar, size_of(operation.type),
         operation.api);
  return true;
}

void require_scalar_apart(const Operation& operation, const void* dst, size_t bytes) {
  if (operation.op == Op::kDuplicateFirst || !overlap(dst, bytes, operation.scalar, 1)) return;
  fault("%s: the scalar, at UB offset %td, lies in the destination. Copy it elsewhere first",
        operation.api, ub_offset(operation.scalar));
}

// Tells observers where `count` results in a row came from. `a` and `b` are their sources.
void tell_sources(const Operation& operation, void* dst, const void* a, const void* b,
                  size_t count) {
  const size_t size = size_of(operation.type), result_size = size_of(operation.result);
  const auto also_from = [&](const void* source, size_t step) {
    if (step == result_size) {
      return notify(&Observer::on_computed, dst, step, dst, source, step, count);
    }
    for (size_t i = 0; source && i < count; ++i) {
      const void* result = static_cast<const uint8_t*>(dst) + i * result_size;
      notify(&Observer::on_computed, result, result_size, result,
             static_cast<const uint8_t*>(source) + i * step, std::min(size, result_size), 1);
    }
  };
  if (accumulates(operation.op)) {
    also_from(a, size);
    also_from(b, size);
  } else if (operation.op == Op::kDuplicateFirst) {
    notify(&Observer::on_derived, Range{dst, count * size}, Range{operation.scalar, size}, Range{});
  } else {
    notify(&Observer::on_computed, dst, result_size, a, b, size, count);
    if (operation.options & kScalarInUb) also_from(operation.scalar, 0);
  }
}

void compute_in_a_row(const Operation& operation, size_t count) {
  const char* api = operation.api;
  const size_t size = size_of(operation.type), result_size = size_of(operation.result);
  const size_t bytes = count * size, result_bytes = count * result_size;
  for (const void* source : {operation.a, operation.b}) {
    if (!source) continue;
    access(Space::kUb, Access::kRead, Pipe::kVector, source, bytes, api);
    if (may_share(operation.dst, result_size, source, size, count)) continue;
    require_same_or_disjoint(operation.dst, result_bytes, source, bytes, api);
    fault("%s: a destination with wider elements must not overlap a source", api);
  }
  if (use_scalar(operation)) require_scalar_apart(operation, operation.dst, result_bytes);
  if (accumulates(operation.op)) {
    access(Space::kUb, Access::kRead, Pipe::kVector, operation.dst, result_bytes, api);
  }
  access(Space::kUb, Access::kWrite, Pipe::kVector, operation.dst, result_bytes, api);
  apply(operation, count);
  if (is_observed()) tell_sources(operation, operation.dst, operation.a, operation.b, count);
}

bool lies_in_a_row(const RepeatPlan& plan, size_t lanes, const StridedOperand& dst,
                   const StridedOperand& a, const StridedOperand& b) {
  if (plan.last.find(plan.last.find(0, false), true) < kVectorBytes) return false;
  if (plan.times > 1 && plan.lanes.find(0, false) < lanes) return false;
  for (const StridedOperand* each : {&dst, &a, &b}) {
    if (!each->start) continue;
    if (each->strides.block != 1 ||
        (plan.times > 1 && each->strides.repeat * kBlockBytes != lanes * each->size) ||
        !may_share(dst.start, dst.size, each->start, each->size, plan.elements())) {
      return false;
    }
  }
  return true;
}

void require_dst_stride(const char* api, const StridedOperand& dst, const EnabledLanes& lanes) {
  const size_t block_lanes = kBlockBytes / dst.size;
  const size_t second_block = (lanes.find(0, true) / block_lanes + 1) * block_lanes;
  if (dst.strides.block == 0 && lanes.find(second_block, true) < kVectorBytes) {
    fault("%s: the destination's block stride is 0, so its blocks would overwrite each other", api);
  }
}

}  // namespace

void compute(const Operation& operation, int64_t count) {
  if (operation.type & (kInt32 | kUint32) && this_block().arch == 2201 &&
      (operation.op == Op::kAnd || operation.op == Op::kOr)) {
    // There the count is always one of 16-bit elements.
    return compute(
        {operation.api, operation.op, kUint16, operation.dst, operation.a, operation.b, nullptr},
        count);
  }
  end_count_form();
  if (!has_elements(count, operation.api)) return;
  require_operands(operation);
  notify(&Observer::on_instruction, operation.op, operation.type, count);
  compute_in_a_row(operation, count);
}

void compute(const Operation& operation, const Repeats& repeats) {
  const char* api = operation.api;
  const size_t size = size_of(operation.type), result_size = size_of(operation.result);
  const size_t lanes = kVectorBytes / std::max(size, result_size);
  const RepeatPlan plan = plan_repeats(repeats.mask, repeats.times, lanes, api);
  if (plan.times == 0) return;
  require_operands(operation);
  if (is_observed()) {
    notify(&Observer::on_instruction, operation.op, operation.type, plan.elements());
  }
  const StridedOperand dst{operation.dst, result_size, repeats.dst},
      a{operation.a, size, repeats.a}, b{operation.b, size, repeats.b};
  if (lies_in_a_row(plan, lanes, dst, a, b)) return compute_in_a_row(operation, plan.elements());

  if (a.start) require_dst_stride(api, dst, plan.lanes_of(0));
  check_overlap(operation, plan, dst, a, false);
  check_overlap(operation, plan, dst, b, true);
  const bool has_scalar_in_ub = use_scalar(operation);
  alignas(kBlockBytes) uint8_t x[kVectorBytes] = {}, y[kVectorBytes] = {}, z[kVectorBytes] = {};
  Operation one_repeat = operation;
  one_repeat.dst = z;
  one_repeat.a = a.start ? x : nullptr;
  one_repeat.b = b.start ? y : nullptr;
  const size_t group = std::min({dst.group(), a.group(), b.group()});
  for (size_t repeat = 0; repeat < plan.times; ++repeat) {
    const EnabledLanes& enabled = plan.lanes_of(repeat);
    if (a.start) load_repeat(x, a, repeat, enabled, api);
    if (b.start) load_repeat(y, b, repeat, enabled, api);
    if (accumulates(operation.op)) load_repeat(z, dst, repeat, enabled, api);
    apply(one_repeat, lanes);
    store_repeat(dst, z, repeat, enabled, api);
    if (!is_observed() && !has_scalar_in_ub) continue;
    enabled.for_each_run(group, [&](size_t first, size_t count) {
      void* results = dst.at(repeat, first);
      if (has_scalar_in_ub) require_scalar_apart(operation, results, count * result_size);
      tell_sources(operation, results, a.at(repeat, first), b.at(repeat, first), count);
    });
  }
}

void multiply_wide(const Operation& operation, void* high, int64_t count) {
  const char* api = operation.api;
  if (!has_elements(count, api)) return;
  require_operands(operation);
  const size_t size = size_of(operation.type), bytes = count * size;
  if (overlap(operation.dst, bytes, high, bytes)) fault("%s: dst0 and dst1 must not overlap", api);
  notify(&Observer::on_instruction, operation.op, operation.type, count);
  for (const void* source : {operation.a, operation.b}) {
    access(Space::kUb, Access::kRead, Pipe::kVector, source, bytes, api);
    require_same_or_disjoint(operation.dst, bytes, source, bytes, api);
    require_same_or_disjoint(high, bytes, source, bytes, api);
  }
  use_operand(Access::kWrite, Pipe::kVector, operation.dst, bytes, api, "destination");
  use_operand(Access::kWrite, Pipe::kVector, high, bytes, api, "second destination");
  // Either destination may be a source.
  const auto *a = static_cast<const uint32_t*>(operation.a),
             *b = static_cast<const uint32_t*>(operation.b);
  for (size_t done = 0; done < size_t(count); done += kChunkElements) {
    const size_t some = std::min(count - done, kChunkElements);
    uint32_t low[kChunkElements];
    for (size_t i = 0; i < some; ++i) low[i] = a[done + i] * b[done + i];
    apply({api, Op::kMull, operation.type, static_cast<uint32_t*>(high) + done, a + done, b + done,
           nullptr},
          some);
    std::copy_n(low, some, static_cast<uint32_t*>(operation.dst) + done);
  }
  for (void* dst : {operation.dst, high}) tell_sources(operation, dst, a, b, count);
}

int shift_distance(const char* api, int64_t distance, int bits) {
  if (distance < 0) fault("%s: the distance is %ld, but must not be negative", api, distance);
  if (distance > bits && this_block().arch == 2201) {
    fault("%s: the distance is %ld, but dav-2201 shifts these elements by at most %d", api,
          distance, bits);
  }
  return static_cast<int>(std::min<int64_t>(distance, bits + 1));
}

}  // namespace pyacl::simd
