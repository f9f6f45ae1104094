#include "objects.h"

#include <pthread.h>

#include <atomic>
#include <set>
#include <vector>

#include "memory/loans.h"

namespace pg {
namespace {

using Objects = std::vector<std::shared_ptr<Object>>;

std::atomic<bool> forked{false};
std::atomic<uint64_t> next_serial{1};
std::atomic<bool> any_retired{false};
thread_local Failure last_failure;

Objects& retired() { return immortal<Objects>(); }

pg_failure describe(const Failure& it) {
  return {it.code,         is_device_fault(it.code), it.has_gather, it.call.c_str(),
          it.text.c_str(), it.note.c_str(),          it.serial};
}

}  // namespace

ObjectTable& objects() { return immortal<ObjectTable>(); }

pg_handle publish(std::shared_ptr<Object> object) {
  const auto handle = reinterpret_cast<pg_handle>(next_serial++);
  const std::lock_guard lock(state_mutex());
  objects()[handle] = std::move(object);
  return handle;
}

std::shared_ptr<Object> withdraw(pg_handle handle) {
  const std::lock_guard lock(state_mutex());
  auto entry = objects().extract(handle);
  return entry ? std::move(entry.mapped()) : nullptr;
}

void destroy_retired() {
  if (any_retired) {
    Objects doomed;
    const std::lock_guard lock(state_mutex());
    doomed.swap(retired());
    any_retired = false;
  }
  return_loans(true);
}

pg_status report() noexcept {
  try {
    throw;
  } catch (pg_status status) {
    return status;
  } catch (const Failure& failure) {
    last_failure = failure;
  } catch (const std::bad_alloc&) {
    last_failure = {ACL_ERROR_BAD_ALLOC, {}, {}, "the host is out of memory"};
  } catch (const std::exception& error) {
    last_failure = {ACL_ERROR_INTERNAL_ERROR, {}, {}, error.what()};
  }
  return PG_FAILED;
}

}  // namespace pg

using namespace pg;

void pg_forbid_fork() {
  static std::once_flag once;
  std::call_once(once, [] { pthread_atfork(nullptr, nullptr, [] { forked = true; }); });
}

bool pg_is_forked() { return forked; }

pg_failure pg_last_failure() { return describe(last_failure); }

pg_failure pg_last_cause() {
  return last_failure.cause ? describe(*last_failure.cause) : pg_failure{};
}

const char* pg_intern(const char* text) {
  if (forked) return "";
  const std::lock_guard lock(state_mutex());
  return immortal<std::set<std::string>>().insert(text).first->c_str();
}

bool pg_is_open(pg_handle handle) {
  if (forked) return false;
  const std::lock_guard lock(state_mutex());
  return objects().count(handle) != 0;
}

pg_status pg_close(pg_handle handle) {
  return guarded([&] { withdraw(handle); });
}

void pg_drop(pg_handle handle) {
  if (forked) return;
  auto object = withdraw(handle);
  if (!object || !object->needs_safe_point()) {
    object = nullptr;
    return return_loans(false);
  }
  const std::lock_guard lock(state_mutex());
  retired().push_back(std::move(object));
  any_retired = true;
}

uint64_t pg_next_serial() { return next_serial++; }

pg_status pg_close_since(uint64_t serial) {
  return guarded([&] {
    Objects doomed;
    const std::lock_guard lock(state_mutex());
    for (auto entry = objects().begin(); entry != objects().end();) {
      if (reinterpret_cast<uint64_t>(entry->first) < serial || entry->second->is_owned_by_host()) {
        ++entry;
        continue;
      }
      doomed.push_back(std::move(entry->second));
      entry = objects().erase(entry);
    }
  });
}
