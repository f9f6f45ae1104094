// A clock for each pipe of a core, ordered by the kernel's flags, queues and barriers.
#pragma once

#include "profile/launch.h"

namespace emu::profile {

class PipeClocks {
 public:
  // Slices are kept if `slices` is not null.
  void enter_block(std::vector<Slice>* slices);

  // The scalar pipe hands out all work, so none starts before its time. A copy frees its pipe
  // before its data has arrived, by `latency`.
  void work(Pipe pipe, const Time& time, const Line* line, const Time* latency = nullptr);
  // These return how long a pipe has to wait.
  double on_event(pyacl::PipeEvent event, Pipe from, Pipe to, int id);
  double wait_for(Pipe waiter, const Time& time);

  // When all of the pipe's work so far is over. kAll is for the whole block.
  Time done(Pipe pipe) const;
  const Time& busy(Pipe pipe) const { return busy_[int(pipe)]; }

 private:
  std::array<Time, kPipes> ready_, done_, busy_;
  std::map<Flag, Time> flags_;
  std::vector<Slice>* slices_ = nullptr;
  std::array<size_t, kPipes> latest_slice_{};
};

}  // namespace emu::profile
