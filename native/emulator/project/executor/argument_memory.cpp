#include "project/executor/argument_memory.h"

#include <cstring>

#include "check/hooks.h"
#include "check/region.h"
#include "device/handles.h"

namespace emu::project {
namespace {

// Mapping pages takes longer than all the rest of a call.
class SpareArguments {
 public:
  std::shared_ptr<Allocation> take(size_t bytes) {
    std::unique_lock lock(mutex_);
    if (auto spare = by_size_.extract(bytes)) return std::move(spare.mapped());
    lock.unlock();
    return memory().allocate_own(bytes);
  }

  void give_back(std::shared_ptr<Allocation> allocation) {
    const std::lock_guard lock(mutex_);
    const size_t bytes = allocation->size;
    const auto added = by_size_.emplace(bytes, std::move(allocation));
    if (by_size_.size() <= kMost) return;
    // Sizes that are no longer asked for must not crowd out the one that is.
    const auto last = std::prev(by_size_.end());
    const auto dropped = last == added ? by_size_.begin() : last;
    memory().release_own(*dropped->second);
    by_size_.erase(dropped);
  }

 private:
  static constexpr size_t kMost = 256;

  std::mutex mutex_;
  std::multimap<size_t, std::shared_ptr<Allocation>> by_size_;
};

}  // namespace

std::shared_ptr<Allocation> argument_copy(const void* data, size_t bytes) {
  const auto spare = immortal<SpareArguments>().take(round_up(std::max<size_t>(bytes, 1), 32));
  const std::shared_ptr<Allocation> copy(
      spare.get(), [spare](Allocation*) { immortal<SpareArguments>().give_back(spare); });
  if (bytes) std::memcpy(copy->start, data, bytes);
  std::memset(copy->start + bytes, 0, copy->size - bytes);
  if (check::is_on()) check::lent(copy->start, copy->size, /*written=*/true);
  return copy;
}

}  // namespace emu::project
