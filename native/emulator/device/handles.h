// Handles are serial numbers, never addresses, so a stale one is recognised and not followed.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <unordered_map>

namespace emu {

inline void* new_handle() {
  static std::atomic<uintptr_t> last{0xac1'0000'0000};
  return reinterpret_cast<void*>(last.fetch_add(16, std::memory_order_relaxed) + 16);
}

// The caller provides the locking.
template <class T>
class HandleTable {
 public:
  void* add(std::shared_ptr<T> object) {
    void* handle = new_handle();
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  std::shared_ptr<T> find(const void* handle) const {
    const auto entry = objects_.find(handle);
    return entry == objects_.end() ? nullptr : entry->second;
  }

  bool erase(const void* handle) { return objects_.erase(handle) != 0; }

  template <class Predicate>
  void erase_if(Predicate doomed) {
    for (auto entry = objects_.begin(); entry != objects_.end();) {
      entry = doomed(*entry->second) ? objects_.erase(entry) : std::next(entry);
    }
  }

  size_t size() const { return objects_.size(); }

 private:
  std::unordered_map<const void*, std::shared_ptr<T>> objects_;
};

// Workers and late callers may outlive static destructors, so shared state is never destroyed.
template <class T>
T& immortal() {
  static T* const instance = new T;
  return *instance;
}

}  // namespace emu
