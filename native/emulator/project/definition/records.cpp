// The bodies behind register/op_def*.h. Where CANN logs a call and passes over it, so do they.
#include "project/definition/records.h"

#include <set>

#include "register/op_def_registry.h"

namespace pyacl::op {
namespace {

template <class Def>
Def& named(std::list<Def>& definitions, const char* name) {
  for (Def& each : definitions) {
    if (Records::of(each).name == text(name)) return each;
  }
  return definitions.emplace_back(name);
}

// Both return why the call is ignored, or null.
template <class T>
const char* choose(Choices<T>& choices, const std::vector<T>& values, bool is_list) {
  if (values.empty()) return "an empty list of dtypes or formats";
  if (!choices.values.empty() && choices.is_list != is_list) {
    return "DataTypeList beside DataType, or FormatList beside Format";
  }
  if (is_list && std::set<T>(values.begin(), values.end()).size() != values.size()) {
    return "a DataTypeList or FormatList that repeats an entry";
  }
  if (!choices.for_kernel.empty() && choices.for_kernel.size() != values.size()) {
    return "a list of another length than its ForBinQuery";
  }
  choices.values = values;
  choices.is_list = is_list;
  return nullptr;
}

template <class T>
const char* choose_for_kernel(Choices<T>& choices, const std::vector<T>& values) {
  if (values.empty() || (!choices.values.empty() && choices.values.size() != values.size())) {
    return "a ForBinQuery of another length than its list";
  }
  choices.for_kernel = values;
  return nullptr;
}

void note_ignored(ParameterRecord& record, const char* reason) {
  if (reason) record.ignored.push_back(reason);
}

}  // namespace

void set_dtypes(ParameterRecord& record, const std::vector<ge::DataType>& dtypes, bool is_list) {
  note_ignored(record, choose(record.dtypes, dtypes, is_list));
}

void set_formats(ParameterRecord& record, const std::vector<ge::Format>& formats, bool is_list) {
  note_ignored(record, choose(record.formats, formats, is_list));
}

void set_kernel_dtypes(ParameterRecord& record, const std::vector<ge::DataType>& dtypes) {
  note_ignored(record, choose_for_kernel(record.dtypes, dtypes));
}

void set_kernel_formats(ParameterRecord& record, const std::vector<ge::Format>& formats) {
  note_ignored(record, choose_for_kernel(record.formats, formats));
}

void set_conversion(ParameterRecord& record, const char* input, ge::DataType dtype) {
  if (!record.is_scalar && !record.is_scalar_list) {
    return note_ignored(record, "To without Scalar or ScalarList before it");
  }
  if (!record.follows.empty()) return note_ignored(record, "To after Follow");
  if (input) record.to_input = input;
  record.to_dtype = dtype;
}

void set_follow(ParameterRecord& record, const char* input, ops::FollowType type) {
  if (!record.to_input.empty() || record.to_dtype != ge::DT_UNDEFINED) {
    return note_ignored(record, "Follow after To");
  }
  if (type >= ops::FollowType::INVALID_TYPE) return note_ignored(record, "an invalid FollowType");
  record.follows = text(input);
  record.follow_type = type;
}

ops::OpParamDef& find_or_add(std::list<ops::OpParamDef>& parameters, const char* name) {
  return named(parameters, name);
}

ops::OpAttrDef& find_or_add(std::list<ops::OpAttrDef>& attributes, const char* name) {
  return named(attributes, name);
}

void put(Settings& settings, const char* key, const char* value) {
  settings[text(key)] = text(value);
}

void put(Configs& configs, const char* chip, const ops::OpAICoreConfig& config) {
  std::string name = text(chip);
  for (char& letter : name) letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
  // The 950 went by this name before its release.
  configs.insert_or_assign(name == "ascend910_95" ? "ascend950" : name, config);
}

void DefinitionRegistry::add(const char* type, const ops::OpDefCreator& create) {
  for (const Operator& each : operators) {
    if (each.type == text(type)) return;
  }
  if (create) operators.push_back({text(type), create});
}

void DefinitionRegistry::add(const char* type, const char* chip, ops::OpAICoreConfigFunc create) {
  if (create) configs.push_back({text(type), text(chip), create});
}

}  // namespace pyacl::op
