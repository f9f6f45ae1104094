#include "stream/stream_context.h"

namespace pg {

aclrtContext find_context_of(const ContextGuard& guard, Context& context, aclrtStream stream) {
  if (!stream) return nullptr;
  context.note_other(guard.previous());
  const auto others = context.others();
  if (others.empty()) return nullptr;

  // Recording an event is the least that ACL refuses in the wrong context.
  aclrtEvent event = nullptr;
  PG_CHECK(aclrtCreateEventExWithFlag, &event, ACL_EVENT_SYNC);
  const auto takes_work = [&](aclrtContext candidate) {
    return succeeded(acl.aclrtSetCurrentContext(candidate)) &&
           succeeded(acl.aclrtRecordEvent(event, stream));
  };
  const bool is_default = !guard.previous() && takes_work(context.handle());
  const auto found =
      is_default ? others.end() : std::find_if(others.begin(), others.end(), takes_work);
  ContextGuard::leave(context.handle());
  release(acl.aclrtDestroyEvent, event);
  return found == others.end() ? nullptr : *found;
}

aclrtContext InContext::enter(aclrtContext context) {
  aclrtContext previous = nullptr;
  try_twice(acl.aclrtGetCurrentContext, &previous);
  if (const int code = acl.aclrtSetCurrentContext(context)) {
    throw Failure{code, "aclrtSetCurrentContext", take_error_text(),
                  "Has the context of this borrowed stream been destroyed?"};
  }
  return previous;
}

}  // namespace pg
