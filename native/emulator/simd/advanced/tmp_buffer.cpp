#include "simd/advanced/tmp_buffer.h"

#include <algorithm>
#include <cstring>

#include "pyacl/simd/runtime/queues.h"
#include "simd/repeats.h"
#include "simd/state.h"

namespace pyacl::simd {

void use_tmp(const char* api, TmpBuffer tmp, TmpSize size, std::initializer_list<Range> operands) {
  end_count_form();
  if (!size.max) return;
  if (!tmp.is_given) {
    if (!size.min) return;
    tmp.bytes = free_ub_bytes(api);
    tmp.start = this_block().ub + state().layout.bytes;
  }
  if (tmp.bytes < size.min) {
    fault("%s: %s %u bytes, but the call needs a temporary buffer of at least %u. %s", api,
          tmp.is_given ? "sharedTmpBuffer has" : "the UB that InitBuffer has left is", tmp.bytes,
          size.min, "Take the size from the function's Get...TmpSize on the host");
  }
  const size_t bytes = std::min(tmp.bytes, size.max);
  if (!bytes) return;
  for (const Range& operand : operands) {
    if (!operand.bytes) continue;
    require_disjoint(api, {tmp.start, bytes},
                     tmp.is_given ? "sharedTmpBuffer" : "the temporary buffer taken from free UB",
                     operand, "an operand");
  }
  if (tmp.is_given) {
    require_aligned(tmp.start, api, "sharedTmpBuffer");
    return spoil(api, tmp.start, bytes);
  }
  // No buffer holds these bytes, so an announced access would count as a stray one.
  std::memset(tmp.start, kUbPoison, bytes);
  notify(&Observer::on_filled, tmp.start, bytes, false);
}

void spoil(const char* api, const void* start, size_t bytes) {
  if (!bytes) return;
  access(Space::kUb, Access::kWrite, Pipe::kVector, start, bytes, api);
  std::memset(const_cast<void*>(start), kUbPoison, bytes);
  notify(&Observer::on_filled, start, bytes, false);
}

void require_disjoint(const char* api, Range a, const char* a_role, Range b, const char* b_role) {
  if (!a.bytes || !b.bytes || !overlap(a.start, a.bytes, b.start, b.bytes)) return;
  fault(
      "%s: %s (%zu bytes at UB offset %td) overlaps %s (%zu bytes at %td). Give each its own "
      "buffer",
      api, a_role, a.bytes, ub_offset(a.start), b_role, b.bytes, ub_offset(b.start));
}

}  // namespace pyacl::simd
