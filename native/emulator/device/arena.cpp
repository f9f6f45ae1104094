#include "device/arena.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

namespace emu {
namespace {

constexpr size_t kLargestReservation = size_t{256} << 30;
constexpr size_t kHugePage = size_t{2} << 20;
constexpr size_t kQuarantineLength = 256;
// A guard splits a kernel mapping, and a process gets about 65000 of those.
constexpr size_t kMostGuards = 12000;
constexpr int kReserveFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

size_t page_size() {
  static const auto size = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  return size;
}

}  // namespace

Arena::Arena() {
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  const size_t most = std::min<size_t>(kLargestReservation, address_space.rlim_cur / 4);
  for (size_t size = most; size >= kHugePage; size /= 2) {
    void* start = mmap(nullptr, size, PROT_NONE, kReserveFlags, -1, 0);
    if (start == MAP_FAILED) continue;
    start_ = static_cast<std::byte*>(start);
    size_ = size;
    free_[start_ + page_size()] = size - page_size();
    return;
  }
}

Arena::Pages Arena::map(size_t bytes) {
  if (bytes >= size_) return {};
  const size_t size = round_up(bytes, page_size());
  const size_t guarded = size + page_size();
  const size_t alignment = size >= kHugePage ? kHugePage : page_size();

  const std::lock_guard lock(mutex_);
  std::byte* start = carve(guarded, alignment);
  if (!start) {
    end_quarantine(0);
    start = carve(guarded, alignment);
  }
  if (!start) return {};
  if (mprotect(start, mapped_ < kMostGuards ? size : guarded, PROT_READ | PROT_WRITE) != 0) {
    quarantine_.push_back({start, size});
    return {};
  }
  if (size >= kHugePage) madvise(start, size, MADV_HUGEPAGE);
  ++mapped_;
  return {start, size};
}

Arena::Pages Arena::set_aside(size_t bytes) {
  const std::lock_guard lock(mutex_);
  std::byte* start = carve(round_up(bytes, page_size()), page_size());
  return {start, start ? bytes : 0};
}

void Arena::unmap(Pages pages) {
  const size_t guarded = pages.size + page_size();
  if (mmap(pages.start, guarded, PROT_NONE, kReserveFlags | MAP_FIXED, -1, 0) == MAP_FAILED) {
    madvise(pages.start, guarded, MADV_DONTNEED);  // Out of mappings: at least return the pages.
  }
  const std::lock_guard lock(mutex_);
  --mapped_;
  quarantine_.push_back(pages);
  end_quarantine(kQuarantineLength);
}

std::byte* Arena::carve(size_t size, size_t alignment) {
  for (const auto [start, length] : free_) {
    const auto address = reinterpret_cast<uintptr_t>(start);
    const size_t skip = round_up(address, alignment) - address;
    if (length < skip + size) continue;
    free_.erase(start);
    if (skip) free_[start] = skip;
    if (length > skip + size) free_[start + skip + size] = length - skip - size;
    return start + skip;
  }
  return nullptr;
}

void Arena::end_quarantine(size_t keep) {
  for (; quarantine_.size() > keep; quarantine_.pop_front()) {
    auto range = free_.emplace(quarantine_[0].start, quarantine_[0].size + page_size()).first;
    const auto absorb_next = [&](auto first) {
      const auto next = std::next(first);
      if (next == free_.end() || first->first + first->second != next->first) return;
      first->second += next->second;
      free_.erase(next);
    };
    absorb_next(range);
    if (range != free_.begin()) absorb_next(std::prev(range));
  }
}

}  // namespace emu
