#include "project/host/platform.h"

#include <fnmatch.h>

#include <cstdlib>
#include <cstring>
#include <optional>

#include "abi/guard.h"
#include "device/handles.h"
#include "platform/platform_infos_def.h"
#include "project/host/running.h"
#include "pyacl/op/log.h"
#include "tiling/platform/platform_ascendc.h"

namespace emu::project {
namespace {

using platform_ascendc::CoreMemType;
using platform_ascendc::PlatformAscendC;
using platform_ascendc::SocVersion;
using pyacl::op::Platform;

constexpr uint64_t kKiB = 1 << 10, kMiB = 1 << 20;

// The first that matches counts.
constexpr struct Series {
  const char* pattern;
  const char* short_name;
  SocVersion version;
} kSeries[] = {
    {"Ascend310B*", "Ascend310B", SocVersion::ASCEND310B},
    {"Ascend310P*", "Ascend310P", SocVersion::ASCEND310P},
    {"Ascend350*", "Ascend350", SocVersion::ASCEND350},
    {"Ascend950*", "Ascend950", SocVersion::ASCEND950},
    {"Ascend910_93*", "Ascend910_93", SocVersion::ASCEND910B},
    {"Ascend910B?*", "Ascend910B", SocVersion::ASCEND910B},
    {"*", "Ascend910", SocVersion::ASCEND910},
};

template <class Row, size_t kCount>
const Row* row_for(const Row (&rows)[kCount], const char* chip) {
  for (const Row& row : rows) {
    if (fnmatch(row.pattern, chip, 0) == 0) return &row;
  }
  return nullptr;
}

const Memories& memories_of(const Platform& platform) {
  static constexpr Memories kUnknown{};
  if (const Memories* row = find_memories(platform.name)) return *row;
  pyacl::op::refuse("the L2 and HBM figures of %s are missing from pyacl_gather", platform.name);
  return kUnknown;
}

// An entry of CANN's description of a chip. It is empty where this chip has none.
struct Entry {
  const char* section;
  const char* key;
  std::string (*value)(const Platform&);
};

template <CoreMemType kMemory>
std::string bytes_of(const Platform& platform) {
  const uint64_t bytes = memory_bytes(platform, static_cast<int>(kMemory));
  return bytes ? concat(bytes) : "";
}

template <CoreMemType kMemory>
std::string rate_of(const Platform& platform) {
  return concat(memory_rate(platform, static_cast<int>(kMemory)));
}

std::string core_types(const Platform& chip) {
  if (chip.is_split()) return "CubeCore,VectorCore";
  if (chip.arch == 3002) return "AICore,VectorCore,CubeCore";
  return chip.vector_cores ? "AICore,VectorCore" : "AICore";
}

#define PYACL_VALUE(expression) \
  []([[maybe_unused]] const Platform& chip) { return concat(expression); }
constexpr Entry kEntries[] = {
    {"version", "SoC_version", PYACL_VALUE(chip.name)},
    {"version", "Short_SoC_version", PYACL_VALUE(chip.short_name)},
    {"version", "NpuArch", PYACL_VALUE(chip.arch)},
    {"SoCInfo", "core_type_list", core_types},
    {"SoCInfo", "ai_core_cnt", PYACL_VALUE(chip.ai_cores)},
    {"SoCInfo", "cube_core_cnt", PYACL_VALUE(chip.ai_cores)},
    {"SoCInfo", "vector_core_cnt", PYACL_VALUE(chip.vector_cores)},
    {"SoCInfo", "l2_size", bytes_of<CoreMemType::L2>},
    {"SoCInfo", "memory_size", bytes_of<CoreMemType::HBM>},
    {"AICoreSpec", "l0_a_size", bytes_of<CoreMemType::L0_A>},
    {"AICoreSpec", "l0_b_size", bytes_of<CoreMemType::L0_B>},
    {"AICoreSpec", "l0_c_size", bytes_of<CoreMemType::L0_C>},
    {"AICoreSpec", "l1_size", bytes_of<CoreMemType::L1>},
    {"AICoreSpec", "ub_size", bytes_of<CoreMemType::UB>},
    {"AICoreSpec", "fb0_size", bytes_of<CoreMemType::FB>},
    {"AICoreSpec", "bt_size", bytes_of<CoreMemType::BT>},
    {"AICoreSpec", "ubblock_size", PYACL_VALUE(32)},
    {"AICoreSpec", "vector_reg_width", PYACL_VALUE(chip.arch == 3510 ? "256" : "")},
    {"AICoreMemoryRates", "l2_rate", rate_of<CoreMemType::L2>},
    {"AICoreMemoryRates", "ddr_rate", rate_of<CoreMemType::HBM>},
};
#undef PYACL_VALUE

struct KnownChip {
  explicit KnownChip(const Chip& chip) : name(chip.name) {
    const Series& series = *row_for(kSeries, name.c_str());
    platform.name = name.c_str();
    platform.short_name = series.short_name;
    platform.arch = static_cast<int>(chip.arch);
    platform.soc_version = static_cast<int>(series.version);
    platform.ai_cores = chip.ai_cores;
    platform.vector_cores = chip.vector_cores;
    platform.cores = platform.is_split() ? chip.vector_cores : chip.ai_cores;
    managed.emplace(&info.emplace(platform));
  }

