// What the kernels in the C++ API share.
#pragma once

#include "kernel_operator.h"

// This block's part of `count` items. The parts differ by at most one item, and may be empty.
struct Share {
  __aicore__ inline explicit Share(uint64_t count)
      : Share(count, static_cast<uint64_t>(AscendC::GetBlockNum())) {}

  // Among the first `blocks` blocks, of which this must be one.
  __aicore__ inline Share(uint64_t count, uint64_t blocks) {
    const uint64_t block = static_cast<uint64_t>(AscendC::GetBlockIdx());
    const uint64_t each = count / blocks;
    const uint64_t spare = count % blocks;
    begin = block * each + (block < spare ? block : spare);
    end = begin + each + (block < spare ? 1 : 0);
  }

  uint64_t begin;
  uint64_t end;
};

// Whether a tiling has no work for this block. An all-zero tiling has none for any.
__aicore__ inline bool IsSpare(uint32_t cores) {
  return AscendC::GetBlockIdx() >= static_cast<int64_t>(cores);
}

// Holds the event's second pipe until the first has finished its earlier work.
template <AscendC::HardEvent kEvent>
__aicore__ inline void Order(AscendC::TPipe& pipe) {
  const event_t id = static_cast<event_t>(pipe.FetchEventID(kEvent));
  AscendC::SetFlag<kEvent>(id);
  AscendC::WaitFlag<kEvent>(id);
}

// Unlike DataCopy, these two move any number of bytes.
template <typename T>
__aicore__ inline void CopyIn(const AscendC::LocalTensor<T>& to,
                              const AscendC::GlobalTensor<T>& from, uint32_t bytes) {
  AscendC::DataCopyPad(to, from, AscendC::DataCopyExtParams{1, bytes, 0, 0, 0},
                       AscendC::DataCopyPadExtParams<T>{false, 0, 0, 0});
}

// In UB each piece starts on 32 bytes. In GM they follow each other.
template <typename T>
__aicore__ inline void CopyOut(const AscendC::GlobalTensor<T>& to,
                               const AscendC::LocalTensor<T>& from, uint32_t bytes,
                               uint16_t pieces = 1) {
  AscendC::DataCopyPad(to, from, AscendC::DataCopyExtParams{pieces, bytes, 0, 0, 0});
}
