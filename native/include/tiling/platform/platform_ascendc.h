// The chip's figures, for host code that works out a tiling. It needs no aclInit.
#pragma once

#include <stdint.h>

namespace platform_ascendc {
class PlatformAscendC;
}

namespace pyacl {
platform_ascendc::PlatformAscendC* find_platform(const char* soc) noexcept;
}

namespace platform_ascendc {

// The cube core's memories are left out, so that naming one fails to compile.
enum class CoreMemType { UB = 5 };

enum class SocVersion { ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950 };

class PlatformAscendC {
 public:
  uint32_t GetCoreNumAic() const { return ai_cores_; }
  uint32_t GetCoreNumAiv() const { return vector_cores_; }
  // From A2 on, where the two kinds of core are separate, this counts the vector cores.
  uint32_t GetCoreNum() const { return arch_ == 2201 || arch_ == 3510 ? vector_cores_ : ai_cores_; }

  void GetCoreMemSize(CoreMemType, uint64_t& bytes) const { bytes = ub_bytes_; }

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

  int arch_ = 0;
  uint32_t ai_cores_ = 0;
  uint32_t vector_cores_ = 0;
  uint64_t ub_bytes_ = 0;
};

struct PlatformAscendCManager {
  // Without a name, the chip that is being emulated. The result lasts as long as the process.
  // It is null for a name that is no chip, and aclGetRecentErrMsg then says why.
  static PlatformAscendC* GetInstance(const char* soc = nullptr) {
    return pyacl::find_platform(soc);
  }
};

}  // namespace platform_ascendc
