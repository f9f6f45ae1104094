// Masks, and moving lanes to, from and between registers, each of kVectorBytes.
#pragma once

#include "pyacl/simd/operands.h"

namespace pyacl::simd {

// A register, or two in a row that hold the low and the high half of each element.
struct RegisterOperand {
  uint32_t bytes() const { return kVectorBytes * registers; }
  uint32_t count() const { return bytes() / size; }
  // An element's bytes in each register, and so its bits in a mask.
  uint32_t lane_bytes() const { return size >> (registers - 1); }

  void* lanes;
  Type type;
  uint8_t size;  // Of an element.
  uint8_t registers;
};

// Tell observers of a register that the headers have made or copied. Call only if kIsInstrumented.
void note_new_register(const void* lanes);
void note_register_copy(const void* dst, const void* src);

// Masks

// Numbered as Reg::MaskPattern.
enum class MaskPattern : uint8_t {};

// Enables the first `lanes` lanes.
MaskBits make_mask(uint32_t lane_bytes, uint32_t lanes);
MaskBits pattern_mask(uint32_t lane_bytes, MaskPattern pattern);
// These three repeat one bit for each lane of 2 or 4 bytes.
MaskBits mask_of_bits(const void* bits, uint32_t lane_bytes);
MaskBits mask_from_register(const char* api, RegisterOperand src, int part);
MaskBits mask_from_vector_mask(uint32_t lane_bytes);

MaskBits select_bits(const MaskBits& mask, const MaskBits& ones, const MaskBits& zeros);
MaskBits pack_mask(const MaskBits& mask, bool upper);
MaskBits unpack_mask(const MaskBits& mask, bool upper);
void interleave_masks(const char* api, MaskBits& dst0, MaskBits& dst1, MaskBits src0, MaskBits src1,
                      uint32_t lane_bytes);
void deinterleave_masks(const char* api, MaskBits& dst0, MaskBits& dst1, MaskBits src0,
                        MaskBits src1, uint32_t lane_bytes);
// With 16 bytes in UB, each bit there is two of the mask. With 64, the mask has every other one.
void load_mask(const char* api, MaskBits& dst, const void* src, uint32_t bytes);
void store_mask(const char* api, void* dst, const MaskBits& src, uint32_t bytes);

// Vector functions

struct AddressRegister {
  int32_t bytes = -1;  // Misaligned until it is set.
};

void mark_vector_function(bool is_entered);
[[noreturn]] void fault_on_missing_loops(const char* api);
void order_loads_after_stores(const char* api);

// Aligned loads and stores

// The row of the table says how pieces of `unit` bytes are distributed.
struct Transfer {
  const char* api;
  Op op;
  uint8_t unit;
};

// `second` is the other register of those that interleave.
void load_register(const Transfer& how, RegisterOperand dst, const void* src,
                   void* second = nullptr);
void store_register(const Transfer& how, void* dst, RegisterOperand src, const MaskBits& mask,
                    const void* second = nullptr);
// Faults unless the stride has 16 bits.
ptrdiff_t bytes_of_blocks(const char* api, const char* name, uint32_t stride);
void load_blocks(const char* api, RegisterOperand dst, const void* src, uint32_t block_stride,
                 const MaskBits& mask);
void store_blocks(const char* api, void* dst, RegisterOperand src, uint32_t block_stride,
                  const MaskBits& mask);

// Unaligned loads and stores. Without `state`, each stands alone.

struct UnalignedRegister {
  const uint8_t* next = nullptr;  // Where the next load or store starts.
  uint32_t waiting = 0;           // How many bytes before that are still to be stored.
  uint8_t bytes[kVectorBytes];    // Observers follow them as a register.
};

// The next load is to start `step` bytes later.
void load_unaligned(const char* api, RegisterOperand dst, UnalignedRegister* state, const void* src,
                    size_t step);
void load_unaligned_at(const char* api, RegisterOperand dst, UnalignedRegister& state,
                       const void* src, AddressRegister offset, uint32_t inc);
void store_unaligned(const char* api, void* dst, RegisterOperand src, UnalignedRegister* state,
                     uint32_t count);
// Returns how many bytes that makes.
uint32_t store_mask_unaligned(const char* api, void* dst, const MaskBits& mask, uint32_t lane_bytes,
                              UnalignedRegister& state);
void finish_unaligned(const char* api, UnalignedRegister& state, const void* end);

// The AR register counts the bytes that squeezes have kept, and places their stores.
void count_squeezed(const char* api, uint32_t bytes);
void store_squeezed(const char* api, void* base, RegisterOperand src, UnalignedRegister& state,
                    bool updates);
int64_t squeezed_bytes();
void clear_squeezed_bytes();

// By index

void gather_lanes(const char* api, RegisterOperand dst, const void* table, uint32_t element_bytes,
                  RegisterOperand index, const MaskBits& mask);
void scatter_lanes(const char* api, void* table, RegisterOperand src, RegisterOperand index,
                   const MaskBits& mask);
void gather_blocks(const char* api, RegisterOperand dst, const void* table, RegisterOperand offsets,
                   const MaskBits& mask);
void permute_lanes(RegisterOperand dst, RegisterOperand src, RegisterOperand index);

// Between registers. `upper` chooses a half, of the register or of a byte's values.

void move_lanes(RegisterOperand dst, RegisterOperand src, const MaskBits& mask);
void interleave_lanes(const char* api, Op op, RegisterOperand dst0, RegisterOperand dst1,
                      RegisterOperand src0, RegisterOperand src1);
void pack_lanes(RegisterOperand dst, RegisterOperand src, bool upper);
void unpack_lanes(RegisterOperand dst, RegisterOperand src, bool upper);
void squeeze_lanes(const char* api, RegisterOperand dst, RegisterOperand src, const MaskBits& mask,
                   bool counts);
void count_enabled_before(RegisterOperand dst, const MaskBits& mask);
void number_lanes(RegisterOperand dst, const void* lowest, bool descends);
void reduce_lanes(Op op, RegisterOperand dst, RegisterOperand src, const MaskBits& mask);
void add_to_histogram(Op op, RegisterOperand dst, RegisterOperand src, const MaskBits& mask,
                      bool upper);

}  // namespace pyacl::simd
