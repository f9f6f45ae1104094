// Meetings between the blocks of a launch, in the C++ API.
#pragma once

#include "pyacl/simd/basic/tensor.h"

namespace pyacl::simd {

inline SyncWorkspace sync_workspace(const AscendC::GlobalTensor<int32_t>& tensor) {
  return {tensor.GetPhyAddr(0), tensor.GetSize()};
}

inline SyncWorkspace sync_workspace(const AscendC::LocalTensor<int32_t>& tensor) {
  return {tensor.pyacl_data(), tensor.GetSize()};
}

constexpr bool is_cross_core_mode(int mode) {
  return mode <= 2 || (mode == 4 && __NPU_ARCH__ == 3510);
}

}  // namespace pyacl::simd

namespace AscendC {

struct SyncAllConfig {
  pipe_t triggerPipe;
  pipe_t waitPipe;
};

inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

template <bool isAIVOnly = true, const SyncAllConfig& config = DEFAULT_SYNC_ALL_CONFIG>
void SyncAll() {
  constexpr pipe_t trigger = config.triggerPipe, wait = config.waitPipe;
  static_assert(__NPU_ARCH__ == 3510 || (trigger == PIPE_ALL && wait == PIPE_ALL),
                "SyncAll takes a SyncAllConfig only on dav-3510");
  static_assert((trigger == PIPE_MTE2 || trigger == PIPE_MTE3 || trigger == PIPE_ALL) &&
                    (wait == PIPE_MTE2 || wait == PIPE_MTE3 || wait == PIPE_ALL),
                "the pipes of a SyncAllConfig must be PIPE_MTE2, PIPE_MTE3 or PIPE_ALL");
  pyacl::simd::sync_all(!isAIVOnly, pyacl::Pipe(isAIVOnly ? trigger : PIPE_ALL), pyacl::Pipe(wait));
}

template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
             int32_t usedCores = 0) {
  static_assert(isAIVOnly, "SyncAll with a workspace is for vector cores only");
  pyacl::simd::sync_all(pyacl::simd::sync_workspace(gmWorkspace),
                        pyacl::simd::sync_workspace(ubWorkspace), usedCores);
}

#define PYACL_BLOCK_FLAG(name, function)                                                         \
  template <bool isAIVOnly = true>                                                               \
  void name(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,   \
            int32_t blockIdx, int32_t eventID) {                                                 \
    function(pyacl::simd::sync_workspace(gmWorkspace), pyacl::simd::sync_workspace(ubWorkspace), \
             blockIdx, eventID, !isAIVOnly);                                                     \
  }
PYACL_BLOCK_FLAG(IBSet, pyacl::simd::set_block_flag)
PYACL_BLOCK_FLAG(IBWait, pyacl::simd::wait_block_flag)
#undef PYACL_BLOCK_FLAG

#define PYACL_TURN(name, function)                                                                \
  inline void name(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace) {       \
    function(pyacl::simd::sync_workspace(gmWorkspace), pyacl::simd::sync_workspace(ubWorkspace)); \
  }
PYACL_TURN(InitDetermineComputeWorkspace, pyacl::simd::prepare_turns)
PYACL_TURN(WaitPreBlock, pyacl::simd::wait_for_turn)
PYACL_TURN(NotifyNextBlock, pyacl::simd::pass_turn)
#undef PYACL_TURN

// A device takes the low four bits of a flag's id.
template <uint8_t modeId, pipe_t pipe>
void CrossCoreSetFlag(uint16_t flagId) {
  static_assert(pyacl::simd::is_cross_core_mode(modeId),
                "the mode of CrossCoreSetFlag is 0, 1, 2, or on dav-3510 also 4");
  pyacl::simd::set_cross_core_flag(modeId, pyacl::Pipe(pipe), flagId & 15, "CrossCoreSetFlag");
}

template <uint8_t modeId = 0, pipe_t pipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t flagId) {
  static_assert(pyacl::simd::is_cross_core_mode(modeId),
                "the mode of CrossCoreWaitFlag is 0, 1, 2, or on dav-3510 also 4");
  pyacl::simd::wait_cross_core_flag(modeId, pyacl::Pipe(pipe), flagId & 15, "CrossCoreWaitFlag");
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

template <PipeMode pipeMode>
class GroupBarrier {
  static_assert(pipeMode == PipeMode::MTE3_MODE, "GroupBarrier takes only PipeMode::MTE3_MODE");

 public:
  GroupBarrier(uint8_t* groupWorkspace, uint32_t arriveSizeIn, uint32_t waitSizeIn)
      : groups_{groupWorkspace, arriveSizeIn, waitSizeIn} {
    check_groups(groups_);
  }

  void Arrive(uint32_t arriveIndex) { arrive_in_group(groups_, arriveIndex); }
  void Wait(uint32_t waitIndex) { wait_in_group(groups_, waitIndex); }
  uint64_t GetWorkspaceLen() { return check_groups(groups_); }

 private:
  pyacl::simd::Groups groups_;
};

}  // namespace AscendC
