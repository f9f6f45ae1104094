// The test controls of pyacl_emulator.h.
#include "abi/guard.h"
#include "device/event.h"
#include "device/runtime.h"
#include "device/settings.h"
#include "ops/framework/executor.h"
#include "pyacl_emulator.h"

using namespace emu;
using abi::non_null;

aclError pyaclEmuSelectSoc(const char* name) {
  return abi::locked(__func__, [&] {
    const Chip wanted = chip_named(name);
    if (runtime().context_count() > 0 && wanted.name != chip().name) {
      fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "a device is still open as ", chip().name,
           ", so the chip cannot change to ", wanted.name);
    }
    use_chip(wanted);
  });
}

aclError pyaclEmuReportGap(const char* function, const char* what) {
  return abi::guarded(function, [&] { refuse_as_gap(what); });
}

aclError pyaclEmuPauseStream(aclrtStream handle) {
  return abi::locked(__func__, [&] {
    const auto stream = runtime().stream(handle);
    if (stream->pauses++ == 0) stream->paused_from = stream->submitted();
  });
}

aclError pyaclEmuResumeStream(aclrtStream handle) {
  return abi::locked(__func__, [&] {
    const auto stream = runtime().stream(handle);
    if (stream->pauses == 0) fail(ACL_ERROR_RT_PARAM_INVALID, "the stream is not paused");
    --stream->pauses;
    scheduler().advance(stream);
    scheduler().notify();
  });
}

aclError pyaclEmuFailNext(const char* function, aclError code) {
  return pyaclEmuFailCall(function, 1, code);
}

aclError pyaclEmuFailCall(const char* function, uint64_t call, aclError code) {
  return abi::guarded(__func__, [&] {
    if (code == ACL_SUCCESS) fail(ACL_ERROR_INVALID_PARAM, "code is 0, which is no failure");
    if (call == 0) fail(ACL_ERROR_INVALID_PARAM, "call is 0, but the next call is number 1");
    abi::order_failure(non_null(function, "function"), call, code);
  });
}

aclError pyaclEmuCancelFailure(const char* function, uint64_t* call) {
  return abi::guarded(__func__, [&] {
    non_null(call, "call");
    *call = abi::cancel_failure(non_null(function, "function"));
  });
}

aclError pyaclEmuLiveObjects(const char** report) {
  return abi::locked(__func__, [&] {
    const std::pair<const char*, size_t> counts[] = {
        {"contexts", runtime().context_count()},
        {"streams", runtime().stream_count() - runtime().context_count()},
        {"events", events().count()},
        {"graphs", graphs().size()},
        {"device_allocations", memory().count(Place::kDevice)},
        {"host_allocations", memory().count(Place::kPinned) + memory().count(Place::kRegistered)},
        {"tensors", registry<aclTensor>().size()},
        {"scalars", registry<aclScalar>().size()},
        {"arrays", registry<aclIntArray>().size() + registry<aclFloatArray>().size() +
                       registry<aclBoolArray>().size()},
        {"lists", registry<aclTensorList>().size() + registry<aclScalarList>().size()},
        {"executors", registry<aclOpExecutor>().size()},
    };
    thread_local std::string text;
    text.clear();
    for (const auto& [kind, count] : counts) text += concat(kind, " ", count, "\n");
    *non_null(report, "report") = text.c_str();
  });
}
