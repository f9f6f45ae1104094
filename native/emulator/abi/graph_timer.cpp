// The table through which a trace learns when the tasks of a graph ran.
#include "abi/guard.h"
#include "device/capture.h"
#include "device/runtime.h"
#include "pyacl_emulator.h"

namespace emu {
namespace {

using SharedTaskLog = std::shared_ptr<TaskLog>;

uint64_t latest_captured_work(aclrtStream handle) {
  uint64_t work = 0;
  abi::locked("latestWork", [&] {
    const auto stream = runtime().stream(handle);
    if (const auto& capture = stream->capture) {
      work = capture->graph()->lanes[capture->lane_of(*stream)].latest_work;
    }
  });
  return work;
}

void* time_next_launch(void* graph) {
  void* handle = nullptr;
  abi::locked("timeNextLaunch", [&] {
    const auto log = std::make_shared<TaskLog>();
    find_graph(graph)->next_log = log;
    handle = new SharedTaskLog(log);
  });
  return handle;
}

size_t read_task_log(void* handle, pyaclEmuTaskTime* times, size_t room) {
  const auto nanoseconds = [](Clock::time_point time) {
    return std::chrono::nanoseconds(time.time_since_epoch()).count();
  };
  const TaskLog& log = **static_cast<SharedTaskLog*>(handle);
  const Lock lock = scheduler().lock();
  for (size_t i = 0; i < std::min(room, log.size()); ++i) {
    const TaskTime& task = log[i];
    times[i] = {task.work, task.lane, task.name.c_str(), nanoseconds(task.start),
                nanoseconds(task.end)};
  }
  return log.size();
}

void destroy_task_log(void* handle) { delete static_cast<SharedTaskLog*>(handle); }

}  // namespace
}  // namespace emu

const pyaclEmuGraphTimer* pyaclEmuGetGraphTimer() {
  static constexpr pyaclEmuGraphTimer kTimer{emu::latest_captured_work, emu::time_next_launch,
                                             emu::read_task_log, emu::destroy_task_log};
  return &kTimer;
}
