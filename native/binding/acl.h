// The table of ACL functions that the loader fills, and the failures that come out of them.
#pragma once

#include <string>

#include "acl_functions.h"
#include "checker.h"
#include "core.h"

namespace pg {

struct AclTable {
#define PG_ENTRY(name) decltype(&::name) name = nullptr;
  PG_ACL_FUNCTIONS(PG_ENTRY)
#undef PG_ENTRY
};

extern AclTable acl;

// Thrown up to the boundary. The other outcomes are thrown as a bare pg_status.
struct Failure {
  int code;
  std::string call;
  std::string text;
  std::string note;
};

// Reads and clears this thread's error text, which would otherwise pile up.
std::string take_error_text();

inline void check(const char* call, int code) {
  if (code != ACL_SUCCESS) throw Failure{code, call, take_error_text(), {}};
}

inline bool succeeded(int code) {
  if (code != ACL_SUCCESS) take_error_text();
  return code == ACL_SUCCESS;
}

// For frees and destroys, whose failure nobody could act on.
template <class Function, class Handle>
void release(Function function, Handle handle) {
  succeeded(function(handle));
}

// Whether the code says that queued work failed, as opposed to the call that returned it.
bool is_device_fault(int code);

}  // namespace pg

#define PG_CHECK(function, ...) ::pg::check(#function, ::pg::acl.function(__VA_ARGS__))
