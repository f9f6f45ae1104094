#include "simd/reorder/common.h"

namespace pyacl::simd {
namespace {

template <size_t kSize>
void copy_along(void* dst, const void* src, Axis axis) {
  for (size_t i = 0; i < axis.count; ++i) {
    std::memcpy(byte_at(dst, i * axis.dst_step * kSize), byte_at(src, i * axis.src_step * kSize),
                kSize);
  }
}

}  // namespace

void require_aligned_to(size_t alignment, const void* address, const char* api, const char* role) {
  if (!address) fault_on_operand(address, api, role);
  if (reinterpret_cast<uintptr_t>(address) % alignment == 0) return;
  fault("%s: the %s starts at UB offset %td, but must be aligned to %zu bytes", api, role,
        ub_offset(address), alignment);
}

void require_whole_blocks(const char* api, const char* name, size_t elements, size_t size) {
  if (elements * size % kBlockBytes == 0) return;
  fault("%s: %s is %zu, which makes %zu bytes. Pad it to a multiple of 32 bytes", api, name,
        elements, elements * size);
}

void begin_call_in_place(const UbCall& call, size_t dst_elements, size_t src_elements) {
  const size_t size = size_of(call.type);
  const Range dst{call.dst, dst_elements * size}, src{call.src, src_elements * size};
  notify(&Observer::on_instruction, call.op, call.type, std::max(dst_elements, src_elements));
  use_operand(Access::kRead, Pipe::kVector, src.start, src.bytes, call.api, "source");
  use_operand(Access::kWrite, Pipe::kVector, dst.start, dst.bytes, call.api, "destination");
  if (call.dst != call.src) require_disjoint(call.api, dst, "the destination", src, "the source");
}

void begin_call(const UbCall& call, size_t dst_elements, size_t src_elements) {
  begin_call_in_place(call, dst_elements, src_elements);
  if (call.dst == call.src) {
    fault("%s: the destination is the source. Give each its own buffer", call.api);
  }
}

void rearrange(void* dst, const void* src, size_t size, const Axis* axes, size_t rank) {
  const Axis axis = *axes;
  if (rank == 1 && axis.dst_step == 1 && axis.src_step == 1) {
    return copy_element(dst, src, axis.count * size);
  }
  if (rank == 1 && !is_observed()) {
    if (size == 1) return copy_along<1>(dst, src, axis);
    if (size == 2) return copy_along<2>(dst, src, axis);
    if (size == 4) return copy_along<4>(dst, src, axis);
  }
  for (size_t i = 0; i < axis.count; ++i) {
    uint8_t* to = byte_at(dst, i * axis.dst_step * size);
    const uint8_t* from = byte_at(src, i * axis.src_step * size);
    rank == 1 ? copy_element(to, from, size) : rearrange(to, from, size, axes + 1, rank - 1);
  }
}

}  // namespace pyacl::simd
