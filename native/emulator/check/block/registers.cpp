// The part of BlockCheck that follows which bytes of each register have been written.
#include <cstring>

#include "check/block/block.h"

namespace emu::check {

void BlockCheck::on_register_made(const void* lanes) {
  RegisterMarks::Bytes marks;
  marks.fill(kUnwritten);
  registers_.set({lanes, lanes}, marks);
}

void BlockCheck::on_unset_mask() {
  const Actor who = actor(__builtin_frame_address(0));
  footprint_.report(Rule::kUninitializedRead, who, "mask", [&](Finding& finding) {
    finding.summary = concat(footprint_.run().name, " uses a mask register that was never written");
    finding.remedy = "create or update the mask before the instruction";
  });
}

void BlockCheck::on_register_copied(const void* dst, const void* src) {
  registers_.set({dst, dst}, registers_.of(src));
}

void BlockCheck::on_result_copied(size_t at, const void* lanes, size_t offset, size_t bytes) {
  const uint8_t* marks = registers_.find(lanes);
  for (size_t k = 0; marks && k < bytes; ++k) registers_.result[at + k] &= marks[offset + k];
}

// What a load takes from beyond its buffer counts as unwritten.
void BlockCheck::on_result_loaded(size_t at, const void* start, size_t offset, size_t bytes) {
  RegisterMarks::Bytes marks;
  get_marks(marks.data(), static_cast<const char*>(start) + offset, bytes);
  const size_t first = ub_offset(start);
  const UbBuffer* buffer =
      map_.holder(first, offset + bytes, true) ? nullptr : map_.holder(first, 1, false);
  for (size_t k = 0; k < bytes; ++k) {
    const bool is_beyond = buffer && first + offset + k >= buffer->padded_end();
    registers_.result[at + k] &= !is_beyond && marks[k];
  }
}

void BlockCheck::on_result_computed(size_t at, const void* lanes, size_t lane_bytes,
                                    const MaskBits& mask) {
  const uint8_t* marks = registers_.find(lanes);
  for (size_t k = 0; marks && k < RegisterMarks::kBytes; k += lane_bytes) {
    if (mask[k] && std::memchr(marks + k, kUnwritten, lane_bytes)) {
      std::memset(&registers_.result[at + k], kUnwritten, lane_bytes);
    }
  }
}

void BlockCheck::on_result_derived(size_t at, size_t bytes, const void* lanes, size_t offset,
                                   size_t source_bytes) {
  const uint8_t* marks = registers_.find(lanes);
  if (!lanes || (marks && std::memchr(marks + offset, kUnwritten, source_bytes))) {
    std::memset(registers_.result.data() + at, kUnwritten, bytes);
  }
}

void BlockCheck::on_result_written(size_t at, RegisterWrite dst) {
  RegisterMarks::Bytes marks;
  std::memcpy(marks.data(), &registers_.result[at], marks.size());
  std::memset(&registers_.result[at], kWritten, marks.size());
  registers_.set(dst, marks);
}

void BlockCheck::on_register_stored(const void* dst, const void* lanes, size_t offset,
                                    size_t bytes) {
  set_marks(dst, &registers_.of(lanes)[offset], bytes);
}

}  // namespace emu::check
