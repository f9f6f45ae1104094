#include "check/ub_map.h"

#include <algorithm>
#include <cstring>

#include "device/error.h"

namespace emu::check {
namespace {

ptrdiff_t gap_to(const UbBuffer& buffer, ptrdiff_t offset) {
  const ptrdiff_t begin = buffer.begin, end = buffer.end;
  return offset < begin ? begin - offset : std::max<ptrdiff_t>(offset - end + 1, 0);
}

}  // namespace

std::string UbBuffer::describe() const {
  return concat(name ? concat(name, ", ") : "", noun, " of ", counted(end - begin, "byte"));
}

void UbMap::enter_block() {
  buffers_.clear();
  std::fill(marks_.begin(), marks_.begin() + changed_below_, kUnwritten);
  std::fill(marks_.begin() + changed_from_, marks_.end(), kUnwritten);
  changed_below_ = 0;
  changed_from_ = marks_.size();
}

void UbMap::add(const UbBuffer& buffer) {
  const auto is_it = [&](const UbBuffer& other) {
    return other.begin == buffer.begin && other.end == buffer.end &&
           other.is_exposed >= buffer.is_exposed;
  };
  if (std::none_of(buffers_.begin(), buffers_.end(), is_it)) buffers_.push_back(buffer);
}

const UbBuffer* UbMap::holder(size_t offset, size_t bytes, bool padded) const {
  for (const UbBuffer& buffer : buffers_) {
    const size_t end = padded ? buffer.padded_end() : buffer.end;
    if (offset >= buffer.begin && offset < end && bytes <= end - offset) return &buffer;
  }
  return nullptr;
}

const UbBuffer* UbMap::nearest(ptrdiff_t offset) const {
  for (const bool padded : {false, true}) {
    if (const UbBuffer* buffer = holder(offset, 1, padded)) return buffer;
  }
  const auto found = std::min_element(buffers_.begin(), buffers_.end(), [&](auto& a, auto& b) {
    return gap_to(a, offset) < gap_to(b, offset);
  });
  return found == buffers_.end() ? nullptr : &*found;
}

void UbMap::expose(size_t offset) {
  for (UbBuffer& buffer : buffers_) buffer.is_exposed |= !gap_to(buffer, offset);
}

void UbMap::round_up_at(size_t offset) {
  for (UbBuffer& buffer : buffers_) {
    if (!gap_to(buffer, offset)) buffer.end = buffer.padded_end();
  }
}

const UbBuffer* UbMap::strayed_from(size_t offset) const {
  const UbBuffer* origin = nullptr;
  for (const UbBuffer& buffer : buffers_) {
    if (!buffer.is_exposed) continue;
    if (!gap_to(buffer, offset)) return nullptr;
    if (!origin || gap_to(buffer, offset) < gap_to(*origin, offset)) origin = &buffer;
  }
  return holder(offset, 1, false) ? origin : nullptr;
}

uint8_t* UbMap::marks_to_change(size_t offset, size_t bytes) {
  if (offset < marks_.size() / 2) {
    changed_below_ = std::max(changed_below_, offset + bytes);
  } else {
    changed_from_ = std::min(changed_from_, offset);
  }
  return &marks_[offset];
}

size_t RegisterMarks::find(const void* contents) const {
  size_t at = 0;
  while (at < count_ && std::memcmp(entries_[at].contents.data(), contents, kBytes) != 0) ++at;
  return at;
}

RegisterMarks::Bytes RegisterMarks::of(const void* contents) const {
  if (const size_t at = contents ? find(contents) : count_; at < count_) return entries_[at].marks;
  Bytes written;
  written.fill(kWritten);
  return written;
}

RegisterMarks::Bytes RegisterMarks::combine(const void* a, const void* b, size_t lane_bytes,
                                            const MaskBits& mask) const {
  Bytes marks = of(a);
  const Bytes others = of(b);
  for (size_t at = 0; count_ && at < kBytes; at += lane_bytes) {
    const bool has_gap = std::memchr(&marks[at], kUnwritten, lane_bytes) ||
                         std::memchr(&others[at], kUnwritten, lane_bytes);
    std::memset(&marks[at], !mask[at] || !has_gap, lane_bytes);
  }
  return marks;
}

void RegisterMarks::set(const void* contents, const Bytes& marks) {
  size_t at = find(contents);
  if (!std::memchr(marks.data(), kUnwritten, kBytes)) {
    if (at < count_) entries_[at] = entries_[--count_];
    return;
  }
  if (at == kRegisters) at = next_victim_++ % kRegisters;
  count_ = std::max(count_, at + 1);
  std::memcpy(entries_[at].contents.data(), contents, kBytes);
  entries_[at].marks = marks;
}

}  // namespace emu::check
