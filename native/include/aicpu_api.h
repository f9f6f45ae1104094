// The API of AI CPU kernels, which are otherwise ordinary C++ with libc and the STL.
#pragma once

#include "utils/debug/asc_assert.h"
#include "utils/debug/asc_printf.h"

namespace AscendC {

inline void DataStoreBarrier() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

}  // namespace AscendC
