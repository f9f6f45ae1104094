// Memory for a stack or a UB, between ranges that cannot be touched.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <new>

namespace emu {

class GuardedMapping {
 public:
  static constexpr size_t kGuard = size_t{1} << 20;

  // It starts as zeros. The upper guard is longer by `reserve`.
  explicit GuardedMapping(size_t bytes, size_t reserve = 0)
      : bytes_(bytes), whole_bytes_(bytes + reserve + 2 * kGuard) {
    void* whole =
        mmap(nullptr, whole_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (whole == MAP_FAILED) throw std::bad_alloc();
    start_ = static_cast<uint8_t*>(whole) + kGuard;
    if (mprotect(start_, bytes, PROT_READ | PROT_WRITE) == 0) return;
    munmap(whole, whole_bytes_);
    throw std::bad_alloc();
  }
  GuardedMapping(const GuardedMapping&) = delete;
  ~GuardedMapping() { munmap(start_ - kGuard, whole_bytes_); }

  uint8_t* start() const { return start_; }
  uint8_t* end() const { return start_ + bytes_; }
  size_t size() const { return bytes_; }

  // Whether the address lies in the memory or its guards.
  bool is_near(const volatile void* address) const {
    return address >= start_ - kGuard && address < start_ - kGuard + whole_bytes_;
  }

 private:
  uint8_t* start_;
  size_t bytes_;
  size_t whole_bytes_;
};

}  // namespace emu
