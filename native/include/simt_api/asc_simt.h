// The SIMT API. It is empty on dav-2201, so that using any of it is an error there.
#pragma once

#if __NPU_ARCH__ == 3510
#include "pyacl/simt/atomics.h"
#include "pyacl/simt/math.h"
#include "pyacl/simt/warp.h"
#include "utils/debug/asc_assert.h"

// Every load and store here goes straight to memory.
template <class T>
T asc_ldcg(const T* address) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return *address;
}

template <class T>
void asc_stcg(T* address, pyacl::Like<T> value) {
  *address = value;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}
#endif
