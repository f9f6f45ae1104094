// Devices and contexts.
#include "abi/guard.h"
#include "device/runtime.h"
#include "device/settings.h"

using namespace emu;
using abi::non_null;

namespace {

int64_t device_attribute(int attribute) {
  const bool has_simt = chip().traits().has_simt;
  switch (attribute) {
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM:
      return chip().ai_cores;
    case ACL_DEV_ATTR_VECTOR_CORE_NUM:
      return chip().vector_cores;
    case ACL_DEV_ATTR_WARP_SIZE:
      return has_simt ? 32 : 0;
    case ACL_DEV_ATTR_MAX_THREAD_PER_VECTOR_CORE:
    case ACL_DEV_ATTR_MAX_THREADS_PER_BLOCK:
      return has_simt ? 2048 : 0;
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE:  // What SIMT kernels may use, not the size of UB.
      return has_simt ? 216 * 1024 : 0;
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE:
      return static_cast<int64_t>(settings().device_bytes);
    case ACL_DEV_ATTR_L2_CACHE_SIZE:
      if (const Memories* memories = find_memories(chip().name.c_str()))
        return memories->l2_mib << 20;
      break;
    case ACL_DEV_ATTR_NPU_ARCH:
      return static_cast<int64_t>(chip().arch);
  }
  fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the emulator has no figure for attribute ", attribute);
}

// No limit can be set, so these are all that the chip has.
uint32_t usable_cores(const aclrtDevResLimitType& type) {
  const int number = abi::as_int(type);
  if (number == ACL_RT_DEV_RES_CUBE_CORE) return chip().ai_cores;
  if (number == ACL_RT_DEV_RES_VECTOR_CORE) return chip().vector_cores;
  fail(ACL_ERROR_RT_PARAM_INVALID, number, " is not an aclrtDevResLimitType");
}

}  // namespace

aclError aclrtGetDeviceCount(uint32_t* count) {
  return abi::guarded(__func__, [&] {
    non_null(count, "count");
    if (settings().devices == 0) fail(ACL_ERROR_RT_NO_DEVICE, "no device is visible");
    *count = settings().devices;
  });
}

const char* aclrtGetSocName() {
  return abi::created(__func__, [] { return settings().devices ? chip().name.c_str() : nullptr; });
}

aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo what, int64_t* value) {
  return abi::guarded(__func__, [&] {
    non_null(value, "value");
    require_device(device);
    switch (abi::as_int(what)) {
      case ACL_DEVICE_INFO_AI_CORE_NUM:
        return *value = chip().ai_cores;
      case ACL_DEVICE_INFO_VECTOR_CORE_NUM:
        return *value = chip().vector_cores;
      case ACL_DEVICE_INFO_L2_SIZE:
        return *value = device_attribute(ACL_DEV_ATTR_L2_CACHE_SIZE);
      default:
        fail(ACL_ERROR_INVALID_PARAM, abi::as_int(what), " is not an aclDeviceInfo");
    }
  });
}

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr what, int64_t* value) {
  return abi::guarded(__func__, [&] {
    abi::require_release_9();
    non_null(value, "value");
    require_device(device);
    *value = device_attribute(abi::as_int(what));
  });
}

aclError aclrtGetDeviceResLimit(int32_t device, aclrtDevResLimitType type, uint32_t* value) {
  return abi::guarded(__func__, [&] {
    abi::require_release_9();
    require_device(device);
    *non_null(value, "value") = usable_cores(type);
  });
}

aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t* value) {
  return abi::locked(__func__, [&] {
    abi::require_release_9();
    runtime().current();
    *non_null(value, "value") = usable_cores(type);
  });
}

// A kernel cannot reach another device's memory here. Copies between devices need no such access.
aclError aclrtDeviceCanAccessPeer(int32_t* can_access, int32_t device, int32_t peer) {
  return abi::guarded(__func__, [&] {
    non_null(can_access, "canAccessPeer");
    require_device(device);
    require_device(peer);
    if (device == peer) fail(ACL_ERROR_INVALID_PARAM, "device ", device, " is no peer of itself");
    *can_access = 0;
  });
}

aclError aclrtGetRunMode(aclrtRunMode* mode) {
  return abi::guarded(__func__, [&] { *non_null(mode, "mode") = ACL_HOST; });
}

aclError aclrtSetDevice(int32_t device) {
  return abi::locked(__func__, [&] {
    abi::forbid_fork();
    runtime().set_device(device);
  });
}

aclError aclrtGetDevice(int32_t* device) {
  return abi::locked(__func__, [&] {
    non_null(device, "deviceId");
    *device = runtime().current()->device;
  });
}

aclError aclrtResetDevice(int32_t device) {
  return abi::locked(__func__, [&](Lock& lock) { runtime().reset_device(lock, device, false); });
}

aclError aclrtResetDeviceForce(int32_t device) {
  return abi::locked(__func__, [&](Lock& lock) { runtime().reset_device(lock, device, true); });
}

aclError aclrtSynchronizeDevice() {
  return abi::locked(__func__, [](Lock& lock) { synchronize(lock, runtime().current()->streams); });
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout_ms) {
  return abi::locked(__func__, [&](Lock& lock) {
    const auto deadline = deadline_after(timeout_ms);
    synchronize(lock, runtime().current()->streams, deadline);
  });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t device) {
  return abi::locked(__func__, [&] {
    abi::forbid_fork();
    non_null(context, "context");
    *context = runtime().create_context(device);
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return abi::locked(
      __func__, [&](Lock& lock) { runtime().destroy_context(lock, non_null(context, "context")); });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return abi::locked(__func__, [&] { runtime().set_current(non_null(context, "context")); });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  return abi::locked(__func__, [&] {
    non_null(context, "context");
    *context = runtime().current()->handle;
  });
}

aclError aclrtGetPrimaryCtxState(int32_t device, uint32_t* flags, int32_t* is_active) {
  return abi::locked(__func__, [&] {
    abi::require_release_9();
    if (flags) fail(ACL_ERROR_INVALID_PARAM, "flags is reserved; pass NULL");
    require_device(device);
    *non_null(is_active, "active") = runtime().is_set(device);
  });
}

aclError aclrtCtxGetCurrentDefaultStream(aclrtStream* stream) {
  return abi::locked(__func__, [&] {
    abi::require_release_9();
    non_null(stream, "stream");
    *stream = runtime().stream(nullptr)->handle;
  });
}
