// The chip, as hand-written aclnn code asks for it. Some tiling functions do so too.
#pragma once

#include <string>

#include "aclnn/aclnn_base.h"
#include "graph/ascend_string.h"
#include "platform/platform_infos_def.h"
#include "platform/soc_spec.h"

namespace op {

// clang-format off
enum class SocVersion {
  ASCEND910, ASCEND910B, ASCEND910_93, ASCEND950, ASCEND910_95 = ASCEND950, ASCEND910E, ASCEND310,
  ASCEND310P, ASCEND310B, ASCEND310C, ASCEND610LITE, KIRINX90, KIRIN9030, ASCEND350,
  RESERVED_VERSION = 99999,
};
// clang-format on

class PlatformInfo;

}  // namespace op

namespace pyacl::op_common {
const ::op::PlatformInfo& current_platform();
const char* version_name(::op::SocVersion version) noexcept;
}  // namespace pyacl::op_common

namespace op {

class PlatformInfo {
 public:
  PlatformInfo(const pyacl::op::Platform& chip, SocVersion version)
      : chip_(chip), version_(version), name_(chip.name), infos_(chip) {}
  PlatformInfo(const PlatformInfo&) = delete;

  bool Valid() const { return true; }
  SocVersion GetSocVersion() const { return version_; }
  const std::string& GetSocLongVersion() const { return name_; }
  NpuArch GetCurNpuArch() const { return NpuArch(chip_.arch); }
  uint32_t GetCubeCoreNum() const { return chip_.ai_cores; }
  uint32_t GetVectorCoreNum() const { return chip_.vector_cores; }
  int64_t GetBlockSize() const { return 32; }
  fe::PlatFormInfos* GetPlatformInfos() const { return &infos_; }

 private:
  const pyacl::op::Platform& chip_;
  SocVersion version_;
  std::string name_;
  mutable fe::PlatFormInfos infos_;
};

inline const PlatformInfo& GetCurrentPlatformInfo() { return pyacl::op_common::current_platform(); }

inline ge::AscendString ToString(SocVersion socVersion) {
  return pyacl::op_common::version_name(socVersion);
}

}  // namespace op
