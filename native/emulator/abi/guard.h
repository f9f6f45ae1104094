// The boundary between C callers and the emulator: exceptions become statuses and error text.
#pragma once

#include <cstring>
#include <type_traits>

#include "acl/acl.h"
#include "device/error.h"
#include "device/scheduler.h"

namespace emu::abi {

// Throws in a forked child, or if a failure has been ordered for this function.
void admit(const char* function);
// Call in a catch block. Files the exception as this thread's error and returns its code.
aclError report(const char* function) noexcept;

// The call that fails is the `call`-th from now on.
void order_failure(const char* function, uint64_t call, aclError code);
// Returns which call from now on would have failed, or 0.
uint64_t cancel_failure(const char* function);
// From now on a forked child cannot use the emulator.
void forbid_fork();
bool is_forked_child();

aclError last_runtime_error(bool clear);
void set_last_runtime_error(aclError code);
void add_error_text(const char* function, const std::string& sentence);
std::string take_error_text();

template <class Body>
aclError guarded(const char* function, Body&& body) noexcept {
  try {
    admit(function);
    body();
    return ACL_SUCCESS;
  } catch (...) {
    return report(function);
  }
}

// For bodies that need the scheduler's lock.
template <class Body>
aclError locked(const char* function, Body&& body) noexcept {
  return guarded(function, [&] {
    Lock lock = scheduler().lock();
    if constexpr (std::is_invocable_v<Body, Lock&>) {
      body(lock);
    } else {
      body();
    }
  });
}

// For functions that return a pointer, or NULL on failure.
template <class Body>
auto created(const char* function, Body&& body) noexcept {
  decltype(body()) result = nullptr;
  guarded(function, [&] { result = body(); });
  return result;
}

template <class T>
T* non_null(T* pointer, const char* name, aclError code = ACL_ERROR_INVALID_PARAM) {
  if (!pointer) fail(code, name, " is NULL");
  return pointer;
}

// C callers can put any int into an enum, which C++ must not read as that enum.
template <class Enum>
int as_int(const Enum& value) {
  static_assert(sizeof(Enum) == sizeof(int));
  int number;
  std::memcpy(&number, &value, sizeof number);
  return number;
}

// The library built for 8.1 does not export newer functions. This covers programs linked for 9.x.
void require_release_9();

}  // namespace emu::abi
