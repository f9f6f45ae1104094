#include "project/definition/definition.h"

#include <dlfcn.h>

#include <cstring>

#include "project/definition/columns.h"
#include "project/host/running.h"
#include "register/op_def_registry.h"

namespace emu::project {
namespace {

using pyacl::op::DefinitionRegistry;
using pyacl::op::Records;

// "TopKV2" becomes "top_kv2", and "LSTMCell" "lstm_cell".
std::string snake_case(const std::string& type) {
  const auto is_upper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  std::string name;
  for (size_t i = 0; i < type.size(); ++i) {
    const bool ends_capitals = type[i + 1] >= 'a' && type[i + 1] <= 'z';
    if (i && is_upper(type[i]) && type[i - 1] != '_' && (!is_upper(type[i - 1]) || ends_capitals)) {
      name += '_';
    }
    name += is_upper(type[i]) ? static_cast<char>(type[i] - 'A' + 'a') : type[i];
  }
  return name;
}

// Generated source has these names in it.
void require_identifier(const char* role, const std::string& name) {
  constexpr char kLetters[] = "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  if (!name.empty() && name.find_first_not_of(kLetters) == name.npos && name[0] > '9') return;
  refuse_definition(role, " is \"", name, "\"; use letters, digits and underscores, as in C");
}

void check_parameter(const char* role, const Parameter& parameter) {
  require_identifier(role, parameter.name);
  for (const int dtype : parameter.dtypes) {
    if (dtype >= 0 && dtype < ge::DT_MAX && dtype != ge::DT_UNDEFINED) continue;
    refuse_definition(parameter.name, " has the dtype ", dtype, ", which no tensor can have");
  }
}

void check_names(const Definition& definition) {
  require_identifier("its type", definition.type);
  require_identifier("opInterface.value", definition.kernel_function);
  for (const Parameter& each : definition.inputs) check_parameter("an input's name", each);
  for (const Parameter& each : definition.outputs) check_parameter("an output's name", each);
  for (const Attribute& each : definition.attributes) {
    require_identifier("an attribute's name", each.name);
    if (each.type != ops::AttrDataType::ATTR_DT_LIST_LIST_INT) continue;
    refuse_definition("attribute ", each.name,
                      " is a ListListInt, which the two-stage API cannot pass; use ListInt");
  }
}

Definition on_chip(const ops::OpDef& written, const Ports& common, const std::string& chip,
                   const ops::OpAICoreConfig& config) {
  const auto& record = Records::of(written);
  Definition definition;
  definition.type = record.type;
  definition.chip = chip;
  definition.attributes = Records::of(record.attributes);
  definition.settings = Records::settings(config);
  const auto setting = [&](const char* key) {
    const auto found = definition.settings.find(key);
    return found == definition.settings.end() ? snake_case(record.type) : found->second;
  };
  definition.kernel_file = setting("opFile.value");
  definition.kernel_function = setting("opInterface.value");
  definition.matches_formats_strictly = record.format_match_mode == ops::FormatCheckOption::STRICT;
  definition.launches_with_empty_outputs = Records::launches_empty(record.ai_core);
  definition.tiling = Records::tiling(record.ai_core);
  definition.infer_shape = record.infer_shape;
  definition.infer_dtype = record.infer_dtype;
  const Ports replacements = Records::ports(config);
  expand_columns(common, replacements, definition);
  check_names(definition);
  definition.api_problem = api_problem(common, replacements, definition);
  return definition;
}

// `configs` are those of REGISTER_OP_AICORE_CONFIG, which AddConfig overrides.
Definition resolved(const ops::OpDef& written, pyacl::op::Configs configs,
                    const std::string& chip) {
  const auto& record = Records::of(written);
  for (const auto& [name, config] : Records::configs(record.ai_core)) {
    configs.insert_or_assign(name, config);
  }
  Definition definition;
  definition.type = record.type;
  // It is for the AI CPU alone, whose lists of dtypes make no columns.
  if (configs.empty()) return definition;

  Ports common{Records::of(record.inputs), Records::of(record.outputs)};
  resolve_follows(common);

  const std::string chosen = configs.count(chip) ? chip : configs.begin()->first;
  try {
    definition = on_chip(written, common, chosen, configs.at(chosen));
  } catch (const BadDefinition& bad) {
    fail(ACL_ERROR_INVALID_PARAM, "the definition of ", record.type, " for ", chosen,
         " is invalid: ", bad.text);
  }

  // CANN generates one API for all chips, so a fault on any of them stops it.
  std::string problem = api_problem(common, definition.attributes, Records::groups(record.mc2));
  for (const auto& [name, config] : configs) {
    definition.chips.push_back(name);
    if (!problem.empty() || name.rfind("kirin", 0) == 0) continue;
    try {
      problem = (name == chosen ? definition : on_chip(written, common, name, config)).api_problem;
    } catch (const BadDefinition& bad) {
      problem = bad.text;
    }
    if (!problem.empty()) problem = concat("on ", name, ", ", problem);
  }
  definition.api_problem = problem;
  return definition;
}

}  // namespace

std::vector<Definition> read_definitions(void* library, const std::string& chip) {
  const auto find = reinterpret_cast<const void* (*)()>(dlsym(library, "pyacl_op_definitions"));
  if (!find) return {};
  const auto& registry = *static_cast<const DefinitionRegistry*>(find());
  if (std::strcmp(registry.abi, PYACL_ABI_STAMP)) {
    fail(ACL_ERROR_INVALID_PARAM,
         "the operator's host library was built by another version of pyacl_gather; rebuild it");
  }
  std::vector<Definition> definitions;
  for (const auto& each : registry.operators) {
    ops::OpDef written("");
    pyacl::op::Configs configs;
    run_host_code({ACL_ERROR_INVALID_PARAM, concat("the definition of ", each.type), library}, [&] {
      written = each.create(each.type.c_str());
      for (const auto& config : registry.configs) {
        if (config.type == each.type) pyacl::op::put(configs, config.chip.c_str(), config.create());
      }
      return ge::GRAPH_SUCCESS;
    });
    // Unless JOIN_OP_DEF is set, CANN's CMake functions build for each of ASCEND_COMPUTE_UNIT.
    auto* unit = static_cast<const char* const*>(dlsym(library, "pyacl_compute_units"));
    for (; unit && *unit; ++unit) configs.try_emplace(*unit, *unit);
    definitions.push_back(resolved(written, std::move(configs), chip));
  }
  return definitions;
}

}  // namespace emu::project
