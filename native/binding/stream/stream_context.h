// ACL takes a stream's work only in the context that made the stream, which it does not tell.
#pragma once

#include "stream/context.h"

namespace pg {

// The context of another library's stream, among those that we have met on this device. Null for
// the default context, and if none has it.
aclrtContext find_context_of(const ContextGuard& guard, Context& context, aclrtStream stream);

// Makes such a context current for a scope inside a `ContextGuard`. Null leaves the thread as it
// is.
class InContext {
 public:
  explicit InContext(aclrtContext context) : previous_(context ? enter(context) : nullptr) {}
  ~InContext() { ContextGuard::leave(previous_); }
  InContext(const InContext&) = delete;
  InContext& operator=(const InContext&) = delete;

  // Returns the context to go back to.
  static aclrtContext enter(aclrtContext context);

 private:
  const aclrtContext previous_;
};

}  // namespace pg
