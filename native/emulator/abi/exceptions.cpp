// Exception callbacks, and the ids by which they name a failed task.
#include "abi/guard.h"
#include "device/faults.h"

using namespace emu;
using abi::non_null;

namespace {

uint32_t field(const aclrtExceptionInfo* info, uint32_t aclrtExceptionInfo::* member) {
  return info ? info->*member : UINT32_MAX;
}

aclError change_registration(const char* function, aclrtExceptionInfoCallback callback,
                             bool is_on) {
  return abi::guarded(function, [&] {
    abi::require_release_9();
    register_exception_callback(non_null(callback, "callback", ACL_ERROR_RT_PARAM_INVALID), is_on);
  });
}

}  // namespace

aclError aclrtSetExceptionInfoCallback(aclrtExceptionInfoCallback callback) {
  return abi::guarded(__func__, [&] { set_exception_callback(callback); });
}

aclError aclrtExceptionInfoCallbackRegister(aclrtExceptionInfoCallback callback) {
  return change_registration(__func__, callback, true);
}

aclError aclrtExceptionInfoCallbackUnregister(aclrtExceptionInfoCallback callback) {
  return change_registration(__func__, callback, false);
}

uint32_t aclrtGetTaskIdFromExceptionInfo(const aclrtExceptionInfo* info) {
  return field(info, &aclrtExceptionInfo::task);
}

uint32_t aclrtGetStreamIdFromExceptionInfo(const aclrtExceptionInfo* info) {
  return field(info, &aclrtExceptionInfo::stream);
}

uint32_t aclrtGetThreadIdFromExceptionInfo(const aclrtExceptionInfo* info) {
  return field(info, &aclrtExceptionInfo::thread);
}

uint32_t aclrtGetDeviceIdFromExceptionInfo(const aclrtExceptionInfo* info) {
  return field(info, &aclrtExceptionInfo::device);
}

uint32_t aclrtGetErrorCodeFromExceptionInfo(const aclrtExceptionInfo* info) {
  return field(info, &aclrtExceptionInfo::code);
}

aclError aclrtGetThreadLastTaskId(uint32_t* task) {
  return abi::guarded(__func__, [&] { *non_null(task, "taskId") = Scheduler::last_task(); });
}
