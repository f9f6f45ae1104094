#include "aicore/polls.h"

#include "aicore/core.h"

namespace emu {
namespace {

// A block is stuck once it has polled for so long, without a pause in which it may have worked.
constexpr std::chrono::seconds kLongWait{5};

}  // namespace

void Polls::yield(bool is_waiting) {
  Core& core = this_core();
  const auto now = Clock::now();
  if (is_waiting) {
    if (now - last_wait_ > BlockScheduler::kPollingPause) first_wait_ = now;
    last_wait_ = now;
  }
  {
    const Core::Uninterrupted guard(core);
    BlockScheduler& scheduler = core.kernel().block_scheduler();
    if (is_waiting && now - first_wait_ > kLongWait)
      scheduler.note_stuck(pyacl::this_block().index);
    scheduler.give_way();
  }
  // The watchdog would seldom catch such a loop in the kernel's own code.
  if (now >= core.kernel().deadline()) core.abandon_block("");
}

}  // namespace emu
