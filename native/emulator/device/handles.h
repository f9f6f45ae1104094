// Handles are serial numbers, never addresses, so a stale one is recognised and not followed.
#pragma once

#include <pthread.h>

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

// One T for each thread. A thread_local would die before a program's static objects do on the main
// thread, and would take room where there is little (see PYACL_PER_CORE).
template <class T>
T& per_thread() {
  static const pthread_key_t key = [] {
    pthread_key_t created;
    pthread_key_create(&created, [](void* object) { delete static_cast<T*>(object); });
    return created;
  }();
  if (!pthread_getspecific(key)) pthread_setspecific(key, new T());
  return *static_cast<T*>(pthread_getspecific(key));
}

}  // namespace emu
