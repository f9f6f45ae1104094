// Dumps, markers and the checks of the vendor's CPU mode.
#pragma once

#include "pyacl/simd/basic/tensor.h"
#include "utils/debug/asc_dump.h"
#include "utils/debug/asc_time.h"

// A device compiles nothing of these, so their arguments need not even be valid.
#ifndef ASSERT
#define ASSERT(...)
#endif
#undef ASCENDC_ASSERT
#define ASCENDC_ASSERT(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define KERNEL_LOG(...)

namespace AscendC {

[[noreturn]] inline void Trap() { pyacl::fault("the kernel called Trap()"); }

template <class T>
void DumpTensor(const LocalTensor<T>& tensor, uint32_t desc, uint32_t dumpSize,
                const ShapeInfo& shapeInfo = {}) {
  pyacl::simd::dump("DumpTensor", pyacl::simd::Dumped::kUb, tensor.pyacl_data(), desc, dumpSize,
                    shapeInfo.shape, shapeInfo.shapeDim);
}

template <class T>
void DumpTensor(const GlobalTensor<T>& tensor, uint32_t desc, uint32_t dumpSize,
                const ShapeInfo& shapeInfo = {}) {
  pyacl::simd::dump("DumpTensor", pyacl::simd::Dumped::kGm, tensor.GetPhyAddr(), desc, dumpSize,
                    shapeInfo.shape, shapeInfo.shapeDim);
}

template <class T>
void DumpAccChkPoint(const LocalTensor<T>& tensor, uint32_t index, uint32_t countOff,
                     uint32_t dumpSize) {
  DumpTensor(tensor[countOff], index, dumpSize);
}

template <class T>
void DumpAccChkPoint(const GlobalTensor<T>& tensor, uint32_t index, uint32_t countOff,
                     uint32_t dumpSize) {
  DumpTensor(tensor[countOff], index, dumpSize);
}

inline void PrintTimeStamp(uint32_t descId) { asc_time_stamp(descId); }

inline void MetricsProfStart() { asc_prof_start(); }
inline void MetricsProfStop() { asc_prof_stop(); }

#if __NPU_ARCH__ == 3510
template <pipe_t pipe>
void MarkStamp(uint16_t index) {
  asc_mark_stamp<pipe>(index);
}
template <pipe_t pipe, uint16_t index>
void MarkStamp() {
  asc_mark_stamp<pipe, index>();
}
#endif

}  // namespace AscendC
