#include "aicore/polls.h"

#include "aicore/core.h"

namespace emu {

void Polls::yield() {
  Core& core = this_core();
  {
    const Core::Uninterrupted guard(core);
    core.kernel().block_scheduler().give_way();
  }
  // The watchdog would seldom catch such a loop in the kernel's own code.
  if (Clock::now() >= core.kernel().deadline()) core.abandon_block("");
}

}  // namespace emu
