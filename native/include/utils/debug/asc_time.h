// The cycle counter, time stamps, and markers for the vendor's profilers.
#pragma once

#include <time.h>

#include "pyacl/kernel_runtime.h"

namespace pyacl {
// It counts cycles in a kernel, and is the C library's clock() outside one.
clock_t device_clock() noexcept;
}  // namespace pyacl

// A macro would break std::clock() and <ctime>, so the linker is told to take that instead.
extern "C" clock_t clock() noexcept __asm__("_ZN5pyacl12device_clockEv");

#ifndef PYACL_PURE_SIMT
#include "pyacl/simd/builtins.h"
#include "pyacl/simd/runtime/print.h"

inline void asc_time_stamp([[maybe_unused]] uint32_t desc_id) {
#ifdef ASCENDC_TIME_STAMP_ON
  pyacl::simd::print_time_stamp(desc_id);
#endif
}

// Only the vendor's profilers see these markers.
#define TRACE_START(...)
#define TRACE_STOP(...)
inline void asc_prof_start() {}
inline void asc_prof_stop() {}

#if __NPU_ARCH__ == 3510
template <pipe_t pipe = PIPE_S>
void asc_mark_stamp(uint16_t idx) {
  if (idx > 4095) pyacl::fault("asc_mark_stamp: idx is %d, but must be at most 4095", idx);
}
template <pipe_t pipe = PIPE_S, uint16_t idx>
void asc_mark_stamp() {
  static_assert(idx <= 4095, "asc_mark_stamp: idx must be at most 4095");
}
#endif
#endif
