// What a trace can show of the inside of a graph.
#pragma once

#include <memory>
#include <vector>

#include "observe/checker.h"
#include "stream/stream.h"

namespace pg {

// An array that some work uses. Unlike an Access, it keeps no memory alive.
struct Operand {
  Mode mode;
  size_t bytes;
  Outline outline;
};

std::vector<Operand> operands_of(const std::vector<Access>& accesses);

// A captured submission.
struct GraphTask {
  // Call behind its ACL call, with the stream's turn.
  static GraphTask of(const Stream& stream, const std::vector<Access>& accesses, const char* label);

  const char* label;
  std::vector<Operand> operands;
  uint64_t work;  // What the emulator calls the stream's latest work. 0 on a device.
};

// The times of the tasks in one launch. Only the emulator has them: on a device, an event that is
// recorded in a capture gets no time stamp from a replay.
class TaskTimes {
 public:
  // Times the graph's next launch. Null on a device.
  static std::unique_ptr<TaskTimes> of_next_launch(aclmdlRI graph);
  explicit TaskTimes(void* log) : log_(log) {}
  TaskTimes(const TaskTimes&) = delete;
  ~TaskTimes();

  // Those that have finished. The names last as long as this object.
  std::vector<pyaclEmuTaskTime> read() const;

 private:
  void* const log_;
};

}  // namespace pg
