// What all copies are made of. They finish at once, in program order.
#pragma once

#include "pyacl/simd/instructions.h"
#include "pyacl/simd/runtime/copies.h"
#include "simd/state.h"

namespace pyacl::simd {

// dav-3510 can repeat each copy in two loops. Strides are in bytes.
struct CopyLoop {
  uint64_t size = 1;
  uint64_t src_stride = 0;
  uint64_t dst_stride = 0;
};

struct CopyModes {
  CopyLoop loops[2][2];  // For each route through GM, the inner one and the outer one.
  bool has_pad_value = false;
  uint64_t pad_value = 0;
  Type atomic_type = kOther;
  Op atomic_op = Op::kCopyAtomicAdd;
};

// What a copy into UB puts around each row. With padding or not, a row fills whole blocks.
struct Filler {
  enum Kind { kGarbage, kFirstElement, kValue } kind;
  uint64_t value;
  size_t left;  // In bytes.
  size_t right;
};

void require_aligned_ends(const Copy& copy);
void announce_copy(Op op, const Copy& copy, uint64_t bytes);
// Announces one piece of each operand. The one that is written may be longer, for padding.
void announce_pieces(const Copy& copy, const void* dst, size_t written, const void* src,
                     size_t read, Access write = Access::kWrite);
// Repeats an element of 1, 2, 4 or 8 bytes.
void repeat_element(uint8_t* start, size_t bytes, uint64_t element, size_t size);

// Moves rows that start so many bytes into the operands, and follows the block's modes.
void transfer(const Copy& copy, const Rows& rows, const Filler* filler = nullptr,
              int64_t dst_offset = 0, int64_t src_offset = 0);
// The short way for whole blocks from GM to UB. False if it has done nothing, because an observer,
// a loop mode or a closer look at the addresses needs transfer().
bool fetch_plainly(const Copy& copy, uint32_t bytes);
// Into UB, without gaps. Only the end is padded.
void transfer_compactly(const Copy& copy, const Rows& rows, const Filler& filler);

// Combines each element of `src` with that in GM.
void update_elements(const Copy& copy, const CopyModes& modes, void* dst, const void* src,
                     size_t bytes);

}  // namespace pyacl::simd