  std::string name;
  Platform platform;
  // PlatformAscendCManager's, which its callers may change.
  std::optional<fe::PlatFormInfos> info;
  std::optional<PlatformAscendC> managed;
};

KnownChip& known_chip(const Chip& chip) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  return immortal<std::map<std::string, KnownChip>>().try_emplace(chip.name, chip).first->second;
}

}  // namespace

const Platform& platform_for(const Chip& chip) { return known_chip(chip).platform; }

std::string config_name(const Platform& platform) {
  std::string name = platform.short_name;
  for (char& letter : name) letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
  return name;
}

}  // namespace emu::project

platform_ascendc::PlatformAscendC* pyacl::find_platform(const char* soc) noexcept {
  using namespace emu::project;
  return emu::abi::created("PlatformAscendCManager::GetInstance", [&] {
    return &*known_chip(soc ? emu::find_chip(soc) : tiled_chip()).managed;
  });
}

namespace pyacl::op {

const Platform& platform_of(const fe::PlatFormInfos* info) noexcept {
  if (info) return info->platform_;
  refuse("PlatformAscendC was made from a null pointer. Give it context->GetPlatformInfo()");
  std::abort();
}

uint64_t memory_bytes(const Platform& platform, int memory) noexcept {
  using namespace emu::project;
  const int arch = platform.arch;
  const bool is_like_a2 = arch == 2201 || arch == 3002;
  switch (static_cast<CoreMemType>(memory)) {
    case CoreMemType::L0_A:
    case CoreMemType::L0_B:
      return 64 * kKiB;
    case CoreMemType::L0_C:
      return (is_like_a2 ? 128 : 256) * kKiB;
    case CoreMemType::L1:
      return (platform.is_split() ? 512 : 1024) * kKiB;
    case CoreMemType::L2:
      return memories_of(platform).l2_mib * kMiB;
    case CoreMemType::UB:
      return emu::ub_bytes_of(static_cast<emu::Arch>(arch));
    case CoreMemType::HBM:
      return memories_of(platform).hbm_bytes;
    case CoreMemType::FB:
      return arch == 3510 ? 4 * kKiB : is_like_a2 ? 2 * kKiB : 0;
    case CoreMemType::BT:
      return arch == 3510 ? 4 * kKiB : is_like_a2 ? kKiB : 0;
    default:
      return 0;
  }
}

uint64_t memory_rate(const Platform& platform, int memory) noexcept {
  using namespace emu::project;
  const int arch = platform.arch;
  if (static_cast<CoreMemType>(memory) == CoreMemType::HBM) return memories_of(platform).hbm_rate;
  if (static_cast<CoreMemType>(memory) != CoreMemType::L2) return 0;
  return arch == 3510 ? 100 : arch == 3002 ? 256 : arch == 2002 ? 114 : 110;
}

bool read_platform(const Platform& platform, const char* section, const char* key, void* result,
                   void (*take)(void*, const char*, const char*)) {
  bool is_known = false, is_found = false;
  for (const emu::project::Entry& entry : emu::project::kEntries) {
    if (std::strcmp(entry.section, section) || (key && std::strcmp(entry.key, key))) continue;
    is_known = true;
    const std::string value = entry.value(platform);
    if (value.empty()) continue;
    is_found = true;
    take(result, entry.key, value.c_str());
  }
  if (!is_known) {
    refuse("it asked GetPlatformRes for [%s] %s. If CANN has that, it is missing from pyacl_gather",
           section, key ? key : "as a whole");
  }
  return is_found;
}

}  // namespace pyacl::op
