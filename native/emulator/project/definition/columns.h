// From what the user wrote to a table with one dtype and format for each parameter and column.
#pragma once

#include "device/error.h"
#include "project/definition/definition.h"
#include "project/definition/records.h"

namespace emu::project {

using pyacl::op::index_of;
using pyacl::op::ParameterRecord;
using pyacl::op::Ports;

// What is wrong with a definition. read_definitions adds the names of the operator and the chip.
struct BadDefinition {
  std::string text;
};

template <class... Parts>
[[noreturn]] void refuse_definition(const Parts&... parts) {
  throw BadDefinition{concat(parts...)};
}

inline bool is_value_depend(ops::Option need) {
  return need == ops::REQUIRED || need == ops::OPTIONAL;
}

inline bool is_scalar(const ParameterRecord& record) {
  return record.is_scalar || record.is_scalar_list;
}

inline bool is_converted(const ParameterRecord& record) {
  return !record.to_input.empty() || record.to_dtype != ge::DT_UNDEFINED;
}

// Points each Follow at the input where its chain ends, and copies that input's lists.
void resolve_follows(Ports& ports);

// Takes the OpDef's parameters, and those that a chip's configuration has in their place. Sets the
// inputs, outputs, columns and kernel columns.
void expand_columns(const Ports& common, const Ports& replacements, Definition& definition);

// Returns why CANN would generate no API from the OpDef's parameters, or nothing.
std::string api_problem(const Ports& common, const std::vector<Attribute>& attributes,
                        const std::vector<std::string>& hccl_groups);
// The same for what holds on one chip.
std::string api_problem(const Ports& common, const Ports& replacements, const Definition& on_chip);

// The array in which the API takes a value-dependent input of these dtypes, if there is one.
Parameter::HostArray host_array(const std::vector<ge::DataType>& dtypes);

}  // namespace emu::project
