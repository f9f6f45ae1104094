// Runs a test's instruction on four buffers of UB. See reorder_support.py.
#pragma once

#include "../../dialect/simd_support.h"
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kRow = 16384;
constexpr bool kIs3510 = __NPU_ARCH__ == 3510;

template <class T>
struct Operands {
  LocalTensor<T> dst, a, b, work;
  LocalTensor<uint8_t> tmp;
  LocalTensor<uint32_t> indices;  // The same memory as b.
};

// Loads `loaded` bytes of a, and all of the others. Stores the first `stored` of the four.
template <class Function>
__aicore__ inline void on_rows(GM_ADDR rows, int loaded, int stored, int type, Function function) {
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffers[4];
  GlobalTensor<uint8_t> memory;
  memory.SetGlobalBuffer(rows);
  for (int i = 0; i < 4; ++i) {
    pipe.InitBuffer(buffers[i], kRow);
    DataCopy(buffers[i].Get<uint8_t>(), memory[i * kRow], i == 1 ? loaded : kRow);
  }
  PipeBarrier<PIPE_ALL>();
  with_type(type, [&](auto zero) {
    using T = decltype(zero);
    function(zero, Operands<T>{buffers[0].Get<T>(), buffers[1].Get<T>(), buffers[2].Get<T>(),
                               buffers[3].Get<T>(), buffers[3].Get<uint8_t>(),
                               buffers[2].Get<uint32_t>()});
  });
  PipeBarrier<PIPE_ALL>();
  for (int i = 0; i < stored; ++i) DataCopy(memory[i * kRow], buffers[i].Get<uint8_t>(), kRow);
}

// A kernel whose body sees the element type T, the operands `t`, a selector and the numbers `p`.
#define BODY(name)   \
  template <class T> \
  __aicore__ inline void name##_body(Operands<T> t, int which, __gm__ int64_t* p)
#define RUN(name) \
  on_rows(rows, loaded, stored, type, [&](auto, auto t) { name##_body(t, which, p); })

template <class T>
__aicore__ inline __ubuf__ T* pointer(const LocalTensor<T>& tensor) {
  return (__ubuf__ T*)tensor.GetPhyAddr();
}
