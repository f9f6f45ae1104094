// Flags between pipes, for kernels that place their own buffers.
#pragma once
#include "kernel_operator.h"

// Makes one pipe wait for all that another has been given so far.
template <AscendC::HardEvent kEvent>
__aicore__ inline void Order(int32_t id = 0) {
  AscendC::SetFlag<kEvent>(id);
  AscendC::WaitFlag<kEvent>(id);
}

// Marks the inputs and the output of each set of buffers as free, before the first tile.
template <int32_t kSets>
__aicore__ inline void ReleaseBuffers() {
  for (int32_t set = 0; set < kSets; ++set) {
    AscendC::SetFlag<AscendC::HardEvent::V_MTE2>(set);
    AscendC::SetFlag<AscendC::HardEvent::MTE3_V>(set);
  }
}

// Waits until they are all free again, so that no flag stays set.
template <int32_t kSets>
__aicore__ inline void AwaitBuffers() {
  for (int32_t set = 0; set < kSets; ++set) {
    AscendC::WaitFlag<AscendC::HardEvent::V_MTE2>(set);
    AscendC::WaitFlag<AscendC::HardEvent::MTE3_V>(set);
  }
}
