// Streams and host callbacks.
#include <algorithm>

#include "abi/guard.h"
#include "device/callbacks.h"
#include "device/capture.h"
#include "device/runtime.h"

using namespace emu;
using abi::non_null;

namespace {

void create_stream(aclrtStream* handle, uint32_t priority, uint32_t flags) {
  constexpr uint32_t kKnownFlags = 2 * ACL_STREAM_DEVICE_USE_ONLY - 1;
  non_null(handle, "stream");
  const auto stream = runtime().create_stream(runtime().current());
  stream->priority = std::min(priority, 7u);
  stream->flags = flags & kKnownFlags;
  *handle = stream->handle;
  if (check::is_on()) check::created(*handle, "stream");
}

void set_failure_mode(aclrtStream stream, uint64_t mode) {
  if (mode > ACL_STOP_ON_FAILURE) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "mode is ", mode,
         "; pass ACL_CONTINUE_ON_FAILURE or ACL_STOP_ON_FAILURE");
  }
  Context& context = *runtime().own_stream(stream)->context;
  if (context.stop_on_failure && mode == ACL_CONTINUE_ON_FAILURE) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "a context that stops on failure cannot switch back");
  }
  context.stop_on_failure = mode == ACL_STOP_ON_FAILURE;
}

}  // namespace

aclError aclrtCreateStream(aclrtStream* stream) {
  return abi::locked(__func__, [&] { create_stream(stream, 0, 0); });
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority, uint32_t flags) {
  return abi::locked(__func__, [&] { create_stream(stream, priority, flags); });
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return abi::locked(__func__, [&](Lock& lock) {
    runtime().destroy_stream(lock, non_null(stream, "stream"), false);
  });
}

aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return abi::locked(__func__, [&](Lock& lock) {
    runtime().destroy_stream(lock, non_null(stream, "stream"), true);
  });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return abi::locked(__func__, [&](Lock& lock) { synchronize(lock, {runtime().stream(stream)}); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout_ms) {
  return abi::locked(__func__, [&](Lock& lock) {
    const auto deadline = deadline_after(timeout_ms);
    synchronize(lock, {runtime().stream(stream)}, deadline);
  });
}

aclError aclrtStreamQuery(aclrtStream handle, aclrtStreamStatus* status) {
  return abi::locked(__func__, [&](Lock& lock) {
    non_null(status, "status");
    const auto stream = runtime().stream(handle);
    require_not_capturing(*stream, "queried");
    const bool idle = scheduler().poll(lock, stream.get(), [&] { return stream->queue.empty(); });
    if (idle && check::is_on()) check::observed(check::progress_of(*stream));
    *status = ACL_STREAM_STATUS_NOT_READY;
    if (stream->context->has_stopped_unseen()) return;
    stream->context->require_running();
    if (idle) *status = ACL_STREAM_STATUS_COMPLETE;
  });
}

aclError aclrtStreamAbort(aclrtStream handle) {
  return abi::locked(__func__, [&] {
    const auto stream = runtime().stream(handle);
    require_not_capturing(*stream, "aborted");
    stream->faults = {};
    stream->faults.add(UINT64_MAX, {ACL_ERROR_RT_STREAM_ABORT, "the stream was aborted"});
    scheduler().cancel(stream);
  });
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode) {
  return abi::locked(__func__, [&] { set_failure_mode(stream, mode); });
}

aclError aclrtSetStreamAttribute(aclrtStream stream, aclrtStreamAttr attribute,
                                 aclrtStreamAttrValue* value) {
  return abi::locked(__func__, [&] {
    abi::require_release_9();
    non_null(value, "value");
    const int number = abi::as_int(attribute);
    if (number == ACL_STREAM_ATTR_FAILURE_MODE) return set_failure_mode(stream, value->failureMode);
    runtime().own_stream(stream);
    // This one only labels the records of CANN's profiler, of which there are none here.
    if (number == ACL_STREAM_ATTR_CACHE_OP_INFO) return;
    if (number < ACL_STREAM_ATTR_FAILURE_MODE || number > ACL_STREAM_ATTR_PRIORITY) {
      fail(ACL_ERROR_RT_PARAM_INVALID, number, " is not an aclrtStreamAttr");
    }
    refuse_as_gap("stream attribute ", number);
  });
}

aclError aclrtStreamGetId(aclrtStream stream, int32_t* id) {
  return abi::locked(__func__, [&] { *non_null(id, "id") = runtime().stream(stream)->id; });
}

aclError aclrtStreamGetFlags(aclrtStream stream, uint32_t* flags) {
  return abi::locked(__func__, [&] {
    abi::require_release_9();
    *non_null(flags, "flags") = runtime().stream(stream)->flags;
  });
}

aclError aclrtStreamGetPriority(aclrtStream stream, uint32_t* priority) {
  return abi::locked(__func__, [&] {
    abi::require_release_9();
    *non_null(priority, "priority") = runtime().stream(stream)->priority;
  });
}

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc function, void* user_data) {
  return abi::locked(__func__, [&](Lock& lock) {
    abi::require_release_9();
    non_null(function, "function");
    launch_host_function(lock, runtime().own_stream(stream), function, user_data);
  });
}

aclError aclrtLaunchCallback(aclrtCallback function, void* user_data,
                             aclrtCallbackBlockType block_type, aclrtStream stream) {
  return abi::locked(__func__, [&](Lock& lock) {
    non_null(function, "function");
    const int type = abi::as_int(block_type);
    if (type != ACL_CALLBACK_BLOCK && type != ACL_CALLBACK_NO_BLOCK) {
      fail(ACL_ERROR_INVALID_PARAM, type, " is not an aclrtCallbackBlockType");
    }
    launch_callback(lock, runtime().own_stream(stream), function, user_data,
                    type == ACL_CALLBACK_BLOCK);
  });
}

aclError aclrtSubscribeReport(uint64_t thread, aclrtStream stream) {
  return abi::locked(__func__, [&] { subscribe(*runtime().own_stream(stream), thread); });
}

aclError aclrtUnSubscribeReport(uint64_t thread, aclrtStream stream) {
  return abi::locked(__func__, [&] { unsubscribe(*runtime().own_stream(stream), thread); });
}

aclError aclrtProcessReport(int32_t timeout_ms) {
  return abi::locked(__func__, [&](Lock& lock) {
    if (timeout_ms == 0 || timeout_ms < -1) {
      fail(ACL_ERROR_INVALID_PARAM, "timeout is ", timeout_ms, "; pass milliseconds or -1");
    }
    process_report(lock, deadline_after(timeout_ms));
  });
}
