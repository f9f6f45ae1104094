#include "project/host/library.h"

#include <dlfcn.h>

#include <algorithm>

#include "aclnn/opdev/op_errno.h"
#include "aicore/modules.h"
#include "device/error.h"
#include "device/handles.h"
#include "project/host/platform.h"
#include "project/host/running.h"

namespace emu::project {
namespace {

// A library registers as it is loaded, by whoever loads it. One that was closed again may have left
// its address to another, so the file is part of the key.
struct Libraries {
  std::mutex mutex;
  std::map<std::pair<uintptr_t, std::string>, HostLibrary> known;
};

template <class Use>
decltype(auto) with_library(const void* address, Use use) {
  const Module module = module_at(address);
  auto& [mutex, known] = immortal<Libraries>();
  const std::lock_guard lock(mutex);
  return use(known[{module.base, module.path}]);
}

void take_from_definition(HostOperator& op) {
  const Definition& definition = op.definition;
  if (definition.tiling) op.tiling = definition.tiling;
  if (definition.infer_shape) op.infer_shape = definition.infer_shape;
  if (definition.infer_dtype) op.infer_data_type = definition.infer_dtype;
  op.tiling_values |= op.inference_values;
  for (size_t i = 0; i < std::min<size_t>(definition.inputs.size(), 64); ++i) {
    const Parameter& input = definition.inputs[i];
    if (input.value_depend == Parameter::ValueDepend::kNone) continue;
    op.tiling_values |= uint64_t{1} << i;
    if (!input.only_tiling_reads_values) op.inference_values |= uint64_t{1} << i;
  }
}

}  // namespace

const HostLibrary& load_host_library(const std::string& path) {
  void* handle = nullptr;
  run_unrecoverable("the code that runs as " + path + " is loaded",
                    [&] { handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL); });
  link_map* map;
  if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0) {
    fail(ACLNN_ERR_INNER_OP_FILE_INVALID, "cannot load an operator's host library: ", dlerror());
  }
  return with_library(map->l_ld, [&](HostLibrary& library) -> const HostLibrary& {
    if (!library.handle) {
      library.handle = handle;
      library.path = path;
    }
    return library;
  });
}

HostOperator& operator_of(const HostLibrary& library, const std::string& type,
                          const std::string& chip_name) {
  const std::lock_guard lock(library.mutex);
  const auto known = library.operators.find({type, chip_name});
  if (known != library.operators.end()) return known->second;

  const Chip chip = find_chip(chip_name);
  const pyacl::op::Platform& platform = platform_for(chip);
  for (Definition& definition : read_definitions(library.handle, config_name(platform))) {
    if (definition.type != type) continue;
    const auto found = library.registered.find(type);
    HostOperator op{found == library.registered.end() ? Registered() : found->second,
                    std::move(definition), chip, fe::PlatFormInfos(platform), nullptr};
    take_from_definition(op);
    return library.operators.emplace(std::pair(type, chip_name), std::move(op)).first->second;
  }
  fail(ACLNN_ERR_INNER_OP_FILE_INVALID, library.path, " does not define ", type);
}

}  // namespace emu::project

namespace pyacl::op {

using emu::project::HostAttribute;
using emu::project::HostLibrary;
using emu::project::with_library;

HostFunctions& host_functions(const void* library, const char* type) {
  return with_library(library, [&](HostLibrary& found) -> HostFunctions& {
    return found.registered[type ? type : ""];
  });
}

void add_private_attribute(HostFunctions& functions, const PrivateAttribute& attribute) {
  HostAttribute kept = HostAttribute::value(static_cast<const char*>(attribute.value),
                                            attribute.count * attribute.element_bytes);
  kept.element_bytes = attribute.element_bytes;
  if (attribute.is_list) kept.form = HostAttribute::kList;
  if (!attribute.element_bytes) kept = {};
  static_cast<emu::project::Registered&>(functions).private_attributes.push_back(kept);
}

void add_tiling_class(const void* library, const char* name, NewTilingData create) {
  // Each file that includes the class's header registers it, and the first counts.
  with_library(library, [&](HostLibrary& found) { found.tiling_classes.emplace(name, create); });
}

NewTilingData find_tiling_class(const void* library, const char* name) {
  return with_library(library, [&](HostLibrary& found) {
    const auto entry = found.tiling_classes.find(name);
    return entry == found.tiling_classes.end() ? nullptr : entry->second;
  });
}

}  // namespace pyacl::op
