// Capturing and launching graphs.
#include "abi/guard.h"
#include "device/capture.h"
#include "device/runtime.h"
#include "device/task_group.h"

using namespace emu;
using abi::non_null;

namespace {

aclmdlRICaptureMode checked(const aclmdlRICaptureMode& mode) {
  const int number = abi::as_int(mode);
  if (number < ACL_MODEL_RI_CAPTURE_MODE_GLOBAL || number > ACL_MODEL_RI_CAPTURE_MODE_RELAXED) {
    fail(ACL_ERROR_RT_PARAM_INVALID, number, " is not an aclmdlRICaptureMode");
  }
  return mode;
}

std::shared_ptr<Stream> named_stream(aclrtStream handle) {
  return runtime().own_stream(non_null(handle, "stream"));
}

}  // namespace

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode) {
  return abi::locked(__func__, [&] {
    const auto origin = named_stream(stream);
    Capture::begin(origin, checked(mode));
  });
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status,
                                aclmdlRI* graph) {
  return abi::locked(__func__, [&] {
    if (!status && !graph) fail(ACL_ERROR_INVALID_PARAM, "status and modelRI are both NULL");
    const auto capture = runtime().own_stream(stream)->capture;
    if (graph) *graph = capture ? capture->graph()->handle : nullptr;
    if (!status) return;
    *status = !capture                ? ACL_MODEL_RI_CAPTURE_STATUS_NONE
              : capture->is_spoiled() ? ACL_MODEL_RI_CAPTURE_STATUS_INVALIDATED
                                      : ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE;
  });
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* graph) {
  return abi::locked(__func__, [&] {
    *non_null(graph, "modelRI") = nullptr;
    *graph = Capture::end(*named_stream(stream));
  });
}

aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode) {
  return abi::guarded(__func__,
                      [&] { *mode = exchange_thread_mode(checked(*non_null(mode, "mode"))); });
}

aclError aclmdlRICaptureTaskGrpBegin(aclrtStream stream) {
  return abi::locked(__func__, [&] { begin_task_group(*named_stream(stream)); });
}

aclError aclmdlRICaptureTaskGrpEnd(aclrtStream stream, aclrtTaskGrp* group) {
  return abi::locked(__func__, [&] {
    non_null(group, "handle");
    *group = end_task_group(*named_stream(stream));
  });
}

aclError aclmdlRICaptureTaskUpdateBegin(aclrtStream stream, aclrtTaskGrp group) {
  return abi::locked(__func__, [&] {
    non_null(group, "handle");
    begin_task_update(*named_stream(stream), group);
  });
}

aclError aclmdlRICaptureTaskUpdateEnd(aclrtStream stream) {
  return abi::locked(__func__, [&](Lock& lock) { end_task_update(lock, named_stream(stream)); });
}

aclError aclmdlRIExecuteAsync(aclmdlRI handle, aclrtStream stream) {
  return abi::locked(__func__, [&](Lock& lock) {
    const auto graph = find_graph(handle);
    graph->launch(lock, runtime().own_stream(stream));
  });
}

aclError aclmdlRIDestroy(aclmdlRI graph) {
  return abi::locked(__func__, [&] { destroy_graph(graph); });
}
