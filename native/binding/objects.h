// The table behind pg_handle, and the boundary at which exceptions become statuses.
#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

#include "acl.h"
#include "light_mutex.h"

namespace pg {

// A call holds a reference for as long as it runs, so closing under it is safe.
class Object {
 public:
  virtual ~Object() = default;
  // Whether the destructor calls ACL, which a finalizer must not do.
  virtual bool needs_safe_point() const { return false; }
  // Whether it has to survive the closing of the runtime.
  virtual bool is_owned_by_host() const { return false; }
};

// Guards the table, and what blocks and streams know of each other. It is never held during an
// ACL call, and no object is destroyed under it.
inline LightMutex& state_mutex() {
  static LightMutex mutex;
  return mutex;
}

using ObjectTable = std::unordered_map<pg_handle, std::shared_ptr<Object>>;
ObjectTable& objects();

pg_handle publish(std::shared_ptr<Object> object);
// Takes the object out of the table. Null if it was closed already.
std::shared_ptr<Object> withdraw(pg_handle handle);
// Destroys what finalizers have left for a safe point.
void destroy_retired();

// Needs state_mutex().
inline const std::shared_ptr<Object>& find_while_locked(pg_handle handle) {
  const ObjectTable& table = objects();
  const auto entry = table.find(handle);
  if (entry == table.end()) throw PG_CLOSED;
  return entry->second;
}

template <class T>
std::shared_ptr<T> find(pg_handle handle) {
  const std::lock_guard lock(state_mutex());
  return std::static_pointer_cast<T>(find_while_locked(handle));
}

// Call in a catch block.
pg_status report() noexcept;

template <class Body>
pg_status guarded(Body&& body) noexcept {
  if (pg_is_forked()) return PG_FORKED;
  try {
    body();
    return PG_OK;
  } catch (...) {
    return report();
  }
}

// Daemon threads may still call in while static destructors run, so shared state has none.
template <class T>
T& immortal() {
  static T* const instance = new T;
  return *instance;
}

}  // namespace pg
