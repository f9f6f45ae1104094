#include "memory/pool.h"

#include <algorithm>
#include <utility>

#include "stream/context.h"
#include "stream/stream.h"

namespace pg {
namespace {

// Eight sizes for each doubling, so at most an eighth is wasted and few sizes exist.
size_t size_class(size_t bytes) {
  size_t step = 512;
  while (step < bytes / 16) step *= 2;
  return std::max<size_t>((bytes + step - 1) / step, 1) * step;
}

// Needs state_mutex().
bool is_usable(const Memory& memory, const Stream* stream) {
  return memory.extent->current().is_at_rest(memory.range(), stream);
}

bool is_out_of_memory(const Failure& failure) {
  return failure.code == ACL_ERROR_RT_MEMORY_ALLOCATION || failure.code == ACL_ERROR_RT_DEVICE_OOM;
}

}  // namespace

std::shared_ptr<Block> Pool::allocate(size_t bytes, const Stream* stream) {
  context_.require_alive();
  if (stream && stream->is_capturing()) stream = nullptr;  // The graph may run on any stream.
  const size_t capacity = size_class(bytes);
  auto memory = take_cached(capacity, stream);
  if (!memory) {
    refresh(capacity);
    memory = take_cached(capacity, stream);
  }
  if (!memory) {
    const ContextGuard guard(context_);
    try {
      memory = take_new(guard, capacity);
    } catch (const Failure& failure) {
      if (!is_out_of_memory(failure)) throw;
      memory = take_under_pressure(guard, bytes, failure);
    }
  }
  if (is_checking()) checker->lend(memory->address, bytes, false);
  return std::make_shared<Block>(*this, std::move(*memory), bytes);
}

std::optional<Memory> Pool::take_cached(size_t capacity, const Stream* stream) {
  const std::lock_guard lock(state_mutex());
  const auto shelf = cached_.find(capacity);
  if (shelf == cached_.end()) return std::nullopt;
  auto& pieces = shelf->second;
  const auto newest = std::find_if(pieces.rbegin(), pieces.rend(),
                                   [&](const Memory& piece) { return is_usable(piece, stream); });
  if (newest == pieces.rend()) return std::nullopt;
  Memory memory = std::move(*newest);
  pieces.erase(std::next(newest).base());
  lent_bytes_ += capacity;
  return memory;
}

Memory Pool::take_new(const ContextGuard&, size_t capacity) {
  void* address = nullptr;
  if (pinned_) {
    PG_CHECK(aclrtMallocHost, &address, capacity);
  } else {
    PG_CHECK(aclrtMalloc, &address, capacity, ACL_MEM_MALLOC_HUGE_FIRST);
  }
  const std::lock_guard lock(state_mutex());
  lent_bytes_ += capacity;
  const auto owner = pinned_ ? Extent::kPinnedPool : Extent::kDevicePool;
  return {static_cast<std::byte*>(address), capacity,
          Extent::of(Region::of(address, capacity), owner), capacity};
}

Memory Pool::take_under_pressure(const ContextGuard& guard, size_t bytes, const Failure& first) {
  const size_t exact = (std::max<size_t>(bytes, 1) + 511) / 512 * 512;
  context_.release_workspaces();
  std::vector<std::shared_ptr<Stream>> streams;
  const size_t coming = held_up(std::nullopt, streams);
  try {
    if (trim(guard) || exact < size_class(bytes)) return take_new(guard, exact);
  } catch (const Failure& failure) {
    if (!is_out_of_memory(failure)) throw;
  }
  // Queued work may be about to release enough.
  const size_t room = pinned_ ? 0 : context_.memory_info(guard).first;
  const auto is_stalled = [](const auto& stream) { return stream->is_stalled(); };
  if (coming == 0 || coming + room < bytes ||
      std::any_of(streams.begin(), streams.end(), is_stalled)) {
    throw first;
  }
  const auto has_released = [&] {
    refresh();
    return held_up(std::nullopt, streams) < coming;
  };
  if (!poll_until(slice_end(), has_released)) {
    for (const auto& stream : streams) stream->watch_for_faults();
  }
  throw PG_PENDING;
}

void Pool::give_back(Memory memory) {
  const std::lock_guard lock(state_mutex());
  if (is_checking()) checker->takeBack(memory.address, !is_usable(memory, nullptr));
  memory.extent->current().forget_contents(memory.range());
  lent_bytes_ -= memory.capacity;
  cached_[memory.capacity].push_back(std::move(memory));
}

bool Pool::trim(const ContextGuard&, bool wipes) {
  refresh();
  std::vector<Allocation> doomed;
  {
    const std::lock_guard lock(state_mutex());
    doomed.swap(refused_);
    for (auto shelf = cached_.begin(); shelf != cached_.end();) {
      auto& pieces = shelf->second;
      const auto at_rest = std::partition(pieces.begin(), pieces.end(), [](const Memory& piece) {
        return !is_usable(piece, nullptr);
      });
      for (auto piece = at_rest; piece != pieces.end(); ++piece)
        doomed.emplace_back(piece->address, piece->capacity);
      pieces.erase(at_rest, pieces.end());
      shelf = pieces.empty() ? cached_.erase(shelf) : std::next(shelf);
    }
  }
  for (const auto& [address, bytes] : doomed) {
    // The emulator fills new memory anyway, and its checker would take this for the user's.
    if (wipes && !checker) try_twice(acl.aclrtMemset, address, bytes, 0x7b, bytes);
    free({address, bytes});
  }
  return !doomed.empty();
}

// Unlike a destroy, a free that fails has released nothing, whatever its code.
void Pool::free(const Allocation& allocation) {
  const auto function = pinned_ ? acl.aclrtFreeHost : acl.aclrtFree;
  const int code = function(allocation.first);
  if (succeeded(code)) return;
  if (!is_device_fault(code)) return (void)succeeded(function(allocation.first));
  const std::lock_guard lock(state_mutex());
  refused_.push_back(allocation);
}

void Pool::free_refused() {
  std::unique_lock lock(state_mutex());
  const auto refused = std::exchange(refused_, {});
  lock.unlock();
  if (refused.empty() || !context_.is_open()) return;
  const ContextGuard guard(context_);
  for (const Allocation& allocation : refused) free(allocation);
}

void Pool::show_cache_to_checker() {
  const std::lock_guard lock(state_mutex());
  for (const auto& [capacity, pieces] : cached_) {
    for (const Memory& piece : pieces) {
      checker->lend(piece.address, capacity, true);
      checker->takeBack(piece.address, true);
    }
  }
}

Pool::Stats Pool::stats() {
  const std::lock_guard lock(state_mutex());
  Stats stats{lent_bytes_, 0};
  for (const auto& [address, bytes] : refused_) stats.cached += bytes;
  for (const auto& [capacity, pieces] : cached_) {
    for (const Memory& piece : pieces) {
      (is_usable(piece, nullptr) ? stats.cached : stats.used) += capacity;
    }
  }
  return stats;
}

size_t Pool::held_up(std::optional<size_t> capacity,
                     std::vector<std::shared_ptr<Stream>>& streams) {
  size_t bytes = 0;
  const std::lock_guard lock(state_mutex());
  for (const auto& [size, pieces] : cached_) {
    if (capacity && size != *capacity) continue;
    for (const Memory& piece : pieces) {
      if (!is_usable(piece, nullptr)) bytes += size;
      for (const Use& use : piece.extent->current().uses()) {
        const bool listed = std::find(streams.begin(), streams.end(), use.stream) != streams.end();
        if (!listed && !use.has_completed()) streams.push_back(use.stream);
      }
    }
  }
  return bytes;
}

void Pool::refresh(std::optional<size_t> capacity) {
  std::vector<std::shared_ptr<Stream>> streams;
  held_up(capacity, streams);
  for (const auto& stream : streams) stream->refresh();
}

}  // namespace pg
