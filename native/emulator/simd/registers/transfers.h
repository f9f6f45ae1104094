// What the loads and stores of registers share.
#pragma once

#include "pyacl/simd/instructions.h"
#include "simd/registers/lanes.h"

namespace pyacl::simd {

// Two registers in a row, for an instruction's own use.
struct Staging {
  RegisterOperand operand() { return {bytes, kOther, 8, 2}; }

  alignas(8) uint8_t bytes[kMostRegisterBytes];
};

[[noreturn]] void fault_on_alignment(const void* address, uint32_t alignment, const char* api,
                                     const char* role);

inline void require_multiple(const void* address, uint32_t alignment, const char* api,
                             const char* role) {
  if (!address || reinterpret_cast<uintptr_t>(address) & (alignment - 1)) {
    fault_on_alignment(address, alignment, api, role);
  }
}

// Reads bytes of UB for the register `dst`, without a mask. Returns where they are: in `staging`,
// or still in UB. Those beyond the end of UB are garbage.
const uint8_t* fetch(const char* api, const void* dst, const void* src, uint32_t bytes,
                     Staging& staging);
// Fills `dst` with elements in a row, from what fetch returned.
void set_register(RegisterOperand dst, const uint8_t* elements);
// The elements of `src` in a row: in `staging`, unless it is one register.
const uint8_t* in_a_row(RegisterOperand src, Staging& staging);

// Writes bytes of a register, or of two in a row, to UB.
void store_bytes(const char* api, void* dst, const void* lanes, uint32_t offset, uint32_t bytes);

// A load into a register waits for the stores from it, as if there were a barrier. These keep
// track of that for observers.
void remember_store(const void* lanes);
inline void note_store_from(const void* lanes) {
  if (is_observed()) remember_store(lanes);
}
void note_load_into(const void* lanes);

// The lowest bit of each lane of 2 or 4 bytes, from the mask's start on.
MaskBits one_bit_per_lane(const MaskBits& mask, uint32_t lane_bytes);

}  // namespace pyacl::simd
