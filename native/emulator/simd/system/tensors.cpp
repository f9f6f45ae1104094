// Tensors that no queue manages, and elements of half a byte.
#include "pyacl/simd/runtime/queues.h"
#include "simd/state.h"

namespace pyacl::simd {

Buffer buffer_at(uint64_t offset, uint64_t bytes, const char* api) {
  const Block& block = this_block();
  // On a device GetPhyAddr gives an offset, so kernels pass it on in 32 bits.
  const uint32_t from_address = uint32_t(offset - reinterpret_cast<uintptr_t>(block.ub));
  if (offset > block.ub_bytes && from_address < block.ub_bytes) offset = from_address;
  claim_ub(offset + bytes, api);
  notify(&Observer::on_tensor_buffer, block.ub + offset, bytes, "a UB tensor");
  return {block.ub + offset, uint32_t(bytes)};
}

void fault_on_position(int position) {
  if (position == 0) fault("LocalTensor: the position is GM. Use a GlobalTensor");
  fault(
      "LocalTensor: TPosition %d is part of Ascend C, but the emulator has no Cube unit. It has "
      "VECIN, VECOUT and VECCALC",
      position);
}

size_t free_ub_bytes(const char* api) {
  if (!state().pipe) {
    fault("%s takes temporary space from the UB behind a TPipe, but none is alive. Construct one",
          api);
  }
  const Block& block = this_block();
  const size_t kept_for_messages = block.arch == 2201 ? 128 : 0;
  const size_t taken = state().layout.bytes + block.static_ub_bytes + kept_for_messages;
  return taken < block.ub_bytes ? block.ub_bytes - taken : 0;
}

Buffer temporary_buffer(size_t bytes, const char* api) {
  const size_t free = free_ub_bytes(api);
  if (bytes > free || free == 0) {
    fault(
        "%s needs %zu bytes of temporary space, but the TPipe leaves only %zu of UB free. Give "
        "InitBuffer less",
        api, bytes ? bytes : kBlockBytes, free);
  }
  return buffer_at(state().layout.bytes, bytes, api);
}

Buffer pop_stack_buffer() {
  return temporary_buffer(free_ub_bytes("PopStackBuffer"), "PopStackBuffer");
}

void set_half_byte(Space space, void* start, uint64_t index, uint8_t value) {
  uint8_t* byte = static_cast<uint8_t*>(start) + index / 2;
  access(space, Access::kWrite, Pipe::kScalar, byte, 1, "SetValue");
  const int shift = index % 2 * 4;
  *byte = uint8_t((*byte & ~(15 << shift)) | (value & 15) << shift);
}

}  // namespace pyacl::simd
