#include "device/memory.h"

#include <algorithm>
#include <cstring>

#include "check/hooks.h"
#include "device/error.h"
#include "device/handles.h"
#include "device/settings.h"

namespace emu {
namespace {

// CANN promises only the first. Pools ask for multiples of the second, and the vendor's operators
// count on tensors that start at one.
constexpr size_t kAlignment = 64;
constexpr size_t kPoolAlignment = 512;
constexpr size_t kJustPast = 4096;
constexpr size_t kWorthCheckingHost = size_t{32} << 20;

const char* source_of(Place place) {
  if (place == Place::kDevice) return "aclrtMalloc";
  return place == Place::kPinned ? "aclrtMallocHost" : "aclrtHostRegister";
}

}  // namespace

Allocation::~Allocation() {
  if (arena) arena->unmap(pages);
}

Memory& memory() { return immortal<Memory>(); }

std::shared_ptr<Allocation> Memory::map(Place place, size_t size, size_t alignment) {
  auto allocation = std::make_shared<Allocation>();
  Arena& arena = place == Place::kDevice ? device_arena_ : pinned_arena_;
  if (size < kWorthCheckingHost || size < available_host_bytes()) {
    allocation->pages = arena.map(size);
  }
  const auto [start, mapped] = allocation->pages;
  if (!start) {
    fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "cannot allocate ", size,
         " bytes: the host has too little memory left");
  }
  allocation->arena = &arena;
  allocation->place = place;
  allocation->size = allocation->requested = size;
  // Device memory ends at its guard page. Pinned memory starts on a page, as registering needs.
  allocation->start = place == Place::kDevice ? start + mapped - round_up(size, alignment) : start;
  std::memset(start, kPoison, mapped);
  return allocation;
}

void* Memory::allocate_device(int device, size_t bytes, size_t padding) {
  const size_t total = settings().device_bytes;
  const size_t size = round_up(std::min(bytes, total + 1), 32) + padding;
  const auto require_room = [&] {
    if (size <= total - used_bytes_[device]) return;
    fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "cannot allocate ", bytes, " bytes: device ", device,
         " has ", total - used_bytes_[device], " of ", total, " bytes free");
  };
  std::unique_lock lock(mutex_);
  require_room();
  lock.unlock();  // Filling the pages takes long.
  const auto allocation =
      map(Place::kDevice, size, bytes % kPoolAlignment ? kAlignment : kPoolAlignment);
  allocation->device = device;
  allocation->requested = bytes;
  lock.lock();
  require_room();
  used_bytes_[device] += size;
  allocations_[allocation->start] = allocation;
  lock.unlock();
  if (check::is_on()) check::allocated(allocation);
  return allocation->start;
}

std::shared_ptr<Allocation> Memory::allocate_own(size_t bytes) {
  const auto allocation = map(Place::kDevice, bytes, kAlignment);
  allocation->is_runtimes_own = true;
  const std::lock_guard lock(mutex_);
  return allocations_[allocation->start] = allocation;
}

void Memory::release_own(const Allocation& allocation) {
  const std::lock_guard lock(mutex_);
  allocations_.erase(allocation.start);
}

void* Memory::allocate_pinned(size_t bytes) {
  const auto allocation = map(Place::kPinned, bytes, kAlignment);
  std::unique_lock lock(mutex_);
  allocations_[allocation->start] = allocation;
  lock.unlock();
  if (check::is_on()) check::allocated(allocation);
  return allocation->start;
}

void Memory::register_host(void* address, size_t bytes) {
  if (reinterpret_cast<uintptr_t>(address) % 4096 != 0) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "hostPtr ", address, " must be aligned to 4096 bytes");
  }
  if (bytes > UINTPTR_MAX - reinterpret_cast<uintptr_t>(address)) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "size is ", bytes, ", which leaves the address space");
  }
  if (device_arena_.contains(address)) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "hostPtr ", address, " is device memory");
  }
  if (pinned_arena_.contains(address)) find(address, bytes, "hostPtr");
  auto allocation = std::make_shared<Allocation>();
  allocation->start = static_cast<std::byte*>(address);
  allocation->size = allocation->requested = bytes;

  const std::lock_guard lock(mutex_);
  const auto after = registered_.lower_bound(allocation->start + bytes);
  if (after != registered_.begin()) {
    const Allocation& before = *std::prev(after)->second;
    if (before.start + before.size > address) {
      fail(ACL_ERROR_HOST_MEMORY_ALREADY_REGISTERED, "hostPtr ", address, " is registered already");
    }
  }
  registered_[address] = std::move(allocation);
}

