// Where an operator runs: its settings for the AI Core of each chip, and for other engines.
#pragma once

#include <list>
#include <map>
#include <string>

#include "graph/operator.h"
#include "register/op_def_parameter.h"
#include "register/op_impl_registry.h"

namespace optiling {

using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);
using PARAM_GENERALIZE_FUNC = ge::graphStatus (*)(const ge::Operator&, const ge::AscendString&,
                                                  ge::AscendString&);

}  // namespace optiling

namespace ops {
class OpAICoreConfig;
}

namespace pyacl::op {

using Settings = std::map<std::string, std::string>;
using Configs = std::map<std::string, ops::OpAICoreConfig>;

ops::OpParamDef& find_or_add(std::list<ops::OpParamDef>& parameters, const char* name);
ops::OpAttrDef& find_or_add(std::list<ops::OpAttrDef>& attributes, const char* name);
void put(Settings& settings, const char* key, const char* value);
void put(Configs& configs, const char* chip, const ops::OpAICoreConfig& config);

// The settings of an AI CPU or host CPU kernel, which only a graph would choose.
template <class Def>
class CpuSettings {
 public:
  Def& Engine(const char*) { return self(); }
  Def& FlagPartial(bool) { return self(); }
  Def& ComputeCost(const char*) { return self(); }
  Def& FlagAsync(bool) { return self(); }
  Def& OpKernelLib(const char*) { return self(); }
  Def& KernelSo(const char*) { return self(); }
  Def& FunctionName(const char*) { return self(); }
  Def& UserDefined(bool) { return self(); }
  Def& ExtendCfgInfo(const char*, const char*) { return self(); }

 private:
  Def& self() { return static_cast<Def&>(*this); }
};

}  // namespace pyacl::op

namespace ops {

class OpAICoreConfig {
 public:
  OpAICoreConfig() {}
  OpAICoreConfig(const char* /*chip*/) {
    DynamicCompileStaticFlag(true).DynamicFormatFlag(true).DynamicRankSupportFlag(true);
    DynamicShapeSupportFlag(true).NeedCheckSupportFlag(false).PrecisionReduceFlag(true);
  }

  // These replace the OpDef's parameter of that name.
  OpParamDef& Input(const char* name) { return pyacl::op::find_or_add(inputs_, name); }
  OpParamDef& Output(const char* name) { return pyacl::op::find_or_add(outputs_, name); }

  OpAICoreConfig& DynamicCompileStaticFlag(bool on) {
    return flag("dynamicCompileStatic.flag", on);
  }
  OpAICoreConfig& DynamicFormatFlag(bool on) { return flag("dynamicFormat.flag", on); }
  OpAICoreConfig& DynamicRankSupportFlag(bool on) { return flag("dynamicRankSupport.flag", on); }
  OpAICoreConfig& DynamicShapeSupportFlag(bool on) { return flag("dynamicShapeSupport.flag", on); }
  OpAICoreConfig& NeedCheckSupportFlag(bool on) { return flag("needCheckSupport.flag", on); }
  OpAICoreConfig& PrecisionReduceFlag(bool on) { return flag("precision_reduce.flag", on); }
  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value) {
    pyacl::op::put(settings_, key, value);
    return *this;
  }

 private:
  friend struct pyacl::op::Records;

  OpAICoreConfig& flag(const char* key, bool on) {
    return ExtendCfgInfo(key, on ? "true" : "false");
  }

  std::list<OpParamDef> inputs_, outputs_;
  pyacl::op::Settings settings_;
};

class OpAICoreDef {
  using Tiling = gert::OpImplRegisterV2::TilingKernelFunc;
  using Check = optiling::OP_CHECK_FUNC;
  using Generalize = optiling::PARAM_GENERALIZE_FUNC;

 public:
  OpAICoreDef& AddConfig(const char* chip) {
    OpAICoreConfig config(chip);
    return AddConfig(chip, config);
  }
  OpAICoreDef& AddConfig(const char* chip, OpAICoreConfig& config) {
    pyacl::op::put(configs_, chip, config);
    return *this;
  }
  OpAICoreDef& SetTiling(Tiling function) { return set(tiling_, function); }
  Tiling& GetTiling() { return tiling_; }
  OpAICoreDef& LaunchWithZeroEleOutputTensors(bool on) { return set(launches_empty_, on); }

  // Only a graph calls these functions.
  OpAICoreDef& SetCheckSupport(Check function) { return set(check_support_, function); }
  OpAICoreDef& SetOpSelectFormat(Check function) { return set(select_format_, function); }
  OpAICoreDef& SetOpSupportInfo(Check function) { return set(support_info_, function); }
  OpAICoreDef& SetOpSpecInfo(Check function) { return set(spec_info_, function); }
  OpAICoreDef& SetParamGeneralize(Generalize function) { return set(generalize_, function); }
  Check& GetCheckSupport() { return check_support_; }
  Check& GetOpSelectFormat() { return select_format_; }
  Check& GetOpSupportInfo() { return support_info_; }
  Check& GetOpSpecInfo() { return spec_info_; }
  Generalize& GetParamGeneralize() { return generalize_; }

 private:
  friend struct pyacl::op::Records;

  template <class T>
  OpAICoreDef& set(T& member, T value) {
    member = value;
    return *this;
  }

  pyacl::op::Configs configs_;
  Tiling tiling_{};
  bool launches_empty_ = false;
  Check check_support_{}, select_format_{}, support_info_{}, spec_info_{};
  Generalize generalize_{};
};

class OpAICPUDef : public pyacl::op::CpuSettings<OpAICPUDef> {};
class OpHostCPUDef : public pyacl::op::CpuSettings<OpHostCPUDef> {};

// Marks an operator that communicates between devices.
class OpMC2Def {
 public:
  OpMC2Def& HcclGroup(const char* attribute) {
    groups_.emplace_back(pyacl::op::text(attribute));
    return *this;
  }
  OpMC2Def& HcclGroup(const std::vector<const char*>& attributes) {
    for (const char* each : attributes) HcclGroup(each);
    return *this;
  }
  void HcclServerType(enum HcclServerType, const char* /*chip*/ = nullptr) {}

 private:
  friend struct pyacl::op::Records;

  std::vector<std::string> groups_;
};

}  // namespace ops
