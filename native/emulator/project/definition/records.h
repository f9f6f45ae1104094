// What an OpDef and its parts have noted down, as plain data.
#pragma once

#include <vector>

#include "register/op_def.h"

namespace pyacl::op {

// The parameters of an OpDef, or those that a chip's OpAICoreConfig replaces.
struct Ports {
  std::vector<ParameterRecord> inputs, outputs;
};

struct Records {
  static const auto& of(const ops::OpDef& definition) { return definition.impl_; }
  static const ParameterRecord& of(const ops::OpParamDef& parameter) { return parameter.record_; }
  static const AttributeRecord& of(const ops::OpAttrDef& attribute) { return attribute.record_; }

  template <class Def>
  static auto of(const std::list<Def>& definitions) {
    std::vector<decltype(Def::record_)> records;
    for (const Def& each : definitions) records.push_back(each.record_);
    return records;
  }

  static Ports ports(const ops::OpAICoreConfig& config) {
    return {of(config.inputs_), of(config.outputs_)};
  }
  static const Settings& settings(const ops::OpAICoreConfig& config) { return config.settings_; }
  static const Configs& configs(const ops::OpAICoreDef& core) { return core.configs_; }
  static auto tiling(const ops::OpAICoreDef& core) { return core.tiling_; }
  static bool launches_empty(const ops::OpAICoreDef& core) { return core.launches_empty_; }
  static const auto& groups(const ops::OpMC2Def& mc2) { return mc2.groups_; }
};

// The position of the parameter of that name, or -1.
template <class Named>
int index_of(const std::vector<Named>& parameters, const std::string& name) {
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].name == name) return static_cast<int>(i);
  }
  return -1;
}

}  // namespace pyacl::op
