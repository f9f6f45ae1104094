// The API of AI CPU kernels, which are otherwise ordinary C++ with libc and the STL.
#pragma once

#include "pyacl/kernel_runtime.h"
#include "utils/debug/asc_assert.h"
#include "utils/debug/asc_printf.h"

namespace AscendC {

inline void DataStoreBarrier() {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (pyacl::kIsInstrumented) tell_observers(pyacl::Note::kStoreBarrier);
}

}  // namespace AscendC
