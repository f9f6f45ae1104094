// Options of the process, of a context and of a device. Frameworks set them as they start.
#include "abi/guard.h"
#include "device/runtime.h"

using namespace emu;
using abi::non_null;

namespace {

// They are kept for the code that asks. The emulator's operators are deterministic and check their
// accesses under any of them.
struct ProcessOptions {
  std::map<int, int64_t> values;
};

int known_option(const aclSysParamOpt& option, aclSysParamOpt last) {
  const int number = abi::as_int(option);
  if (number >= ACL_OPT_DETERMINISTIC && number <= last) return number;
  fail(ACL_ERROR_INVALID_PARAM, "opt is ", number, "; it must lie in [0, ", int{last}, "]");
}

void store_option(std::map<int, int64_t>& options, int option, int64_t value) {
  const int64_t most = option == ACL_OPT_DETERMINISTIC ? 3 : 1;
  if (value < 0 || value > most) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "value is ", value, "; it must lie in [0, ", most, "]");
  }
  options[option] = value;
}

}  // namespace

aclError aclrtSetSysParamOpt(aclSysParamOpt option, int64_t value) {
  return abi::locked(__func__, [&] {
    const int number = known_option(option, ACL_OPT_ENABLE_KERNEL_EARLY_START);
    store_option(immortal<ProcessOptions>().values, number, value);
  });
}

aclError aclrtGetSysParamOpt(aclSysParamOpt option, int64_t* value) {
  return abi::locked(__func__, [&] {
    const int number = known_option(option, ACL_OPT_ENABLE_KERNEL_EARLY_START);
    *non_null(value, "value") = immortal<ProcessOptions>().values[number];
  });
}

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt option, int64_t value) {
  return abi::locked(__func__, [&] {
    const int number = known_option(option, ACL_OPT_STRONG_CONSISTENCY);
    store_option(runtime().current()->options, number, value);
  });
}

aclError aclrtCtxGetSysParamOpt(aclSysParamOpt option, int64_t* value) {
  return abi::locked(__func__, [&] {
    non_null(value, "value");
    const int number = known_option(option, ACL_OPT_STRONG_CONSISTENCY);
    const auto context = runtime().current();
    if (!context->options.count(number)) {
      fail(ACL_ERROR_RT_SYSPARAMOPT_NOT_SET, "option ", number,
           " has not been set in this context");
    }
    *value = context->options[number];
  });
}

aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode) {
  return abi::locked(__func__, [&] {
    const int number = abi::as_int(mode);
    if (number == ACL_RT_OVERFLOW_MODE_SATURATION) {
      refuse_as_gap("the saturation mode, in which overflows give no infinity");
    }
    if (number != ACL_RT_OVERFLOW_MODE_INFNAN) {
      fail(ACL_ERROR_RT_PARAM_INVALID, number, " is not an aclrtFloatOverflowMode");
    }
    runtime().current();
  });
}
