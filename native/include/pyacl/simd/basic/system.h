// System variables and workspaces of the C++ API.
#pragma once

#include "pyacl/simd/basic/debug.h"
#include "pyacl/simd/basic/layout.h"
#include "pyacl/simd/basic/scalar.h"
#include "pyacl/simd/basic/tensor_list.h"

inline uint8_t* GetSysWorkSpacePtr() { return pyacl::simd::system_workspace(); }
inline void SetSysWorkSpacePtr(uint8_t* workspace) { pyacl::simd::system_workspace() = workspace; }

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

enum class EngineType : int32_t { AIC = 1, AIV = 2 };

template <EngineType engine, auto funPtr, class... Args>
void Async(Args... args) {
  static_assert(engine == EngineType::AIV,
                "Async<EngineType::AIC> is part of Ascend C, but the emulator has no Cube unit");
  funPtr(args...);
}

}  // namespace AscendC
