#include "device/task_group.h"

#include <algorithm>
#include <utility>

#include "device/capture.h"

namespace emu {

struct TaskGroup {
  std::weak_ptr<Graph> graph;
  size_t lane = 0;
  size_t first = 0;
  size_t count = 0;
  std::vector<Task> replacements;
};

namespace {

HandleTable<TaskGroup>& groups() { return immortal<HandleTable<TaskGroup>>(); }

void require_capturing(const Stream& stream) {
  if (!stream.capture) fail(ACL_ERROR_RT_STREAM_NOT_CAPTURED, "the stream is not capturing");
}

void require_no_open_group(const Stream& stream) {
  if (!stream.open_group) return;
  fail(ACL_ERROR_STREAM_TASK_GROUP_STATUS, "the stream has begun a task group or update already");
}

}  // namespace

void begin_task_group(Stream& stream) {
  require_capturing(stream);
  require_no_open_group(stream);
  const auto& graph = stream.capture->graph();
  const size_t lane = stream.capture->lane_of(stream);
  stream.open_group =
      std::make_shared<TaskGroup>(TaskGroup{graph, lane, graph->lanes[lane].tasks.size(), 0, {}});
}

void* end_task_group(Stream& stream) {
  require_capturing(stream);
  if (!stream.open_group) fail(ACL_ERROR_STREAM_TASK_GROUP_STATUS, "no task group has begun");
  TaskGroup& ended = *stream.open_group;
  ended.count = stream.capture->graph()->lanes[ended.lane].tasks.size() - ended.first;
  groups().erase_if([](const TaskGroup& group) { return group.graph.expired(); });
  return groups().add(std::exchange(stream.open_group, nullptr));
}

void begin_task_update(Stream& stream, const void* handle) {
  if (stream.capture) fail(ACL_ERROR_RT_STREAM_CAPTURED, "a capturing stream cannot update tasks");
  require_no_open_group(stream);
  const auto group = groups().find(handle);
  const auto graph = group ? group->graph.lock() : nullptr;
  if (!graph) fail(ACL_ERROR_RT_INVALID_HANDLE, handle, " is not a task group of a live graph");
  if (find_graph(graph->handle)->context != stream.context) {
    fail(ACL_ERROR_RT_MODEL_CONTEXT, "the graph was captured in another context");
  }
  stream.open_group = std::make_shared<TaskGroup>(*group);
}

void end_task_update(Lock& lock, const std::shared_ptr<Stream>& stream) {
  if (stream->capture || !stream->open_group) {
    fail(ACL_ERROR_STREAM_TASK_GROUP_STATUS, "no task update has begun");
  }
  const auto group = std::exchange(stream->open_group, nullptr);
  if (group->replacements.size() != group->count) {
    fail(ACL_ERROR_RT_MODEL_UPDATE_FAILED, "the update has ", group->replacements.size(),
         " launches, but the group has ", group->count);
  }
  scheduler().submit(lock, stream, Marker([group](bool cancelled) {
                       const auto graph = group->graph.lock();
                       if (cancelled || !graph) return;
                       std::copy(group->replacements.begin(), group->replacements.end(),
                                 graph->lanes[group->lane].tasks.begin() + group->first);
                     }));
}

void add_to_task_update(Stream& stream, Task task) {
  require_groupable(task);
  stream.open_group->replacements.push_back(std::move(task));
}

void require_groupable(const Task& task) {
  if (std::holds_alternative<std::shared_ptr<Work>>(task)) return;
  fail(ACL_ERROR_STREAM_TASK_GROUP_INTR, "a task group cannot hold events or callbacks");
}

}  // namespace emu
