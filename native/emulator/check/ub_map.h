// The buffers of one block's UB, and which of its bytes have been written.
#pragma once

#include <vector>

#include "check/region.h"
#include "device/arena.h"
#include "pyacl/simd/runtime.h"

namespace emu::check {

using pyacl::simd::MaskBits;

// Offsets count from the start of UB.
struct UbBuffer {
  // "tile, a __ubuf__ array of 64 bytes"
  std::string describe() const;
  size_t padded_end() const { return round_up(end, pyacl::kUbAlignment); }

  size_t begin;
  size_t end;
  const char* noun;
  const char* name = nullptr;
  bool is_exposed = true;  // The kernel has a raw pointer into it.
};

class UbMap {
 public:
  explicit UbMap(size_t bytes) : marks_(bytes, kUnwritten) {}

  void enter_block();
  void add(const UbBuffer& buffer);
  // Vector operations and copies work in blocks of 32 bytes, so `padded` lets them fill the last.
  const UbBuffer* holder(size_t offset, size_t bytes, bool padded) const;
  const UbBuffer* nearest(ptrdiff_t offset) const;
  void expose(size_t offset);
  // The kernel has learnt the size that InitBuffer made of what it asked for.
  void round_up_at(size_t offset);
  // If no raw pointer leads into the buffer at `offset`: the buffer that one has strayed from.
  const UbBuffer* strayed_from(size_t offset) const;

  const uint8_t* marks(size_t offset) const { return &marks_[offset]; }
  uint8_t* marks_to_change(size_t offset, size_t bytes);

 private:
  std::vector<UbBuffer> buffers_;
  std::vector<uint8_t> marks_;
  // What has to be cleared for the next block, in the lower half and in the upper.
  size_t changed_below_ = 0;
  size_t changed_from_ = marks_.size();
};

// Registers are copied like any variable, so they are known by their contents. Only those with
// unwritten bytes are kept.
class RegisterMarks {
 public:
  static constexpr size_t kBytes = pyacl::simd::kVectorBytes;
  using Bytes = std::array<uint8_t, kBytes>;

  void clear() { count_ = 0; }
  Bytes of(const void* contents) const;
  // For the result of arithmetic, whose disabled lanes are 0. A source may be null.
  Bytes combine(const void* a, const void* b, size_t lane_bytes, const MaskBits& mask) const;
  void set(const void* contents, const Bytes& marks);

 private:
  static constexpr size_t kRegisters = 32;

  struct Entry {
    Bytes contents;
    Bytes marks;
  };

  size_t find(const void* contents) const;

  std::array<Entry, kRegisters> entries_;
  size_t count_ = 0;
  size_t next_victim_ = 0;
};

}  // namespace emu::check
