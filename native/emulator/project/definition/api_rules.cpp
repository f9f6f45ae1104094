// What CANN's generator of the two-stage API refuses.
#include <algorithm>
#include <set>

#include "project/definition/columns.h"

namespace emu::project {
namespace {

constexpr char kNeedsArrayDtypes[] =
    "has ValueDepend, so its dtypes must be all DT_FLOAT, all DT_BOOL or all integers";

bool is_integer(ge::DataType dtype) {
  static const std::set<ge::DataType> integers = {ge::DT_INT8,   ge::DT_INT16, ge::DT_INT32,
                                                  ge::DT_INT64,  ge::DT_UINT8, ge::DT_UINT16,
                                                  ge::DT_UINT32, ge::DT_UINT64};
  return integers.count(dtype);
}

std::string input_problem(const ParameterRecord& input) {
  if (is_value_depend(input.value_depend) && is_scalar(input)) {
    return "has ValueDepend, which a Scalar or ScalarList cannot have";
  }
  if (is_value_depend(input.value_depend) &&
      host_array(input.dtypes.values) == Parameter::HostArray::kNone) {
    return kNeedsArrayDtypes;
  }
  if (input.shape_depends_on_compute) return "has OutputShapeDependOnCompute, which is for outputs";
  if (input.version && input.kind != ops::OPTIONAL) return "has a Version, and so must be OPTIONAL";
  if (input.auto_contiguous && input.ignore_contiguous) {
    return "has both AutoContiguous and IgnoreContiguous";
  }
  return "";
}

std::string replacement_problem(const std::vector<ParameterRecord>& common,
                                const ParameterRecord& replacement) {
  const int found = index_of(common, replacement.name);
  if (found < 0) return "is in the OpAICoreConfig, but not in the OpDef";
  const bool lacks_formats = replacement.formats.values.empty() && !is_scalar(replacement) &&
                             !is_value_depend(replacement.value_depend) &&
                             !is_value_depend(common[found].value_depend) &&
                             !common[found].formats.values.empty();
  if ((replacement.dtypes.values.empty() && !is_converted(replacement)) || lacks_formats) {
    return "needs its own dtypes and formats in the OpAICoreConfig, where Follow does nothing";
  }
  if (replacement.auto_contiguous && replacement.ignore_contiguous) {
    return "has both AutoContiguous and IgnoreContiguous";
  }
  return "";
}

// An aclIntArray holds int64, so each column with other integers needs a twin with those.
std::string missing_int64_column(const Ports& common, const Definition& definition) {
  std::vector<std::vector<ge::DataType>> columns(definition.columns), widened(definition.columns);
  for (const auto* side : {&definition.inputs, &definition.outputs}) {
    for (const Parameter& each : *side) {
      const bool is_array = each.value_depend != Parameter::ValueDepend::kNone &&
                            host_array(each.dtypes) == Parameter::HostArray::kInt;
      for (size_t column = 0; column < definition.columns; ++column) {
        columns[column].push_back(each.dtypes[column]);
        widened[column].push_back(is_array ? ge::DT_INT64 : each.dtypes[column]);
      }
    }
  }
  const std::set<std::vector<ge::DataType>> known(columns.begin(), columns.end());
  for (const Parameter& input : definition.inputs) {
    if (input.host_array != Parameter::HostArray::kInt) continue;
    // CANN looks no further if the OpDef itself has only int64.
    const auto& written = common.inputs[index_of(common.inputs, input.name)].dtypes.values;
    if (std::set(written.begin(), written.end()) == std::set{ge::DT_INT64}) continue;
    for (size_t column = 0; column < definition.columns; ++column) {
      if (input.dtypes[column] == ge::DT_INT64 || known.count(widened[column])) continue;
      return concat("input ", input.name, " has ValueDepend and so comes as int64; add a column ",
                    "like column ", column, " with DT_INT64 for each such input");
    }
  }
  return "";
}

}  // namespace

Parameter::HostArray host_array(const std::vector<ge::DataType>& dtypes) {
  const std::set<ge::DataType> distinct(dtypes.begin(), dtypes.end());
  if (distinct == std::set{ge::DT_FLOAT}) return Parameter::HostArray::kFloat;
  if (distinct == std::set{ge::DT_BOOL}) return Parameter::HostArray::kBool;
  const bool are_integers = std::all_of(distinct.begin(), distinct.end(), is_integer);
  return are_integers ? Parameter::HostArray::kInt : Parameter::HostArray::kNone;
}

std::string api_problem(const Ports& common, const std::vector<Attribute>& attributes,
                        const std::vector<std::string>& hccl_groups) {
  for (const ParameterRecord& input : common.inputs) {
    const std::string problem = input_problem(input);
    if (!problem.empty()) return concat("input ", input.name, " ", problem);
  }
  for (const ParameterRecord& output : common.outputs) {
    const std::string label = concat("output ", output.name);
    if (output.version) return concat(label, " has a Version, which outputs cannot have");
    if (is_value_depend(output.value_depend) && index_of(common.inputs, output.name) < 0) {
      return concat(label, " has ValueDepend, which is for inputs");
    }
  }
  for (const Attribute& attribute : attributes) {
    const std::string label = concat("attribute ", attribute.name);
    if (attribute.version && attribute.is_required) {
      return concat(label, " has a Version, and so must be OPTIONAL");
    }
  }
  for (const std::string& group : hccl_groups) {
    const int found = index_of(attributes, group);
    if (found >= 0 && attributes[found].type == ops::AttrDataType::ATTR_DT_STR) continue;
    return concat("HcclGroup(\"", group, "\") must name a String attribute");
  }
  return "";
}

std::string api_problem(const Ports& common, const Ports& replacements, const Definition& on_chip) {
  for (const auto side : {&Ports::inputs, &Ports::outputs}) {
    for (const ParameterRecord& each : replacements.*side) {
      const std::string problem = replacement_problem(common.*side, each);
      const char* role = side == &Ports::inputs ? "input " : "output ";
      if (!problem.empty()) return concat(role, each.name, " ", problem);
    }
  }
  for (const Parameter& input : on_chip.inputs) {
    if (input.value_depend == Parameter::ValueDepend::kNone) continue;
    if (host_array(input.dtypes) != Parameter::HostArray::kNone) continue;
    return concat("input ", input.name, " ", kNeedsArrayDtypes);
  }
  return missing_int64_column(common, on_chip);
}

}  // namespace emu::project
