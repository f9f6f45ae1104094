// Loads and stores that start anywhere. The part of a 32-byte block that they share with the next
// one waits in an UnalignedRegister.
#include <algorithm>

#include "simd/registers/transfers.h"

namespace pyacl::simd {
namespace {

// The AR register, which counts the bytes that Squeeze has kept.
struct Squeezed {
  int64_t total = 0;
  int32_t unstored = -1;  // Those of the last Squeeze, until a store takes them.
};

uint32_t within_block(const void* address) {
  return reinterpret_cast<uintptr_t>(address) % kBlockBytes;
}

const uint8_t* block_of(const void* address) {
  return static_cast<const uint8_t*>(address) - within_block(address);
}

// A device moves 64-bit elements as halves.
void require_element(const void* address, RegisterOperand r, const char* api, const char* role) {
  require_multiple(address, std::min<uint32_t>(r.size, 4), api, role);
}

void append(const char* api, UnalignedRegister& state, uint8_t* dst, const void* row,
            uint32_t bytes) {
  if (state.waiting && state.next != dst) {
    fault(
        "%s: the destination is at UB offset %td, but the unaligned register still holds the %u "
        "bytes before offset %td. End that run of stores with StoreUnAlignPost or "
        "asc_storeunalign_post first",
        api, ub_offset(dst), state.waiting, ub_offset(state.next));
  }
  const uint32_t tail = std::min(bytes, within_block(dst + bytes));
  if (tail < bytes) {
    finish_unaligned(api, state, dst);
    store_bytes(api, dst, row, 0, bytes - tail);
  }
  state.next = dst + bytes;
  if (!tail) return;
  RegisterResult result;
  result.copy(0, state.bytes, 0, state.waiting);
  result.copy_pieces({state.waiting, 1}, row, {bytes - tail, 1}, 1, tail);
  result.write(state.bytes);
  state.waiting += tail;
}

}  // namespace

void load_unaligned(const char* api, RegisterOperand dst, UnalignedRegister* state, const void* src,
                    size_t step) {
  require_element(src, dst, api, "source");
  if (state && within_block(src) && block_of(state->next) != block_of(src)) {
    fault(
        "%s: the source starts at UB offset %td, but the unaligned register does not hold those 32 "
        "bytes. Call LoadUnAlignPre or asc_loadunalign_pre with this address first",
        api, ub_offset(src));
  }
  announce(Op::kLoadUnaligned, dst);
  Staging staging;
  set_register(dst, fetch(api, dst.lanes, src, dst.bytes(), staging));
  if (state) state->next = static_cast<const uint8_t*>(src) + step;
}

void load_unaligned_at(const char* api, RegisterOperand dst, UnalignedRegister& state,
                       const void* src, AddressRegister offset, uint32_t inc) {
  if (inc) fault("%s: inc is %u, but the emulator has only 0, as the reference advises", api, inc);
  load_unaligned(api, dst, &state, static_cast<const uint8_t*>(src) + offset.bytes, kVectorBytes);
}

void store_unaligned(const char* api, void* dst, RegisterOperand src, UnalignedRegister* state,
                     uint32_t count) {
  require_element(dst, src, api, "destination");
  if (count > src.count()) {
    fault("%s: the count is %u, but the register has %u elements", api, count, src.count());
  }
  notify(&Observer::on_instruction, Op::kStoreUnaligned, src.type, count);
  note_store_from(src.lanes);
  Staging staging;
  const uint8_t* row = in_a_row(src, staging);
  if (!state) return store_bytes(api, dst, row, 0, count * src.size);
  append(api, *state, static_cast<uint8_t*>(dst), row, count * src.size);
}

uint32_t store_mask_unaligned(const char* api, void* dst, const MaskBits& mask, uint32_t lane_bytes,
                              UnalignedRegister& state) {
  const uint32_t bytes = sizeof mask / lane_bytes;
  require_multiple(dst, bytes, api, "destination");
  notify(&Observer::on_instruction, Op::kStoreMask, kBool, 8 * bytes);
  const MaskBits packed = one_bit_per_lane(mask, lane_bytes);
  RegisterResult result;
  std::memcpy(result.bytes, &packed, bytes);
  Staging staging;
  result.write(staging.bytes);
  append(api, state, static_cast<uint8_t*>(dst), staging.bytes, bytes);
  return bytes;
}

void finish_unaligned(const char* api, UnalignedRegister& state, const void* end) {
  if (!state.waiting) return;
  if (end != state.next) {
    fault("%s: the address is UB offset %td, but must be %td, where the stores before it ended",
          api, ub_offset(end), ub_offset(state.next));
  }
  store_bytes(api, const_cast<uint8_t*>(state.next) - state.waiting, state.bytes, 0, state.waiting);
  state.waiting = 0;
}

void count_squeezed(const char* api, uint32_t bytes) {
  Squeezed& squeezed = per_block<Squeezed>();
  if (squeezed.unstored >= 0) {
    fault(
        "%s: the result of the last squeeze that counted in AR has not been stored. These must "
        "alternate with StoreUnAlign or asc_storeunalign_postupdate",
        api);
  }
  squeezed = {squeezed.total + bytes, int32_t(bytes)};
}

void store_squeezed(const char* api, void* base, RegisterOperand src, UnalignedRegister& state,
                    bool updates) {
  Squeezed& squeezed = per_block<Squeezed>();
  if (squeezed.unstored < 0) {
    fault(
        "%s has no count in this form, so it must follow a Squeeze with STORE_REG or "
        "asc_squeeze_with_status",
        api);
  }
  const int64_t offset = squeezed.total - squeezed.unstored;
  // The squeeze may have had another element type.
  src.size = 1;
  store_unaligned(api, static_cast<uint8_t*>(base) + offset, src, &state, squeezed.unstored);
  squeezed = {updates ? squeezed.total : offset, -1};
}

int64_t squeezed_bytes() { return per_block<Squeezed>().total; }

void clear_squeezed_bytes() { per_block<Squeezed>() = {}; }

}  // namespace pyacl::simd
