#include "check/block/ub_map.h"

#include <algorithm>
#include <cstring>

#include "check/run.h"
#include "device/error.h"

namespace emu::check {
namespace {

ptrdiff_t gap_to(const UbBuffer& buffer, ptrdiff_t offset) {
  const ptrdiff_t begin = buffer.begin, end = buffer.end;
  return offset < begin ? begin - offset : std::max<ptrdiff_t>(offset - end + 1, 0);
}

bool is_whole(const RegisterMarks::Bytes& marks) {
  return !std::memchr(marks.data(), kUnwritten, marks.size());
}

}  // namespace

std::string UbBuffer::describe() const {
  return concat(name ? concat(name, ", ") : "", noun, " of ", counted(end - begin, "byte"));
}

void UbMap::enter_block() {
  ++block_;
  buffers_.clear();
  std::fill_n(marks_.start(), changed_below_, kUnwritten);
  std::fill(marks_.start() + changed_from_, marks_.start() + ub_bytes_, kUnwritten);
  changed_below_ = 0;
  changed_from_ = ub_bytes_;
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

bool UbMap::has_evident_origin(ptrdiff_t offset) const {
  return buffers_.size() < 2 || gap_to(*nearest(offset), offset) < ptrdiff_t(ub_bytes_);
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

void UbMap::note_end_of_write(size_t end, const Line* line) {
  if (*marks(end) == kUnwritten && holder(end - 1, 2, true)) blame(end, line);
}

const Line* UbMap::short_write(size_t offset) const {
  const UbBuffer* buffer = holder(offset, 1, true);
  if (!buffer) return nullptr;
  // Scalars may read anywhere in a long run, so this does not go all the way.
  const size_t lowest = std::max(buffer->begin, offset - std::min<size_t>(offset, 256));
  while (offset > lowest && *marks(offset - 1) == kUnwritten) --offset;
  return short_write_at(offset).block == block_ ? short_write_at(offset).line : nullptr;
}

uint8_t* UbMap::marks_to_change(size_t offset, size_t bytes) {
  if (offset < ub_bytes_ / 2) {
    changed_below_ = std::max(changed_below_, offset + bytes);
  } else {
    changed_from_ = std::min(changed_from_, offset);
  }
  return marks_.start() + offset;
}

void RegisterMarks::clear() {
  if (!entries_.empty()) entries_.clear();
  result.fill(kWritten);
}

const uint8_t* RegisterMarks::find(const void* lanes) const {
  const auto found = entries_.find(lanes);
  if (found == entries_.end()) return nullptr;
  const Entry& entry = found->second;
  return std::memcmp(entry.contents.data(), lanes, kBytes) ? nullptr : entry.marks.data();
}

RegisterMarks::Bytes RegisterMarks::of(const void* lanes) const {
  Bytes marks;
  marks.fill(kWritten);
  if (const uint8_t* some = find(lanes)) std::memcpy(marks.data(), some, kBytes);
  return marks;
}

void RegisterMarks::set(RegisterWrite write, const Bytes& marks) {
  if (entries_.empty() && is_whole(marks)) return;
  const Shield shield;
  if (is_whole(marks)) return void(entries_.erase(write.lanes));
  Entry& entry = entries_[write.lanes];
  std::memcpy(entry.contents.data(), write.contents, kBytes);
  entry.marks = marks;
}

}  // namespace emu::check
