#include "block.h"

#include <algorithm>

#include "capture.h"
#include "pool.h"

namespace pg {
namespace {

constexpr size_t kMostRegions = 64;

void add_region(std::vector<Region>& regions, const Region& added) {
  for (Region& region : regions) {
    if (region == added) return;
    const bool touches = std::max(region.begin, added.begin) <= std::min(region.end, added.end);
    const bool joins = touches && !region.has_gaps() && !added.has_gaps();
    // Past the limit precision goes, never safety: the last region swallows the rest.
    if (joins || (regions.size() == kMostRegions && &region == &regions.back())) {
      region = {std::min(region.begin, added.begin), std::max(region.end, added.end), {}};
      return;
    }
  }
  regions.push_back(added);
}

}  // namespace

bool Use::may_be_writing() const { return open_scopes > 0 || !stream->has_settled(last_write); }

Block::Block(Pool& pool, Memory memory, size_t bytes, std::function<void(Memory)> to_lender)
    : pool_(pool), memory_(std::move(memory)), bytes_(bytes), to_lender_(std::move(to_lender)) {}

Block::~Block() {
  to_lender_ ? to_lender_(std::move(memory_)) : pool_.give_back(std::move(memory_));
}

bool Block::is_pinned() const { return pool_.is_pinned(); }

Context& Block::context() const { return pool_.context(); }

void Block::note_use(const std::shared_ptr<Stream>& stream, uint64_t number, Mode mode,
                     const Region& region) {
  auto& uses = memory_.uses;
  auto use = std::find_if(uses.begin(), uses.end(),
                          [&](const Use& other) { return other.stream == stream; });
  if (use == uses.end()) {
    const auto is_over = [](const Use& other) {
      return other.stream->has_passed(other.last) && !other.may_be_writing();
    };
    uses.erase(std::remove_if(uses.begin(), uses.end(), is_over), uses.end());
    use = uses.insert(uses.end(), {stream, 0, 0, {}, 0});
  }
  use->last = std::max(use->last, number);  // A graph's launch is noted late.
  if (mode == Mode::kRead || mode == Mode::kScratch) return;
  if (!use->may_be_writing()) use->written.clear();
  use->last_write = std::max(use->last_write, number);
  add_region(use->written, region);
  if (mode == Mode::kWrite) note_overwritten(region);
}

const std::vector<Use>& Block::uses() const {
  note_graph_launches();
  return memory_.uses;
}

void Block::note_scope(const Stream& stream, bool opens) {
  for (Use& use : memory_.uses) {
    if (use.stream.get() == &stream) use.open_scopes += opens ? 1 : -1;
  }
}

void Block::require_unspoiled(const Region& region,
                              const std::vector<Region>& overwritten_first) const {
  for (const Mark& mark : marks_) {
    if (!mark.elements.intersects(region)) continue;
    ElementSet left = mark.elements;
    for (const Region& overwritten : overwritten_first) left.remove(overwritten);
    if (!left.intersects(region)) continue;
    Failure again = repeat(mark.fault);
    again.note += "This array was written on the stream that faulted. Overwrite all of it first.\n";
    throw again;
  }
}

void Block::note_overwritten(const Region& region) {
  for (Mark& mark : marks_) mark.elements.remove(region);
  const auto is_lifted = [](const Mark& mark) { return mark.elements.is_empty(); };
  marks_.erase(std::remove_if(marks_.begin(), marks_.end(), is_lifted), marks_.end());
}

void Block::spoil(const Stream& stream, const std::shared_ptr<const Failure>& fault) {
  if (is_pinned()) return;  // The host overwrites it unseen, so a mark could never be lifted.
  for (const Use& use : memory_.uses) {
    if (use.stream.get() != &stream || !use.may_be_writing()) continue;
    Mark mark{{}, fault};
    for (const Region& region : use.written) {
      note_overwritten(region);  // One mark for each element is enough.
      mark.elements.add(region);
    }
    marks_.push_back(std::move(mark));
  }
}

std::vector<std::shared_ptr<Stream>> Block::obstacles(bool to_writing) const {
  std::vector<std::shared_ptr<Stream>> streams;
  for (const Use& use : uses()) {
    const bool is_reading = !use.stream->has_passed(use.last);
    if (use.may_be_writing() || (to_writing && is_reading)) streams.push_back(use.stream);
  }
  return streams;
}

void wait_for_users(const Block& block, bool to_write) {
  require_not_capturing_here(kHostAccess);
  block.context().require_alive();
  std::unique_lock lock(books());
  const auto streams = block.obstacles(to_write);
  lock.unlock();
  for (const auto& stream : streams) {
    if (!stream->finish(Bound(stream->context()), slice_end())) throw PG_PENDING;
  }
}

}  // namespace pg