void Memory::release(Place place, void* address) {
  const auto allocation = withdraw(place, address);
  if (check::is_on()) check::freed(allocation);
}

std::shared_ptr<Allocation> Memory::withdraw(Place place, void* address) {
  const std::lock_guard lock(mutex_);
  Table& table = place == Place::kRegistered ? registered_ : allocations_;
  const auto entry = table.find(address);
  if (entry == table.end() || entry->second->place != place || entry->second->is_runtimes_own) {
    fail(place == Place::kRegistered ? ACL_ERROR_HOST_MEMORY_NOT_REGISTERED
                                     : ACL_ERROR_RT_PARAM_INVALID,
         address, " is not the start of live memory from ", source_of(place),
         ": it was released already, points into a buffer, or came from elsewhere");
  }
  const auto allocation = entry->second;
  forget(table, entry);
  return allocation;
}

void Memory::release_device(int device) {
  const std::lock_guard lock(mutex_);
  for (auto entry = allocations_.begin(); entry != allocations_.end();) {
    const Allocation& each = *entry->second;
    const bool doomed =
        each.place == Place::kDevice && each.device == device && !each.is_runtimes_own;
    entry = doomed ? forget(allocations_, entry) : std::next(entry);
  }
}

Memory::Table::iterator Memory::forget(Table& table, Table::iterator entry) {
  Allocation& allocation = *entry->second;
  allocation.freed = true;
  if (allocation.place == Place::kDevice) used_bytes_[allocation.device] -= allocation.size;
  return table.erase(entry);
}

std::shared_ptr<Allocation> Memory::find(const void* address, size_t bytes, const char* what) {
  const bool ours = is_reserved(address);
  const std::lock_guard lock(mutex_);
  const Table& table = ours ? allocations_ : registered_;
  if (const auto after = table.upper_bound(address); after != table.begin()) {
    const auto& allocation = std::prev(after)->second;
    const size_t offset = static_cast<const std::byte*>(address) - allocation->start;
    if (offset < allocation->size) {
      if (bytes <= allocation->size - offset) return allocation;
      if (!ours) return nullptr;
      fail(ACL_ERROR_RT_PARAM_INVALID, what, " is out of bounds: ", bytes, " bytes from offset ",
           offset, " of an allocation of ", allocation->size, " bytes");
    }
  }
  if (!ours) return nullptr;
  fail(ACL_ERROR_RT_PARAM_INVALID, what, " (", address,
       ") is in no allocation: the memory was freed, or the pointer is out of bounds");
}

std::shared_ptr<Allocation> Memory::holder(const void* address) {
  const std::lock_guard lock(mutex_);
  const Table& table = is_reserved(address) ? allocations_ : registered_;
  const auto after = table.upper_bound(address);
  if (after == table.begin()) return nullptr;
  const auto& allocation = std::prev(after)->second;
  return address < allocation->start + allocation->size ? allocation : nullptr;
}

std::string Memory::locate(const void* address) {
  const std::lock_guard lock(mutex_);
  if (const auto after = allocations_.upper_bound(address); after != allocations_.begin()) {
    const Allocation& before = *std::prev(after)->second;
    const size_t past = static_cast<const std::byte*>(address) - (before.start + before.size);
    if (past < kJustPast) {
      return concat(past, " bytes past the end of the allocation of ", before.size, " bytes at ",
                    before.start);
    }
  }
  return "which was freed, or is far outside its allocation";
}

size_t Memory::free_bytes(int device) {
  const std::lock_guard lock(mutex_);
  return settings().device_bytes - used_bytes_[device];
}

size_t Memory::count(Place place) {
  const std::lock_guard lock(mutex_);
  const Table& table = place == Place::kRegistered ? registered_ : allocations_;
  return std::count_if(table.begin(), table.end(), [&](const auto& entry) {
    return entry.second->place == place && !entry.second->is_runtimes_own;
  });
}

}  // namespace emu
