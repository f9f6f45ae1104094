#include "observe/graph_tasks.h"

#include <dlfcn.h>

#include <cstring>

namespace pg {
namespace {

// The table of the library that runs our graphs, if that is the emulator.
const pyaclEmuGraphTimer* find_graph_timer() {
  const char* path = pg_library_of(reinterpret_cast<void*>(acl.aclmdlRIExecuteAsync));
  void* library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
  void* getter = library ? dlsym(library, "pyaclEmuGetGraphTimer") : nullptr;
  if (!getter || std::strcmp(pg_library_of(getter), path) != 0) return nullptr;
  return reinterpret_cast<decltype(&pyaclEmuGetGraphTimer)>(getter)();
}

const pyaclEmuGraphTimer* graph_timer() {
  static const auto* const timer = find_graph_timer();
  return timer;
}

}  // namespace

std::vector<Operand> operands_of(const std::vector<Access>& accesses) {
  std::vector<Operand> operands;
  for (const Access& access : accesses) {
    if (!access.is_implied) operands.push_back({access.mode, access.bytes(), access.outline});
  }
  return operands;
}

GraphTask GraphTask::of(const Stream& stream, const std::vector<Access>& accesses,
                        const char* label) {
  const auto* timer = graph_timer();
  return {label, operands_of(accesses), timer ? timer->latestWork(stream.handle()) : 0};
}

std::unique_ptr<TaskTimes> TaskTimes::of_next_launch(aclmdlRI graph) {
  void* log = graph_timer() ? graph_timer()->timeNextLaunch(graph) : nullptr;
  return log ? std::make_unique<TaskTimes>(log) : nullptr;
}

TaskTimes::~TaskTimes() { graph_timer()->destroy(log_); }

std::vector<pyaclEmuTaskTime> TaskTimes::read() const {
  std::vector<pyaclEmuTaskTime> times(graph_timer()->read(log_, nullptr, 0));
  graph_timer()->read(log_, times.data(), times.size());
  return times;
}

}  // namespace pg
