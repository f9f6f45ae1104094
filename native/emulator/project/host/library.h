// A project's host library, and what it has registered.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "device/chip.h"
#include "platform/platform_infos_def.h"
#include "project/definition/definition.h"
#include "pyacl/op/host_registry.h"

namespace emu::project {

// An attribute's bytes: int64_t, float or bool elements, or a string's without its terminator.
struct HostAttribute {
  enum Form { kAbsent, kValue, kList };

  Form form = kAbsent;
  size_t element_bytes = 1;
  std::string bytes;

  // Also for a string, with its length.
  template <class T>
  static HostAttribute value(const T* data, size_t count = 1) {
    const char* const first = reinterpret_cast<const char*>(data);
    return {kValue, sizeof(T), std::string(first, first + count * sizeof(T))};
  }
  template <class T>
  static HostAttribute list(const T* data, size_t count) {
    return {kList, sizeof(T), value(data, count).bytes};
  }
};

// What IMPL_OP and its kin have said of an operator.
struct Registered : pyacl::op::HostFunctions {
  std::vector<HostAttribute> private_attributes;
};

// An operator on one chip. It has the functions and value-dependent inputs of its OpDef too.
struct HostOperator : Registered {
  Definition definition;
  Chip chip;
  fe::PlatFormInfos platform;
  // From TilingParse, once that has succeeded.
  std::shared_ptr<void> compile_info;
};

// It stays loaded, and what its functions return lasts for ever.
struct HostLibrary {
  void* handle = nullptr;  // dlopen's
  std::string path;

  std::map<std::string, Registered> registered;
  std::map<std::string, pyacl::op::NewTilingData> tiling_classes;

  // Held while its functions run, since they often keep state in static variables.
  mutable std::recursive_mutex mutex;
  mutable std::map<std::pair<std::string, std::string>, HostOperator> operators;
};

// Loading a file twice gives the same one.
const HostLibrary& load_host_library(const std::string& path);

// `chip` is a full name, such as "Ascend910B1".
HostOperator& operator_of(const HostLibrary& library, const std::string& type,
                          const std::string& chip);

}  // namespace emu::project
