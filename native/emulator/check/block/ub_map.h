// The buffers of one block's UB, and which of its bytes have been written.
#pragma once

#include <unordered_map>
#include <vector>

#include "aicore/mapping.h"
#include "aicore/observer.h"
#include "check/region.h"
#include "device/arena.h"
#include "pyacl/simd/operands.h"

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
  // Beyond `ub_bytes` lies the annex, whose marks are set as its arrays are placed.
  UbMap(size_t ub_bytes, size_t span_bytes)
      : ub_bytes_(ub_bytes),
        marks_(span_bytes + 1),
        short_writes_((span_bytes + 32) / pyacl::kUbAlignment * sizeof(ShortWrite)) {}

  void enter_block();
  void add(const UbBuffer& buffer);
  // Vector operations and copies work in blocks of 32 bytes, so `padded` lets them fill the last.
  const UbBuffer* holder(size_t offset, size_t bytes, bool padded) const;
  const UbBuffer* nearest(ptrdiff_t offset) const;
  // Whether an access there can be told to have strayed from `nearest`.
  bool has_evident_origin(ptrdiff_t offset) const;
  void expose(size_t offset);
  // The kernel has learnt the size that InitBuffer made of what it asked for.
  void round_up_at(size_t offset);
  // If no raw pointer leads into the buffer at `offset`: the buffer that one has strayed from.
  const UbBuffer* strayed_from(size_t offset) const;

  const uint8_t* marks(size_t offset) const { return marks_.start() + offset; }
  uint8_t* marks_to_change(size_t offset, size_t bytes);

  // For a run of unwritten bytes: the line that made it, or whose write ended at its start.
  void blame(size_t offset, const Line* line) { short_write_at(offset) = {line, block_}; }
  void note_end_of_write(size_t end, const Line* line);
  const Line* short_write(size_t offset) const;

 private:
  struct ShortWrite {
    const Line* line;
    uint64_t block;
  };

  ShortWrite& short_write_at(size_t offset) const {
    return reinterpret_cast<ShortWrite*>(short_writes_.start())[offset / pyacl::kUbAlignment];
  }

  std::vector<UbBuffer> buffers_;
  const size_t ub_bytes_;
  GuardedMapping marks_, short_writes_;
  uint64_t block_ = 0;
  // What has to be cleared for the next block, in the lower half and in the upper.
  size_t changed_below_ = 0;
  size_t changed_from_ = ub_bytes_;
};

// Which bytes of each register have been written. A register is a variable, known by its address.
class RegisterMarks {
 public:
  static constexpr size_t kBytes = pyacl::simd::kVectorBytes;
  using Bytes = std::array<uint8_t, kBytes>;

  void clear();
  Bytes of(const void* lanes) const;
  void set(RegisterWrite write, const Bytes& marks);
  // Null if all of the register has been written.
  const uint8_t* find(const void* lanes) const;

  // Those of the result that an instruction is describing.
  std::array<uint8_t, 2 * kBytes> result;

 private:
  struct Entry {
    Bytes contents;  // If they differ, something other than the API has written the register.
    Bytes marks;
  };

  std::unordered_map<const void*, Entry> entries_;  // Only those with unwritten bytes.
};

}  // namespace emu::check
