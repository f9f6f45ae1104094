// Four rows of 2 KB in UB, copied from GM, and a fifth that nothing writes. Row 0 is the result.
#pragma once

#include "c_api/asc_simd.h"
#include "kernel_operator.h"

using namespace AscendC;

struct Rows {
  static constexpr uint32_t kBytes = 2048;

  __aicore__ explicit Rows(__gm__ uint8_t* rows) {
    global.SetGlobalBuffer(rows);
    for (int row = 0; row < 5; ++row) pipe.InitBuffer(buffers[row], kBytes);
    for (int row = 0; row < 4; ++row) DataCopy(at<uint8_t>(row), global[row * kBytes], kBytes);
    PipeBarrier<PIPE_ALL>();
  }

  __aicore__ void copy_out() {
    PipeBarrier<PIPE_ALL>();
    DataCopy(global, at<uint8_t>(0), kBytes);
  }

  template <class T>
  __aicore__ LocalTensor<T> at(int row) {
    return buffers[row].Get<uint8_t>().template ReinterpretCast<T>();
  }

  template <class T>
  __aicore__ __ubuf__ T* ptr(int row) {
    return (__ubuf__ T*)at<uint8_t>(row).GetPhyAddr();
  }

  // Puts a number in the last 8 bytes of the result.
  __aicore__ void report(int64_t value) {
    PipeBarrier<PIPE_ALL>();
    at<int64_t>(0).SetValue(kBytes / 8 - 1, value);
  }

  TPipe pipe;
  TBuf<TPosition::VECCALC> buffers[5];
  GlobalTensor<uint8_t> global;
};
