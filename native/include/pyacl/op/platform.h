// What the library knows of a chip, behind fe::PlatFormInfos and PlatformAscendC.
#pragma once

#include <stdint.h>

namespace fe {
class PlatFormInfos;
}

namespace platform_ascendc {
class PlatformAscendC;
}

namespace pyacl {

platform_ascendc::PlatformAscendC* find_platform(const char* soc) noexcept;

namespace op {

struct Platform {
  const char* name;
  const char* short_name;
  int arch;
  int soc_version;
  uint32_t ai_cores;
  uint32_t vector_cores;
  // Of the kind that the operator runs on.
  uint32_t cores;

  // Whether the Cube and vector cores are separate.
  bool is_split() const { return arch == 2201 || arch == 3510; }
};

// Aborts for null, as CANN does.
const Platform& platform_of(const fe::PlatFormInfos* info) noexcept;

// `memory` is a CoreMemType. A figure that we lack fails the running host function.
uint64_t memory_bytes(const Platform& platform, int memory) noexcept;
uint64_t memory_rate(const Platform& platform, int memory) noexcept;

// Calls `take` with each entry that we have of a section of CANN's description of the chip, or only
// with that for `key` unless it is null. Returns whether there was one.
bool read_platform(const Platform& platform, const char* section, const char* key, void* result,
                   void (*take)(void* result, const char* key, const char* value));

}  // namespace op
}  // namespace pyacl
