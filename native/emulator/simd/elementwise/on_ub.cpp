// Element-wise operations on UB.
#include <algorithm>
#include <cstring>

#include "pyacl/simd/runtime/elementwise.h"
#include "simd/elementwise/apply.h"
#include "simd/repeats.h"

namespace pyacl::simd {
namespace {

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
  end_count_form();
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
  const RepeatPlan plan = plan_repeats(repeats.mask, repeats.times, lanes, api);
  if (plan.times == 0) return;
  require_operands(operation);
  notify(&Observer::on_instruction, operation.op, operation.type, plan.elements());
  const StridedOperand dst{operation.dst, size, repeats.dst}, a{operation.a, size, repeats.a},
      b{operation.b, size, repeats.b};
  alignas(kBlockBytes) uint8_t x[kVectorBytes] = {}, y[kVectorBytes] = {}, result[kVectorBytes];
  for (size_t repeat = 0; repeat < plan.times; ++repeat) {
    const EnabledLanes& enabled = plan.lanes_of(repeat);
    if (a.start) load_repeat(x, a, repeat, enabled, api);
    if (b.start) load_repeat(y, b, repeat, enabled, api);
    apply({api, operation.op, operation.type, result, x, y, operation.scalar}, lanes);
    store_repeat(dst, result, repeat, enabled, api);
    notify_computed(dst, a, b, repeat, enabled);
  }
}

}  // namespace pyacl::simd
