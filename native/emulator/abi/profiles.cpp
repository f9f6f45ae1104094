// The profiler's controls, and PYACL_GATHER_PROFILE.
#include <unistd.h>

#include <cstdlib>

#include "abi/guard.h"
#include "device/handles.h"
#include "profile/session.h"
#include "pyacl_emulator.h"

using namespace emu;

namespace {

[[gnu::constructor]] void profile_whole_program() {
  const char* path = std::getenv("PYACL_GATHER_PROFILE");
  try {
    if (path && *path) profile::profile_into(path);
  } catch (const Error& error) {
    std::fprintf(stderr, "%s\n", error.text.c_str());
    _exit(2);
  }
}

}  // namespace

aclError pyaclEmuBeginProfile(uint64_t* name) {
  return abi::guarded(__func__,
                      [&] { *abi::non_null(name, "profile") = profile::begin_profile(); });
}

aclError pyaclEmuEndProfile(uint64_t name, const char** records) {
  return abi::guarded(__func__, [&] {
    struct HandedOut : std::string {};
    std::string& text = per_thread<HandedOut>();
    abi::non_null(records, "records");
    text = profile::end_profile(name);
    *records = text.c_str();
  });
}

aclError pyaclEmuUseCosts(const double* costs, size_t count) {
  return abi::guarded(
      __func__, [&] { profile::use_costs(count ? abi::non_null(costs, "costs") : costs, count); });
}
