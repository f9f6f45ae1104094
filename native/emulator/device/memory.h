// Device, pinned and registered memory, and the question of whom an address belongs to.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

#include "device/arena.h"

namespace emu {

enum class Place { kDevice, kPinned, kRegistered };

// Queued work shares ownership, so freeing under it gives a fault and not a crash.
struct Allocation {
  ~Allocation();

  Place place = Place::kRegistered;
  int device = 0;
  std::byte* start = nullptr;
  size_t size = 0;  // With padding.
  std::atomic<bool> freed{false};
  Arena* arena = nullptr;
  Arena::Pages pages;
};

class Memory {
 public:
  void* allocate_device(int device, size_t bytes, size_t padding);
  void* allocate_pinned(size_t bytes);
  void register_host(void* address, size_t bytes);
  void release(Place place, void* address);
  void release_device(int device);

  // The allocation that holds all the bytes, or null for pageable host memory.
  // Throws, naming `what`, for freed memory and for a range that leaves its allocation.
  std::shared_ptr<Allocation> find(const void* address, size_t bytes, const char* what);

  size_t free_bytes(int device);
  size_t count(Place place);

 private:
  using Table = std::map<const void*, std::shared_ptr<Allocation>>;

  std::shared_ptr<Allocation> map(Place place, size_t size);
  Table::iterator forget(Table& table, Table::iterator entry);

  Arena device_arena_;
  Arena pinned_arena_;
  std::mutex mutex_;
  Table allocations_;
  Table registered_;
  std::map<int, size_t> used_bytes_;
};

Memory& memory();

}  // namespace emu
