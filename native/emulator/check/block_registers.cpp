// The part of BlockCheck that follows which bytes of each register have been written.
#include <cstring>

#include "check/block.h"
#include "simd/registers/permute.h"

namespace emu::check {

void BlockCheck::on_register_made(const void* lanes) {
  RegisterMarks::Bytes marks;
  marks.fill(kUnwritten);
  registers_.set({lanes, lanes}, marks);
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

void BlockCheck::on_register_computed(RegisterWrite dst, const pyacl::simd::Operation& operation,
                                      size_t lane_bytes, const MaskBits& mask) {
  registers_.set(dst, registers_.combine(operation.a, operation.b, lane_bytes, mask));
}

void BlockCheck::on_lanes_gathered(RegisterWrite dst, const void* table, const void* indices,
                                   size_t lane_bytes, size_t element_bytes, const MaskBits& mask) {
  RegisterMarks::Bytes marks = registers_.combine(indices, nullptr, lane_bytes, mask);
  for (size_t at = 0; at < marks.size(); at += lane_bytes) {
    size_t index = 0;
    std::memcpy(&index, static_cast<const char*>(indices) + at, lane_bytes);
    const void* element = static_cast<const char*>(table) + index * element_bytes;
    if (!mask[at] || !marks[at]) continue;
    on_operand_piece(Access::kRead, "asc_gather", table, element, element_bytes);
    get_marks(&marks[at], element, element_bytes);
  }
  registers_.set(dst, marks);
}

void BlockCheck::on_blocks_gathered(RegisterWrite dst, const void* table, const uint32_t* offsets,
                                    const MaskBits& mask) {
  constexpr size_t kBlock = pyacl::simd::kBlockBytes;
  RegisterMarks::Bytes marks = registers_.of(nullptr);
  for (size_t k = 0; k < marks.size() / kBlock; ++k) {
    const void* block = static_cast<const char*>(table) + offsets[k];
    if (!mask[k * sizeof *offsets]) continue;
    on_operand_piece(Access::kRead, "asc_gather_datablock", table, block, kBlock);
    get_marks(&marks[k * kBlock], block, kBlock);
  }
  registers_.set(dst, marks);
}

void BlockCheck::on_lanes_permuted(RegisterWrite dst, const void* src, const void* index,
                                   size_t lane_bytes) {
  RegisterMarks::Bytes marks;
  pyacl::simd::permute(marks.data(), registers_.of(src).data(), index, lane_bytes);
  const auto of_index = registers_.combine(index, nullptr, lane_bytes, pyacl::simd::kAllLanes);
  for (size_t at = 0; at < marks.size(); ++at) marks[at] &= of_index[at];
  registers_.set(dst, marks);
}

}  // namespace emu::check
