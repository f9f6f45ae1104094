// What tiling/platform/platform_ascendc.h reports.
#include <map>
#include <mutex>

#include "abi/guard.h"
#include "device/settings.h"
#include "tiling/platform/platform_ascendc.h"

using platform_ascendc::PlatformAscendC;

PlatformAscendC* pyacl::find_platform(const char* soc) noexcept {
  // Never destroyed, because callers keep the pointers.
  static auto& known = *new std::map<std::string, PlatformAscendC>;
  static std::mutex mutex;
  return emu::abi::created("PlatformAscendCManager::GetInstance", [&] {
    const emu::Chip chip = soc ? emu::find_chip(soc) : emu::chip();
    const std::lock_guard lock(mutex);
    const auto [entry, is_new] = known.try_emplace(chip.name);
    PlatformAscendC& platform = entry->second;
    if (is_new) {
      platform.arch_ = static_cast<int>(chip.arch);
      platform.ai_cores_ = chip.ai_cores;
      platform.vector_cores_ = chip.vector_cores;
      platform.ub_bytes_ = chip.ub_bytes();
    }
    return &platform;
  });
}
