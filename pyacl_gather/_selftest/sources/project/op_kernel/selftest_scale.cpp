// Each block scales one row. The first also reports what the kernel was given.
#include "kernel_operator.h"
#include "selftest_scale_tiling.h"

using namespace AscendC;

__aicore__ inline void Scale(GM_ADDR x, GM_ADDR y, float factor) {
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, kRowLength * sizeof(DTYPE_X));
  const LocalTensor<DTYPE_X> row = buffer.Get<DTYPE_X>();
  GlobalTensor<DTYPE_X> from, to;
  from.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(x) + GetBlockIdx() * kRowLength);
  to.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(y) + GetBlockIdx() * kRowLength);
  DataCopy(row, from, kRowLength);
  PipeBarrier<PIPE_ALL>();
  Muls(row, row, static_cast<DTYPE_X>(factor), kRowLength);
  PipeBarrier<PIPE_ALL>();
  DataCopy(to, row, kRowLength);
  PipeBarrier<PIPE_ALL>();
}

extern "C" __global__ __aicore__ void selftest_scale(GM_ADDR x, GM_ADDR y, GM_ADDR facts,
                                                     GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(SelftestScaleTiling);
  GET_TILING_DATA(data, tiling);
  if (TILING_KEY_IS(1)) {
    Scale(x, y, data.factor);
  } else if (TILING_KEY_IS(2)) {
    Scale(x, y, -data.factor);
  }
  if (GetBlockIdx() != 0) return;

  GlobalTensor<uint64_t> out;
  out.SetGlobalBuffer(reinterpret_cast<__gm__ uint64_t*>(facts));
  for (uint32_t i = 0; i < kFigureCount; ++i) out.SetValue(i, data.figures[i]);
  out.SetValue(kFigureCount, reinterpret_cast<uint64_t>(workspace));
  out.SetValue(kFigureCount + 1, reinterpret_cast<uint64_t>(GetUserWorkspace(workspace)));
  out.SetValue(kFigureCount + 2, reinterpret_cast<uint64_t>(GetSysWorkSpacePtr()));
  DataCacheCleanAndInvalid<uint64_t, CacheLine::ENTIRE_DATA_CACHE>(out);
}
