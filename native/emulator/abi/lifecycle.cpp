// Start-up, versions and error text.
#include "device/lifecycle.h"

#include <cstdlib>

#include "abi/guard.h"
#include "aclnn/aclnn_base.h"
#include "device/runtime.h"
#include "device/settings.h"

using namespace emu;
using abi::non_null;

namespace {

const aclCANNPackageVersion& installed_version() {
  static constexpr aclCANNPackageVersion kOld{"8.1.RC1", "8", "1", "RC1", "0", ""};
  static constexpr aclCANNPackageVersion kNew{"9.1.0", "9", "1", "0", "0", ""};
  if (!std::getenv("ASCEND_HOME_PATH")) fail(ACL_ERROR_INVALID_FILE, "ASCEND_HOME_PATH is not set");
  return settings().release_8_1 ? kOld : kNew;
}

aclError last_error(const aclrtLastErrLevel& level, bool clear) {
  if (abi::as_int(level) != ACL_RT_THREAD_LEVEL) return ACL_ERROR_INVALID_PARAM;
  return abi::last_runtime_error(clear);
}

}  // namespace

aclError aclInit(const char* config_path) {
  return abi::locked(__func__, [&] {
    abi::forbid_fork();
    initialize(config_path);
  });
}

aclError aclFinalize() { return abi::locked(__func__, finalize); }

aclError aclFinalizeReference(uint64_t* remaining) {
  return abi::locked(__func__, [&] {
    abi::require_release_9();
    const uint64_t left = drop_reference();
    if (remaining) *remaining = left;
  });
}

// The emulated operators have no state to set up or tear down.
aclnnStatus aclnnInit(const char*) { return abi::guarded(__func__, chip); }

aclnnStatus aclnnFinalize() {
  return abi::guarded(__func__, [] {});
}

aclError aclrtGetVersion(int32_t* major, int32_t* minor, int32_t* patch) {
  return abi::guarded(__func__, [&] {
    *non_null(major, "major") = ACL_MAJOR_VERSION;
    *non_null(minor, "minor") = settings().release_8_1 ? 13 : ACL_MINOR_VERSION;
    *non_null(patch, "patch") = ACL_PATCH_VERSION;
  });
}

aclError aclsysGetCANNVersion(aclCANNPackageName package, aclCANNPackageVersion* version) {
  return abi::guarded(__func__, [&] {
    non_null(version, "version");
    const int number = abi::as_int(package);
    if (number < ACL_PKG_NAME_CANN || number > ACL_PKG_NAME_DRIVER) {
      fail(ACL_ERROR_INVALID_PARAM, number, " is not an aclCANNPackageName");
    }
    *version = installed_version();
  });
}

aclError aclsysGetVersionStr(char* package, char* version) {
  return abi::guarded(__func__, [&] {
    abi::require_release_9();
    non_null(package, "package");
    non_null(version, "version");
    std::strcpy(version, installed_version().version);
  });
}

const char* aclGetRecentErrMsg() {
  struct HandedOut {
    std::string text;
  };
  std::string text = abi::take_error_text();
  if (text.empty()) return nullptr;
  if (!abi::is_forked_child()) {
    const Lock lock = scheduler().lock();
    if (!runtime().has_current()) {
      text += "[aclGetRecentErrMsg] this thread has no context, so the device was not asked.\n";
    }
  }
  return (per_thread<HandedOut>().text = text).c_str();
}

aclError aclrtGetLastError(aclrtLastErrLevel level) { return last_error(level, true); }

aclError aclrtPeekAtLastError(aclrtLastErrLevel level) { return last_error(level, false); }
