// System variables and workspaces of the C++ API.
#pragma once

#include "pyacl/simd/basic/control.h"
#include "pyacl/simd/basic/debug.h"
#include "pyacl/simd/basic/layout.h"
#include "pyacl/simd/basic/repeat_params.h"
#include "pyacl/simd/basic/scalar.h"
#include "pyacl/simd/basic/tensor_list.h"
#include "pyacl/simd/runtime/comparison.h"
#include "utils/base/sys_constants.h"

inline uint8_t* GetSysWorkSpacePtr() { return pyacl::simd::system_workspace(); }
#ifdef PYACL_OPERATOR_KERNEL
inline void SetSysWorkSpacePtr(uint8_t*) {}  // An operator's is always that of its launch.
#else
inline void SetSysWorkSpacePtr(uint8_t* workspace) { pyacl::simd::system_workspace() = workspace; }
#endif

namespace AscendC {

inline int64_t GetBlockIdx() { return pyacl::this_block().index; }
inline int64_t GetBlockNum() { return get_block_num(); }
inline int64_t GetSubBlockIdx() { return get_subblockid(); }
inline int64_t GetSubBlockNum() { return get_subblockdim(); }
inline int64_t GetTaskRatio() { return get_subblockdim(); }
inline int64_t GetTaskRation() { return get_subblockdim(); }

inline int64_t GetSystemCycle() { return pyacl::simd::system_cycle(); }
inline int64_t GetProgramCounter() { return pyacl::simd::program_counter(); }
inline void GetArchVersion(uint32_t& coreVersion) { coreVersion = pyacl::simd::arch_version(); }
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }

#if __NPU_ARCH__ == 3510
constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
inline uint32_t GetRuntimeUBSize() { return pyacl::simd::runtime_ub_bytes(); }

template <int count = 1>
void Nop() {
  if (count > 0) pipe_barrier(PIPE_ALL);
}
#endif

inline void InitSocState() { pyacl::simd::init_soc_state(); }

inline void SetSysWorkspaceForce(uint8_t* workspace) { SetSysWorkSpacePtr(workspace); }
inline void SetSysWorkspace(uint8_t* workspace) {
  if (!GetSysWorkSpacePtr()) SetSysWorkSpacePtr(workspace);
}
// Unless the kernel has set another, the system's workspace is at the start of `workspace`.
inline uint8_t* GetUserWorkspace(uint8_t* workspace) {
  return (GetSysWorkSpacePtr() ? GetSysWorkSpacePtr() : workspace) + RESERVED_WORKSPACE;
}

// The reference does not list it, but its examples use it.
struct AscendCUtils {
  static int32_t GetBitSize(int32_t byteSize) { return byteSize * ONE_BYTE_BIT_SIZE; }
  static int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
  static int32_t GetC0Count(int32_t dtypeSize) { return DEFAULT_C0_SIZE / dtypeSize; }
  static int32_t GetDefaultBlockNum() { return DEFAULT_BLK_NUM; }
#if __NPU_ARCH__ == 2201
  static int64_t GetRsvdCnt() { return pyacl::simd::gathered_count(); }
#endif
  // 1 keeps infinities and NaN, and anything else saturates them.
  static void SetOverflow(uint64_t ctrlValue) {
    constexpr int kBit = pyacl::simd::kKeepsInfinities;
    pyacl::simd::set_control_bits("SetOverflow", kBit, kBit, ctrlValue == 1);
  }

  template <class T, bool isSetMask = true>
  static void SetMask(uint64_t maskHigh, uint64_t maskLow) {
    if (isSetMask) SetVectorMask<T>(maskHigh, maskLow);
  }
  template <class T, bool isSetMask = true>
  static void SetMask(int32_t len) {
    if (isSetMask) SetVectorMask<T>(len);
  }
  template <bool isSetMask = true>
  static void ResetMask() {
    if (isSetMask) AscendC::ResetMask();
  }
};

enum class EngineType : int32_t { AIC = 1, AIV = 2 };

template <EngineType engine, auto funPtr, class... Args>
void Async(Args... args) {
  static_assert(engine == EngineType::AIV,
                "Async<EngineType::AIC> is part of Ascend C, but the emulator has no Cube unit");
  funPtr(args...);
}

}  // namespace AscendC
