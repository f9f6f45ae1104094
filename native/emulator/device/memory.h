// Device, pinned and registered memory, and the question of whom an address belongs to.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "device/arena.h"

namespace emu {

// As a float it is huge, and as an index far out of range, so reading it does not go unnoticed.
constexpr int kPoison = 0x7b;

enum class Place { kDevice, kPinned, kRegistered };

// Queued work shares ownership, so freeing under it gives a fault and not a crash.
struct Allocation {
  ~Allocation();

  Place place = Place::kRegistered;
  int device = 0;
  std::byte* start = nullptr;
  size_t size = 0;               // With padding.
  size_t requested = 0;          // Without.
  bool is_runtimes_own = false;  // The program neither counts nor frees it.
  std::atomic<bool> freed{false};
  Arena* arena = nullptr;
  Arena::Pages pages;
};

class Memory {
 public:
  void* allocate_device(int device, size_t bytes, size_t padding);
  // Device memory for the arguments of launches. It stays mapped until `release_own`.
  std::shared_ptr<Allocation> allocate_own(size_t bytes);
  void release_own(const Allocation& allocation);
  // Device addresses that nothing will ever be mapped at.
  Arena::Pages set_aside(size_t bytes) { return device_arena_.set_aside(bytes); }
  void* allocate_pinned(size_t bytes);
  void register_host(void* address, size_t bytes);
  void release(Place place, void* address);
  void release_device(int device);

  // The allocation that holds all the bytes, or null for pageable host memory.
  // Throws, naming `what`, for freed memory and for a range that leaves its allocation.
  std::shared_ptr<Allocation> find(const void* address, size_t bytes, const char* what);

  // The allocation that holds the address, or null.
  std::shared_ptr<Allocation> holder(const void* address);
  // Whether the address is set aside for device or pinned memory, allocated or not.
  bool is_reserved(const void* address) const {
    return device_arena_.contains(address) || pinned_arena_.contains(address);
  }
  Arena::Pages device_range() const { return device_arena_.whole(); }
  Arena::Pages pinned_range() const { return pinned_arena_.whole(); }
  // Says where an address that is in no allocation lies.
  std::string locate(const void* address);

  size_t free_bytes(int device);
  size_t count(Place place);

 private:
  using Table = std::map<const void*, std::shared_ptr<Allocation>>;

  std::shared_ptr<Allocation> map(Place place, size_t size, size_t alignment);
  std::shared_ptr<Allocation> withdraw(Place place, void* address);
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
