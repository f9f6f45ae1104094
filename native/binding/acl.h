// The table of ACL functions that the loader fills, and the failures that come out of them.
#pragma once

#include <memory>
#include <string>

#include "acl_functions.h"
#include "core.h"
#include "observe/checker.h"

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
  // Tells the faults that have been blamed apart. Zero for any other failure.
  uint64_t serial = 0;
  // The first fault, if this failure follows from one.
  std::shared_ptr<const Failure> cause = nullptr;
  // Whether work that takes indices is among the suspects.
  bool has_gather = false;
};

inline std::shared_ptr<const Failure> first_of(const std::shared_ptr<const Failure>& fault) {
  return fault->cause ? fault->cause : fault;
}

// A fault that has been reported, to be reported again.
inline Failure repeat(const std::shared_ptr<const Failure>& fault) {
  return {fault->code, fault->call,     fault->text,      fault->note,
          0,           first_of(fault), fault->has_gather};
}

// Reads and clears this thread's error text, which would otherwise pile up.
std::string take_error_text();

inline void check(const char* call, int code) {
  if (code != ACL_SUCCESS) throw Failure{code, call, take_error_text(), {}};
}

inline bool succeeded(int code) {
  if (code != ACL_SUCCESS) take_error_text();
  return code == ACL_SUCCESS;
}

// Whether the code says that queued work failed, as opposed to the call that returned it.
bool is_device_fault(int code);

// For calls whose failure nobody could act on: a refused one is made once more. One that reports a
// fault is not, because it may have done its work as well.
template <class Function, class... Arguments>
bool try_twice(Function function, Arguments... arguments) {
  const int code = function(arguments...);
  return succeeded(code) || (!is_device_fault(code) && succeeded(function(arguments...)));
}

// For frees and destroys.
template <class Function, class Handle>
void release(Function function, Handle handle) {
  try_twice(function, handle);
}

}  // namespace pg

#define PG_CHECK(function, ...) ::pg::check(#function, ::pg::acl.function(__VA_ARGS__))
