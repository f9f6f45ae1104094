// Memory for a stack or a UB, between ranges that cannot be touched.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <new>

namespace emu {

class GuardedMapping {
 public:
  explicit GuardedMapping(size_t bytes) : bytes_(bytes) {
    void* whole = mmap(nullptr, bytes + 2 * kGuard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (whole == MAP_FAILED) throw std::bad_alloc();
    start_ = static_cast<uint8_t*>(whole) + kGuard;
    if (mprotect(start_, bytes, PROT_READ | PROT_WRITE) == 0) return;
    munmap(whole, bytes + 2 * kGuard);
    throw std::bad_alloc();
  }
  GuardedMapping(const GuardedMapping&) = delete;
  ~GuardedMapping() { munmap(start_ - kGuard, bytes_ + 2 * kGuard); }

  uint8_t* start() const { return start_; }
  uint8_t* end() const { return start_ + bytes_; }
  size_t size() const { return bytes_; }

  // Whether the address lies in the memory or its guards.
  bool is_near(const volatile void* address) const {
    return address >= start_ - kGuard && address < end() + kGuard;
  }

 private:
  static constexpr size_t kGuard = size_t{1} << 20;

  uint8_t* start_;
  size_t bytes_;
};

}  // namespace emu
