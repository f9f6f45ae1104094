// What a context's GetPlatformInfo returns. Most code reads it through PlatformAscendC.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <unordered_set>
#include <vector>

#include "pyacl/op/platform.h"

// CANN's header has these, and projects count on it.
using std::map;
using std::string;
using std::vector;

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
 public:
  explicit PlatFormInfos(const pyacl::op::Platform& platform) : platform_(platform) {}

  uint32_t GetCoreNum() const { return platform_.cores; }
  uint32_t GetCoreNumWithLock() const { return platform_.cores; }
  uint32_t GetCoreNumByType(const string& type) const {
    return type == "VectorCore" || type == "AIV" ? platform_.vector_cores : platform_.ai_cores;
  }
  void SetCoreNum(uint32_t cores) { platform_.cores = cores; }
  void SetCoreNumByCoreType(const string& type) {
    SetCoreNum(GetCoreNumByType(type == "MIX_AIV" || type == "MIX_VECTOR_CORE" ? "AIV" : type));
  }

  // The whole of it, of which PlatformAscendC may report less.
  void GetLocalMemSize(LocalMemType memory, uint64_t& size) const {
    size = pyacl::op::memory_bytes(platform_, static_cast<int>(memory));
  }
  void GetLocalMemBw(LocalMemType memory, uint64_t& rate) const {
    rate = pyacl::op::memory_rate(platform_, static_cast<int>(memory));
  }

  bool GetPlatformRes(const string& section, const string& key, string& value) const {
    return pyacl::op::read_platform(
        platform_, section.c_str(), key.c_str(), &value,
        [](void* result, const char*, const char* text) { *static_cast<string*>(result) = text; });
  }
  bool GetPlatformRes(const string& section, map<string, string>& values) const {
    values.clear();
    return pyacl::op::read_platform(platform_, section.c_str(), nullptr, &values,
                                    [](void* result, const char* key, const char* text) {
                                      static_cast<map<string, string>*>(result)->emplace(key, text);
                                    });
  }
  bool GetPlatformResWithLock(const string& section, const string& key, string& value) const {
    return GetPlatformRes(section, key, value);
  }
  bool GetPlatformResWithLock(const string& section, map<string, string>& values) const {
    return GetPlatformRes(section, values);
  }

 private:
  friend const pyacl::op::Platform& pyacl::op::platform_of(const PlatFormInfos*) noexcept;

  pyacl::op::Platform platform_;
};

}  // namespace fe
