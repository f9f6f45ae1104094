// The chip's figures, for host code that works out a tiling. It needs no aclInit.
#pragma once

#include <stdint.h>

#include <mutex>  // Projects count on getting it from here, as they do with CANN.

#include "platform/soc_spec.h"
#include "pyacl/op/platform.h"

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

// clang-format off
enum class SocVersion {
  ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_55,
  ASCEND910_95 = ASCEND950,
  AS31XM1, ASCEND031, ASCEND035, ASCEND310, ASCEND610, ASCEND610Lite, ASCEND910_93, BS9SX1A,
  BS9SX2A, HI3796CV300CS, HI3796CV300ES, MC61AM21A, MC62, SD3403, KIRINX90, KIRIN9030, MC32DM11A,
  ASCEND350,
  RESERVED_VERSION = 99999,
};
// clang-format on

enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos* platformInfo) : info_(platformInfo) {}

  uint32_t GetCoreNumAic() const { return chip().ai_cores; }
  uint32_t GetCoreNumAiv() const {
    return chip().is_split() ? chip().vector_cores : chip().ai_cores;
  }
  // From A2 on, where the two kinds of core are separate, this counts the vector cores.
  uint32_t GetCoreNum() const { return chip().cores; }
  uint32_t GetCoreNumVector() const { return chip().arch == 2002 ? chip().vector_cores : 0; }

  // The blocks of a launch on both kinds of core, or 0 if there are too many slices.
  uint32_t CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const {
    if (aicCoreNum == 0 || aicCoreNum > aivCoreNum) return sliceNum;
    const uint32_t ratio = aivCoreNum / aicCoreNum, blocks = (sliceNum + ratio - 1) / ratio;
    return ratio == 2 && blocks > aicCoreNum ? 0 : blocks;
  }
  uint32_t CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const {
    return CalcTschNumBlocks(sliceNum, aicCoreNum, aivCoreNum);
  }

  void GetCoreMemSize(CoreMemType memType, uint64_t& size) const {
    size = pyacl::op::memory_bytes(chip(), static_cast<int>(memType));
    const bool is_ub = memType == CoreMemType::UB;
    // A2 keeps some of these two for messages between cores.
    if (chip().arch == 2201 && (is_ub || memType == CoreMemType::L1)) size -= 256;
    if (is_ub) size -= reserved_bytes_;
  }
  // In bytes for each cycle, of L2 or HBM.
  void GetCoreMemBw(CoreMemType memType, uint64_t& bwSize) const {
    bwSize = pyacl::op::memory_rate(chip(), static_cast<int>(memType));
  }
  void ReserveLocalMemory(ReservedSize size) { reserved_bytes_ = 8192 << static_cast<int>(size); }

  uint32_t GetLibApiWorkSpaceSize() const { return (chip().is_split() ? 16 : 2) << 20; }
  uint32_t GetResGroupBarrierWorkSpaceSize() const { return chip().arch == 2201 ? 1 << 20 : ~0u; }
  uint32_t GetResCubeGroupWorkSpaceSize() const { return GetResGroupBarrierWorkSpaceSize(); }

  uint32_t GetVecRegLen() const { return chip().arch == 3510 ? 256 : 0; }
  NpuArch GetCurNpuArch() const { return static_cast<NpuArch>(chip().arch); }
  // An A3 says ASCEND910B.
  SocVersion GetSocVersion() const { return static_cast<SocVersion>(chip().soc_version); }

 private:
  const pyacl::op::Platform& chip() const { return pyacl::op::platform_of(info_); }

  fe::PlatFormInfos* info_;
  uint32_t reserved_bytes_ = 0;
};

struct PlatformAscendCManager {
  // Without a name, the chip that is being emulated. The result lasts as long as the process.
  // It is null for a name that is no chip, and aclGetRecentErrMsg then says why.
  static PlatformAscendC* GetInstance(const char* soc = nullptr) {
    return pyacl::find_platform(soc);
  }
};

}  // namespace platform_ascendc
