#include "block.h"

#include <algorithm>

#include "pool.h"
#include "stream.h"

namespace pg {
namespace {

constexpr size_t kMostRegions = 64;

void add_region(std::vector<Region>& regions, Region added) {
  for (Region& region : regions) {
    if (region == added) return;
    const bool touches = std::max(region.begin, added.begin) <= std::min(region.end, added.end);
    const bool joins = touches && !region.gaps && !added.gaps;
    // Past the limit precision goes, never safety: the last region swallows the rest.
    if (joins || (regions.size() == kMostRegions && &region == &regions.back())) {
      region = {std::min(region.begin, added.begin), std::max(region.end, added.end), 0};
      return;
    }
  }
  regions.push_back(added);
}

}  // namespace

Region Region::of(const pg_view& view) {
  int64_t elements = 1;
  int64_t span = 1;
  uint64_t fingerprint = 0;
  for (int64_t axis = 0; axis < view.rank; ++axis) {
    const int64_t size = view.dims[axis], stride = view.dims[view.rank + axis];
    if (size == 0) return {};
    if (size == 1 || stride == 0) continue;
    elements *= size;
    span += (size - 1) * stride;
    // A sum, so that a transposed view has the same fingerprint.
    const uint64_t mixed = (uint64_t(size) * 0x9e3779b97f4a7c15 + stride) * 0xff51afd7ed558ccd;
    fingerprint += mixed ^ mixed >> 32;
  }
  return {view.offset * view.item_size, (view.offset + span) * view.item_size,
          elements == span ? 0 : fingerprint | 1};
}

Block::Block(Pool& pool, Memory memory, size_t bytes)
    : pool_(pool), memory_(std::move(memory)), bytes_(bytes) {}

Block::~Block() { pool_.give_back(std::move(memory_)); }

bool Block::is_pinned() const { return pool_.is_pinned(); }

Context& Block::context() const { return pool_.context(); }

void Block::note_use(const std::shared_ptr<Stream>& stream, uint64_t number, Mode mode,
                     Region region) {
  auto& uses = memory_.uses;
  auto use = std::find_if(uses.begin(), uses.end(),
                          [&](const Use& other) { return other.stream == stream; });
  if (use == uses.end()) {
    const auto is_over = [](const Use& other) {
      return other.stream->has_passed(other.last) && other.stream->has_settled(other.last_write);
    };
    uses.erase(std::remove_if(uses.begin(), uses.end(), is_over), uses.end());
    use = uses.insert(uses.end(), {stream, 0, 0, {}});
  }
  use->last = number;
  if (mode == Mode::kRead || mode == Mode::kScratch) return;
  if (stream->has_settled(use->last_write)) use->written.clear();
  use->last_write = number;
  add_region(use->written, region);
  if (mode == Mode::kWrite) note_overwritten(region);
}

void Block::require_unspoiled(Region region) const {
  for (const Mark& mark : marks_) {
    if (!mark.region.overlaps(region)) continue;
    Failure again = *mark.fault;
    again.note += "This array was written on the stream that faulted. Overwrite all of it first.\n";
    throw again;
  }
}

void Block::note_overwritten(Region region) {
  if (marks_.empty()) return;
  std::vector<Mark> left;
  for (const Mark& mark : marks_) {
    const auto [begin, end, gaps] = mark.region;
    if (mark.region == region) continue;
    if (region.gaps || !region.overlaps(mark.region)) {
      left.push_back(mark);
      continue;
    }
    if (begin < region.begin) left.push_back({{begin, region.begin, gaps}, mark.fault});
    if (region.end < end) left.push_back({{region.end, end, gaps}, mark.fault});
  }
  marks_ = std::move(left);
}

void Block::spoil(const Stream& stream, const std::shared_ptr<const Failure>& fault) {
  if (is_pinned()) return;  // The host overwrites it unseen, so a mark could never be lifted.
  for (const Use& use : memory_.uses) {
    if (use.stream.get() != &stream || stream.has_settled(use.last_write)) continue;
    for (const Region& region : use.written) marks_.push_back({region, fault});
  }
}

std::vector<std::shared_ptr<Stream>> Block::obstacles(bool to_writing) const {
  std::vector<std::shared_ptr<Stream>> streams;
  for (const Use& use : memory_.uses) {
    // Only a synchronisation tells whether a write has succeeded.
    const bool is_writing = !use.stream->has_settled(use.last_write);
    const bool is_reading = !use.stream->has_passed(use.last);
    if (is_writing || (to_writing && is_reading)) streams.push_back(use.stream);
  }
  return streams;
}

}  // namespace pg
