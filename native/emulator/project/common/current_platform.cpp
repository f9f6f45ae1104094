// The chip that op::GetCurrentPlatformInfo describes: the one that is being tiled for.
#include <map>
#include <mutex>
#include <string_view>

#include "aclnn/opdev/platform.h"
#include "device/handles.h"
#include "project/host/platform.h"
#include "project/host/running.h"

namespace pyacl::op_common {

namespace {

// In the order of SocVersion.
constexpr std::string_view kVersionNames[] = {
    "Ascend910", "Ascend910B", "Ascend910_93", "Ascend950",  "Ascend910E",
    "Ascend310", "Ascend310P", "Ascend310B",   "Ascend310C", "Ascend610Lite",
    "KirinX90",  "Kirin9030",  "Ascend350"};

::op::SocVersion version_named(std::string_view name) {
  for (size_t i = 0; i < std::size(kVersionNames); ++i) {
    if (kVersionNames[i] == name) return ::op::SocVersion(i);
  }
  return ::op::SocVersion::RESERVED_VERSION;
}

}  // namespace

const ::op::PlatformInfo& current_platform() {
  static std::mutex mutex;
  const op::Platform& chip = emu::project::platform_for(emu::project::tiled_chip());
  const std::lock_guard lock(mutex);
  auto& known = emu::immortal<std::map<const op::Platform*, ::op::PlatformInfo>>();
  return known.try_emplace(&chip, chip, version_named(chip.short_name)).first->second;
}

const char* version_name(::op::SocVersion version) noexcept {
  const size_t index = size_t(version);
  return index < std::size(kVersionNames) ? kVersionNames[index].data() : "UnknownSocVersion";
}

}  // namespace pyacl::op_common
