// aclprof: the calls must pair up, but nothing is recorded.
#include <set>

#include "abi/binaries.h"
#include "acl/acl_prof.h"

using namespace emu;
using abi::handles;
using abi::non_null;

namespace {

struct ProfilingConfig {
  bool is_started = false;
};

struct ProfilingStamp {};

// Under the scheduler's lock.
struct Profiling {
  bool is_initialized = false;
  uint32_t last_range = 0;
  std::set<uint32_t> open_ranges;
};

// How many ranges a thread has pushed, in each of the two ways.
struct PushedRanges {
  size_t with_stamp = 0, with_attributes = 0;
};

void pop_range(size_t& depth) {
  if (depth == 0) fail(ACL_ERROR_INVALID_PARAM, "this thread has pushed no range");
  --depth;
}

void require_profiling() {
  if (!immortal<Profiling>().is_initialized) fail(ACL_ERROR_PROF_NOT_RUN, "call aclprofInit first");
}

void require_stamp(void* stamp) { handles<ProfilingStamp>().get(stamp, "stamp"); }

}  // namespace

aclError aclprofInit(const char* path, size_t) {
  return abi::locked(__func__, [&] {
    non_null(path, "profilerResultPath");
    if (std::exchange(immortal<Profiling>().is_initialized, true)) {
      fail(ACL_ERROR_REPEAT_INITIALIZE, "call aclprofFinalize first");
    }
    std::fputs("aclprofInit: the emulator writes no profiling data\n", stderr);
  });
}

aclError aclprofFinalize() {
  return abi::locked(__func__, [] {
    require_profiling();
    immortal<Profiling>().is_initialized = false;
  });
}

aclprofConfig* aclprofCreateConfig(uint32_t* devices, uint32_t count, aclprofAicoreMetrics,
                                   const aclprofAicoreEvents*, uint64_t) {
  return abi::created(__func__, [&] {
    if (count) non_null(devices, "deviceIdList");
    return static_cast<aclprofConfig*>(handles<ProfilingConfig>().add({}));
  });
}

aclError aclprofDestroyConfig(const aclprofConfig* config) {
  return abi::guarded(__func__, [&] {
    handles<ProfilingConfig>().get(config, "profilerConfig");
    handles<ProfilingConfig>().erase(config);
  });
}

aclError aclprofStart(const aclprofConfig* config) {
  return abi::locked(__func__, [&] {
    require_profiling();
    if (std::exchange(handles<ProfilingConfig>().get(config, "profilerConfig")->is_started, true)) {
      fail(ACL_ERROR_PROF_ALREADY_RUN, "call aclprofStop first");
    }
  });
}

aclError aclprofStop(const aclprofConfig* config) {
  return abi::locked(__func__, [&] {
    const auto found = handles<ProfilingConfig>().get(config, "profilerConfig");
    if (!std::exchange(found->is_started, false)) {
      fail(ACL_ERROR_PROF_NOT_RUN, "call aclprofStart first");
    }
  });
}

void* aclprofCreateStamp() {
  return abi::created(__func__, [] { return handles<ProfilingStamp>().add({}); });
}

void aclprofDestroyStamp(void* stamp) { handles<ProfilingStamp>().erase(stamp); }

aclError aclprofSetStampTraceMessage(void* stamp, const char* message, uint32_t) {
  return abi::guarded(__func__, [&] {
    require_stamp(stamp);
    non_null(message, "msg");
  });
}

aclError aclprofMark(void* stamp) {
  return abi::guarded(__func__, [&] { require_stamp(stamp); });
}

aclError aclprofMarkEx(const char* message, size_t, aclrtStream) {
  return abi::guarded(__func__, [&] { non_null(message, "msg"); });
}

aclError aclprofPush(void* stamp) {
  return abi::guarded(__func__, [&] {
    require_stamp(stamp);
    ++per_thread<PushedRanges>().with_stamp;
  });
}

aclError aclprofPop() {
  return abi::guarded(__func__, [] { pop_range(per_thread<PushedRanges>().with_stamp); });
}

aclError aclprofRangeStart(void* stamp, uint32_t* range) {
  return abi::locked(__func__, [&] {
    require_stamp(stamp);
    Profiling& profiling = immortal<Profiling>();
    *non_null(range, "rangeId") = ++profiling.last_range;
    profiling.open_ranges.insert(*range);
  });
}

aclError aclprofRangeStop(uint32_t range) {
  return abi::locked(__func__, [&] {
    if (immortal<Profiling>().open_ranges.erase(range)) return;
    fail(ACL_ERROR_INVALID_PARAM, "rangeId is ", range, ", which is no open range");
  });
}

uint64_t aclprofStr2Id(const char* message) {
  return message ? std::hash<std::string_view>()(message) : UINT64_MAX;
}

aclError aclprofRangePushEx(aclprofEventAttributes* attributes) {
  return abi::guarded(__func__, [&] {
    non_null(non_null(attributes, "attr")->message.tensorInfo, "attr->message.tensorInfo");
    ++per_thread<PushedRanges>().with_attributes;
  });
}

aclError aclprofRangePop() {
  return abi::guarded(__func__, [] { pop_range(per_thread<PushedRanges>().with_attributes); });
}
