#include "profile/traffic.h"

#include <cstdlib>

#include "aicore/core.h"
#include "device/memory.h"

namespace emu::profile {
namespace {

// The least data cache that a kernel leaves to its SIMT threads.
constexpr uint32_t kSimtCacheLines = (32 << 10) / kLineBytes;

double bytes_of(const std::vector<std::atomic<uint64_t>>& bits) {
  uint64_t lines = 0;
  for (const auto& word : bits) lines += __builtin_popcountll(word);
  return lines * kLineBytes;
}

void set_bit(std::vector<std::atomic<uint64_t>>& bits, size_t line) {
  const uint64_t bit = uint64_t{1} << line % 64;
  std::atomic<uint64_t>& word = bits[line / 64];
  if (!(word.load(std::memory_order_relaxed) & bit)) word.fetch_or(bit, std::memory_order_relaxed);
}

}  // namespace

Traffic LaunchTraffic::total(uint64_t l2_bytes) const {
  double read = 0, written = 0;
  for (const auto& [start, array] : arrays_) {
    read += bytes_of(array.read);
    written += bytes_of(array.written);
  }
  const bool fits = read + written <= l2_bytes;
  Traffic traffic;
  for (const auto& [start, array] : arrays_) {
    const double distinct = bytes_of(array.read), missed = array.misses * kLineBytes;
    const double bypassed = array.bypassed * kLineBytes;
    traffic.gm_reads += bypassed + (fits || distinct <= l2_bytes / 4 ? distinct : missed);
    traffic.missed += bypassed + missed;
    traffic.l2 += array.through_l2 * kLineBytes;
  }
  // The launch ends with L2 full of its latest lines, and those written stay there.
  if (!fits) traffic.gm_writes = written - l2_bytes * written / (read + written);
  return traffic;
}

void BlockTraffic::enter_block(LaunchTraffic& launch, uint64_t l2_share) {
  launch_ = &launch;
  share_ = l2_share / kLineBytes;
  block_start_ = now_;
}

void BlockTraffic::leave_block() {
  for (const Use& use : uses_) {
    use.array->misses += use.misses;
    use.array->bypassed += use.bypassed;
    use.array->through_l2 += use.through_l2;
  }
  uses_.clear();
}

BlockTraffic::Use* BlockTraffic::use_at(const void* address) {
  for (Use& use : uses_) {
    if (use.array->range.holds(address, 0)) return &use;
  }
  const Core::Uninterrupted guard(this_core());
  const auto allocation = memory().holder(address);
  if (!allocation) return nullptr;
  const std::lock_guard lock(launch_->mutex_);
  const pyacl::Range whole{allocation->start, allocation->size};
  LaunchTraffic::Array& array = launch_->arrays_.try_emplace(whole.start, whole).first->second;
  auto& stamps = array.stamps.try_emplace(this, nullptr, std::free).first->second;
  if (!stamps) stamps.reset(static_cast<uint32_t*>(std::calloc(array.lines(), sizeof(uint32_t))));
  return stamps ? &uses_.emplace_back(Use{&array, stamps.get(), false, 0, 0, 0}) : nullptr;
}

void BlockTraffic::set_bypass(const void* address, bool bypasses) {
  if (Use* use = use_at(address)) use->bypasses = bypasses;
}

uint64_t BlockTraffic::access(const void* address, size_t bytes, bool writes, bool is_simt) {
  Use* const use = use_at(address);
  if (!use || !use->array->range.holds(address, bytes)) return 0;
  const size_t offset =
      static_cast<const char*>(address) - static_cast<const char*>(use->array->range.start);
  const size_t first = offset / kLineBytes, end = (offset + bytes - 1) / kLineBytes + 1;
  if (use->bypasses && !writes) return (use->bypassed += end - first, end - first) * kLineBytes;
  uint64_t misses = 0;
  for (size_t line = first; line < end; ++line) {
    uint32_t& stamp = use->stamps[line];
    const uint32_t age = now_ - stamp;
    const bool is_cached = stamp && age < now_ - block_start_ && age < share_;
    use->through_l2 += !(is_simt && is_cached && age < kSimtCacheLines);
    if (writes || !is_cached) set_bit(writes ? use->array->written : use->array->read, line);
    if (is_cached) continue;
    stamp = ++now_;
    misses += !writes;
  }
  use->misses += misses;
  return misses * kLineBytes;
}

}  // namespace emu::profile
