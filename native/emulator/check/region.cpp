#include "check/region.h"

#include <algorithm>
#include <cstring>

#include "check/races.h"
#include "check/session.h"

namespace emu::check {
namespace {

// Queued work keeps the region itself. The table gets one that only says that it is gone.
void end_region(Session& state, const std::shared_ptr<Allocation>& allocation, const char* how,
                bool is_deferred) {
  auto region = state.regions.find(number_of(allocation->start));
  if (!region || region->allocation.lock() != allocation) {
    region = std::make_shared<Region>(allocation, allocation->requested, true, 0);
  }
  if (region->release) return;
  if (!region->is_on_device && region->is_pooled) state.uploads.compare_all_from(state, *region);
  const Release release{how, current_origin(), state.next_serial(), is_deferred};
  if (!is_deferred) report_early_release(state, *region, release);
  const auto gone = std::make_shared<Region>(allocation, region->end - region->begin, true, 0);
  gone->is_pooled = region->is_pooled;
  gone->release = region->release = release;
  state.regions.put(gone);
}

}  // namespace

// Large zeroed memory costs nothing until it is touched.
Marks::Marks(size_t bytes, bool written)
    : size_(bytes),
      marks_(written ? nullptr : static_cast<uint8_t*>(std::calloc(bytes, 1)), std::free),
      all_written_(!marks_) {}

void Marks::set_written(size_t offset, size_t bytes) {
  if (bytes == size_) all_written_ = true;
  if (!all_written_) std::memset(&marks_[offset], kWritten, bytes);
}

void Marks::set_unwritten(size_t offset, size_t bytes) {
  if (make_room()) std::memset(&marks_[offset], kUnwritten, bytes);
}

void Marks::assign(size_t offset, const uint8_t* marks, size_t bytes) {
  if (!marks || !std::memchr(marks, kUnwritten, bytes)) return set_written(offset, bytes);
  if (make_room()) std::memmove(&marks_[offset], marks, bytes);
}

bool Marks::make_room() {
  if (!all_written_) return true;
  const std::lock_guard lock(mutex_);
  if (!marks_) marks_.reset(static_cast<uint8_t*>(std::malloc(size_)));
  if (!marks_) return false;
  if (all_written_) std::memset(marks_.get(), kWritten, size_);
  all_written_ = false;
  return true;
}

Region::Region(const std::shared_ptr<Allocation>& memory, size_t bytes, bool written,
               uint64_t serial)
    : allocation(memory),
      begin(number_of(memory->start)),
      end(begin + bytes),
      allocation_end(begin + memory->size),
      is_on_device(memory->place == Place::kDevice),
      born(serial),
      marks(bytes, written || !is_on_device) {}

std::string Region::describe() const {
  if (is_of_torch && is_on_device) {
    return concat("a segment of ", counted(end - begin, "byte"), " in torch's caching allocator");
  }
  const char* noun = !is_on_device ? "a pinned buffer" : is_pooled ? "an array" : "an allocation";
  return concat(noun, " of ", counted(end - begin, "byte"));
}

std::shared_ptr<Region> Regions::find(uintptr_t address, uint64_t serial) {
  const auto after = by_start_.upper_bound(address);
  if (after != by_start_.begin() && address < std::prev(after)->second->allocation_end) {
    const auto& region = std::prev(after)->second;
    return region->born > serial && region->predecessor ? region->predecessor : region;
  }
  // It is from before the check.
  const auto allocation = memory().holder(reinterpret_cast<const void*>(address));
  if (!allocation) return nullptr;
  const auto region =
      std::make_shared<Region>(allocation, allocation->requested, true, session().next_serial());
  put(region);
  return region;
}

void Regions::put(std::shared_ptr<Region> region) {
  auto first = by_start_.lower_bound(region->begin);
  if (first != by_start_.begin() && std::prev(first)->second->allocation_end > region->begin) {
    --first;
  }
  by_start_.erase(first, by_start_.lower_bound(region->allocation_end));
  by_start_[region->begin] = std::move(region);
}

void allocated(const std::shared_ptr<Allocation>& allocation) {
  const size_t bytes = allocation->requested;
  const bool is_pinned = allocation->place == Place::kPinned;
  created(allocation->start, is_pinned ? "pinned allocation" : "device allocation", bytes);
  const bool is_of_torch = current_origin().is_from_torch;
  const LockedSession state;
  const auto region = std::make_shared<Region>(allocation, bytes, false, state->next_serial());
  region->is_of_torch = is_of_torch;
  state->regions.put(region);
}

void freed(const std::shared_ptr<Allocation>& allocation) {
  destroyed(allocation->start);
  const LockedSession state;
  const char* how = allocation->place == Place::kDevice   ? "freed by aclrtFree"
                    : allocation->place == Place::kPinned ? "freed by aclrtFreeHost"
                                                          : "unregistered";
  end_region(*state, allocation, how, false);
  // The host goes on using such memory.
  if (allocation->place == Place::kRegistered) state->regions.erase(number_of(allocation->start));
  state->print_news();
}

void lent(const void* address, size_t bytes, bool written) {
  const auto allocation = memory().holder(address);
  if (!allocation || allocation->start != address) return;
  const LockedSession state;
  const auto region = std::make_shared<Region>(allocation, bytes, written, state->next_serial());
  region->is_pooled = true;
  if (const auto before = state->regions.find(region->begin); before && before->release) {
    region->predecessor = before;
  }
  state->regions.put(region);
}

void declared(const pyaclEmuRange* views, size_t count) {
  this_caller().views.assign(views, views + count);
  const LockedSession state;
  if (!state->is_open()) return;
  for (const pyaclEmuRange& view : this_caller().views) {
    const auto region = state->regions.find(number_of(view.start));
    if (region) region->last_declared = state->next_serial();
  }
}

void taken_back(const void* address, bool is_in_use) {
  const auto allocation = memory().holder(address);
  if (allocation) end_region(*LockedSession(), allocation, "released to the pool", is_in_use);
}

}  // namespace emu::check
