// The block's position, diagnostics and small helpers of the C++ API.
#pragma once

#include "pyacl/simd/basic/tensor.h"
#include "pyacl/simd/runtime/print.h"

namespace pyacl::simd {

template <class T>
void dump([[maybe_unused]] Space space, [[maybe_unused]] const T* data,
          [[maybe_unused]] uint32_t label, [[maybe_unused]] uint32_t count) {
  static_assert(type_of<T>() & kNumbers, "DumpTensor takes integers, half, bfloat16_t or float");
#if !defined(ASCENDC_DUMP) || ASCENDC_DUMP
  dump_tensor(space, type_of<T>(), data, label, count);
#endif
}

enum class TaskType { KERNEL_TYPE_AIV_ONLY };

}  // namespace pyacl::simd

// Types that need a cube core are left out, so that naming one fails to compile.
#define KERNEL_TASK_TYPE_DEFAULT(type) static_cast<void>(pyacl::simd::TaskType::type)

namespace AscendC {

inline int64_t GetBlockIdx() { return get_block_idx(); }
inline int64_t GetBlockNum() { return get_block_num(); }

// It resets masks and modes that the emulator has no way to change.
inline void InitSocState() {}

[[noreturn]] inline void Trap() { pyacl::fault("the kernel called Trap()"); }

template <class T>
void DumpTensor(const LocalTensor<T>& tensor, uint32_t label, uint32_t count) {
  pyacl::simd::dump(pyacl::Space::kUb, tensor.pyacl_data(), label, count);
}

template <class T>
void DumpTensor(const GlobalTensor<T>& tensor, uint32_t label, uint32_t count) {
  pyacl::simd::dump(pyacl::Space::kGm, tensor.GetPhyAddr(), label, count);
}

}  // namespace AscendC
