// The chip's figures, for host code that works out a tiling. It needs no aclInit.
#pragma once

#include <stdint.h>

#include "platform/soc_spec.h"

namespace platform_ascendc {
class PlatformAscendC;
}

namespace pyacl {
platform_ascendc::PlatformAscendC* find_platform(const char* soc) noexcept;
}

namespace platform_ascendc {

// L2, HBM, FB and BT are left out, as the emulator does not know their sizes for each chip.
enum class CoreMemType { L0_A = 0, L0_B = 1, L0_C = 2, L1 = 3, UB = 5 };

enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_95 = ASCEND950,
  ASCEND910_55,
  ASCEND310 = 9,
  ASCEND910_93 = 12,
  RESERVED_VERSION = 99999,
};

enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

class PlatformAscendC {
 public:
  uint32_t GetCoreNumAic() const { return ai_cores_; }
  uint32_t GetCoreNumAiv() const { return vector_cores_; }
  // From A2 on, where the two kinds of core are separate, this counts the vector cores.
  uint32_t GetCoreNum() const { return is_split() ? vector_cores_ : ai_cores_; }
  uint32_t GetCoreNumVector() const { return arch_ == 2002 ? vector_cores_ : 0; }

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
    const uint64_t kept = arch_ == 2201 ? 256 : 0;  // For messages between cores.
    switch (memType) {
      case CoreMemType::L0_A:
      case CoreMemType::L0_B:
        size = 64 << 10;
        return;
      case CoreMemType::L0_C:
        size = (arch_ == 2201 || arch_ == 3002 ? 128 : 256) << 10;
        return;
      case CoreMemType::L1:
        size = ((is_split() ? 512 : 1024) << 10) - kept;
        return;
      case CoreMemType::UB:
        size = ub_bytes_ - kept - reserved_bytes_;
    }
  }
  void ReserveLocalMemory(ReservedSize size) { reserved_bytes_ = 8192 << static_cast<int>(size); }

  uint32_t GetLibApiWorkSpaceSize() const { return (is_split() ? 16 : 2) << 20; }
  uint32_t GetResGroupBarrierWorkSpaceSize() const { return arch_ == 2201 ? 1 << 20 : ~0u; }
  uint32_t GetResCubeGroupWorkSpaceSize() const { return GetResGroupBarrierWorkSpaceSize(); }

  uint32_t GetVecRegLen() const { return arch_ == 3510 || arch_ == 3002 ? 256 : 0; }
  NpuArch GetCurNpuArch() const { return static_cast<NpuArch>(arch_); }

  SocVersion GetSocVersion() const {
    switch (arch_) {
      case 2002:
        return SocVersion::ASCEND310P;
      case 2201:
        return SocVersion::ASCEND910B;
      case 3002:
        return SocVersion::ASCEND310B;
      case 3510:
        return SocVersion::ASCEND950;
      default:
        return SocVersion::ASCEND910;
    }
  }

 private:
  friend PlatformAscendC* pyacl::find_platform(const char* soc) noexcept;

  bool is_split() const { return arch_ == 2201 || arch_ == 3510; }

  int arch_ = 0;
  uint32_t ai_cores_ = 0;
  uint32_t vector_cores_ = 0;
  uint64_t ub_bytes_ = 0;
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
