// Runs of captured launches that can be replaced later. Needs the scheduler's lock.
#pragma once

#include "device/graph.h"

namespace emu {

void begin_task_group(Stream& stream);
void* end_task_group(Stream& stream);
// Until the update ends, the stream's launches do not run: they take the places of the group's.
void begin_task_update(Stream& stream, const void* group);
void end_task_update(Lock& lock, const std::shared_ptr<Stream>& stream);
void add_to_task_update(Stream& stream, Task task);
void require_groupable(const Task& task);

}  // namespace emu
