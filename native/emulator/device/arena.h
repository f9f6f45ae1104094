// A reserved address range in which only live allocations can be touched.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <mutex>

namespace emu {

class Arena {
 public:
  // Accessible pages, followed by a guard page.
  struct Pages {
    std::byte* start = nullptr;
    size_t size = 0;
  };

  Arena();

  bool contains(const void* address) const { return address >= start_ && address < start_ + size_; }

  Pages whole() const { return {start_, size_}; }

  // `start` is null if there is no room.
  Pages map(size_t bytes);
  // Addresses that stay unmapped for good. Empty if there is no room.
  Pages set_aside(size_t bytes);
  void unmap(Pages pages);

 private:
  std::byte* carve(size_t size, size_t alignment);
  void end_quarantine(size_t keep);

  std::byte* start_ = nullptr;
  size_t size_ = 0;
  std::mutex mutex_;
  std::map<std::byte*, size_t> free_;
  // Freed ranges rest here before reuse, so that a stale pointer does not hit a new allocation.
  std::deque<Pages> quarantine_;
  size_t mapped_ = 0;
};

constexpr size_t round_up(size_t value, size_t step) { return (value + step - 1) / step * step; }

}  // namespace emu
