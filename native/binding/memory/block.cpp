#include "memory/block.h"

#include "memory/loans.h"
#include "stream/capture.h"

namespace pg {

std::shared_ptr<Block> Block::borrow(Context& context, void* address, size_t bytes,
                                     std::function<void()> give_back) {
  Memory memory{static_cast<std::byte*>(address), bytes, nullptr};
  {
    const std::lock_guard lock(state_mutex());
    memory.extent = Extent::of(memory.range(), Extent::kOther);
    memory.extent->drop_abandoned_marks();
  }
  const auto block = std::make_shared<Block>(context.device_pool, std::move(memory), bytes);
  block->is_borrowed_ = true;
  block->give_back_ = std::move(give_back);
  block->expose();
  return block;
}

Block::Block(Pool& pool, Memory memory, size_t bytes)
    : pool_(pool), memory_(std::move(memory)), bytes_(bytes) {}

Block::~Block() {
  if (is_exposed_) {
    const std::lock_guard lock(state_mutex());
    auto& exposed = extent().exposed;
    exposed.erase(std::find(exposed.begin(), exposed.end(), this));
    --exposed_blocks;
    // A queued kernel may know the address by a way that we have not seen.
    for (const auto& stream : context().streams_while_locked()) {
      const uint64_t kernel = stream->last_opaque();
      if (!stream->has_completed(kernel))
        extent().note_use(*stream, kernel, Use::kRead, range(), false, nullptr);
    }
  }
  if (!is_blank_ || version != 0 || is_exposed_ || is_pinned()) memory_.untouched = 0;
  if (!is_borrowed_) {
    pool_.give_back(std::move(memory_));
  } else if (give_back_) {
    end_loan(std::move(memory_), awaited_on != nullptr, std::move(give_back_));
  }
}

bool Block::is_pinned() const { return pool_.is_pinned(); }

Context& Block::context() const { return pool_.context(); }

void Block::poison() {
  is_blank_ = true;
  if (!checker || bytes_ <= memory_.untouched) return;
  checker->poison(address(), bytes_);
  memory_.untouched = bytes_;
}

void Block::expose() {
  if (is_exposed_) return;
  const std::lock_guard lock(state_mutex());
  if (is_exposed_) return;
  extent().exposed.push_back(this);
  is_exposed_ = true;
  ++exposed_blocks;
}

std::vector<std::shared_ptr<Stream>> Block::obstacles(const Region& region, bool to_writing) const {
  std::vector<std::shared_ptr<Stream>> streams;
  const auto add = [&](const std::shared_ptr<Stream>& stream) {
    if (!std::count(streams.begin(), streams.end(), stream)) streams.push_back(stream);
  };
  note_graph_launches();
  for (const Use& use : extent().uses()) {
    const bool is_confirmed = !use.open_scopes && use.last <= use.stream->outcome.confirmed;
    const bool matters =
        (use.may_be_writing() && !is_confirmed) || (to_writing && !use.has_completed());
    if (matters && use.region.may_overlap(region)) add(use.stream);
  }
  if (!is_exposed_) return streams;
  for (const auto& stream : context().streams_while_locked()) {
    const uint64_t kernel = stream->last_opaque();
    if (!stream->is_synchronized(kernel) && kernel > stream->outcome.confirmed) add(stream);
  }
  return streams;
}

void Block::note_host_write(const Region& region) {
  ++version;
  has_result = true;
  extent().note_overwritten(region);
}

void Access::note(Stream& stream, uint64_t number) const {
  if (block->awaited_on != &stream) block->awaited_on = nullptr;
  block->has_result |= is_likely_written || (mode == Mode::kWrite && !is_opaque);
  // A kernel holds a pointer even to no elements, so the pool must not hand the memory on yet.
  if (bytes() == 0 && !block->is_borrowed()) {
    const Region start = Region::of(block->address(), 1);
    return block->extent().note_use(stream, number, Use::kRead, start, false, nullptr);
  }
  const Use::Kind kind = mode == Mode::kScratch ? Use::kScratch
                         : mode != Mode::kRead  ? Use::kWrite
                         : is_opaque            ? Use::kConst
                                                : Use::kRead;
  block->extent().note_use(stream, number, kind, region, mode == Mode::kWrite, kernel);
}

void Access::require_unspoiled(const std::vector<Region>& overwritten_first) const {
  if (mode == Mode::kScratch || (mode == Mode::kWrite && !is_opaque)) return;
  if (mode == Mode::kUnknown && !is_opaque) return;
  try {
    block->extent().require_unspoiled(region, overwritten_first,
                                      mode == Mode::kRead ? nullptr : kernel);
  } catch (Failure& failure) {
    if (mode != Mode::kUnknown) throw;
    failure.note += "It is no argument, but one of " + std::to_string(block->bytes()) +
                    " bytes whose .ptr was read, which the kernel may reach by its address. "
                    "Closing it helps too.\n";
    throw;
  }
}

void wait_for_users(const Access& access) {
  require_not_capturing_here(kHostAccess);
  access.block->context().require_alive();
  std::unique_lock lock(state_mutex());
  const auto streams = access.block->obstacles(access.region, access.mode != Mode::kRead);
  lock.unlock();
  if (!streams.empty() || !access.block->is_pinned()) require_no_ban_on_waits(kHostAccess);
  for (const auto& stream : streams) {
    if (!stream->finish(ContextGuard(stream->context()), slice_end())) throw PG_PENDING;
  }
}

}  // namespace pg
