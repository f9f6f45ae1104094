#include "project/definition/rows.h"

namespace emu::project {
namespace {

void add_rows(std::vector<ParameterRow>& rows, const std::vector<ParameterRecord>& common,
              const std::vector<ParameterRecord>& replacements, bool is_output) {
  for (const ParameterRecord& record : common) {
    const int found = index_of(replacements, record.name);
    ParameterRecord on_chip = found < 0 ? record : replacements[found];
    // CANN applies a Follow of a DataTypeList or FormatList last, over the chip's own lists.
    if (record.dtypes.is_followed || (on_chip.dtypes.values.empty() && !is_converted(on_chip))) {
      on_chip.dtypes = record.dtypes;
      on_chip.to_input = record.to_input;
      on_chip.to_dtype = record.to_dtype;
    }
    if (record.formats.is_followed || on_chip.formats.values.empty())
      on_chip.formats = record.formats;
    if (!is_value_depend(on_chip.value_depend)) on_chip.value_depend = record.value_depend;
    rows.push_back({record, on_chip, is_output});
  }
  for (const ParameterRecord& record : replacements) {
    if (index_of(common, record.name) < 0) rows.push_back({record, record, is_output});
  }
}

// Puts in the lists that the user need not, or cannot, choose.
void complete(ParameterRow& row, const std::vector<ParameterRow>& rows) {
  ParameterRecord& record = row.on_chip;
  if (row.is_output && is_scalar(row.common)) {
    refuse_definition(row.label(), " cannot be a Scalar or ScalarList");
  }
  if (row.common.kind == ops::IGNORE || row.common.kind > ops::VIRTUAL) {
    refuse_definition("the ParamType of ", row.label(), " must be REQUIRED, OPTIONAL or DYNAMIC");
  }
  for (const std::string& name : {row.common.to_input, record.to_input}) {
    const int source = input_row(rows, name);
    if (name.empty() || (source >= 0 && rows[source].on_chip.to_input.empty())) continue;
    refuse_definition(row.label(), " has To(\"", name,
                      "\"), which must name an input with its own dtypes");
  }
  if (!record.to_input.empty()) {
    record.dtypes = {{ge::DT_UNDEFINED}, true, true, record.dtypes.for_kernel};
  } else if (record.to_dtype != ge::DT_UNDEFINED) {
    record.dtypes = {{record.to_dtype}, true, false, {}};
  }
  if (record.formats.values.empty() || is_scalar(record) || is_value_depend(record.value_depend)) {
    record.formats = {{ge::FORMAT_ND}, true, false, {}};
  }
  if (record.dtypes.values.empty()) {
    refuse_definition(row.label(), " has no dtypes; give it DataType, DataTypeList or Follow",
                      record.ignored.empty() ? "" : concat(". CANN ignores ", record.ignored[0]));
  }
}

}  // namespace

std::vector<ParameterRow> merged_rows(const Ports& common, const Ports& replacements) {
  std::vector<ParameterRow> rows;
  add_rows(rows, common.inputs, replacements.inputs, false);
  add_rows(rows, common.outputs, replacements.outputs, true);
  for (ParameterRow& row : rows) complete(row, rows);
  return rows;
}

int input_row(const std::vector<ParameterRow>& rows, const std::string& name) {
  for (size_t i = 0; i < rows.size() && !rows[i].is_output; ++i) {
    if (rows[i].common.name == name) return static_cast<int>(i);
  }
  return -1;
}

Parameter described(const ParameterRow& row, const std::vector<ParameterRow>& rows) {
  using ops::FollowType;
  const ParameterRecord &common = row.common, &on_chip = row.on_chip;
  Parameter parameter;
  parameter.name = common.name;
  if (common.kind != ops::REQUIRED) {
    parameter.kind =
        common.kind == ops::DYNAMIC ? Parameter::Kind::kDynamic : Parameter::Kind::kOptional;
  }
  if (is_scalar(row.common)) {
    parameter.form = common.is_scalar ? Parameter::Form::kScalar : Parameter::Form::kScalarList;
  }
  if (!common.to_input.empty()) parameter.to_input = input_row(rows, common.to_input);
  if (common.to_input.empty()) parameter.to_dtype = common.to_dtype;
  if (!row.is_output && is_value_depend(on_chip.value_depend)) {
    parameter.value_depend = on_chip.value_depend == ops::REQUIRED
                                 ? Parameter::ValueDepend::kRequired
                                 : Parameter::ValueDepend::kOptional;
    parameter.only_tiling_reads_values = on_chip.depend_scope == ops::DependScope::TILING;
  }
  parameter.auto_contiguous = on_chip.auto_contiguous;
  parameter.ignore_contiguous = on_chip.ignore_contiguous;
  parameter.version = common.version;
  if (row.is_output && !common.follows.empty()) {
    const int input = input_row(rows, common.follows);
    const bool is_all = common.follow_type == FollowType::ALL;
    if (is_all || common.follow_type == FollowType::SHAPE) parameter.follows_shape = input;
    if (is_all || common.follow_type == FollowType::DTYPE) parameter.follows_dtype = input;
  }
  parameter.shape_depends_on_compute =
      row.is_output && (common.shape_depends_on_compute || on_chip.shape_depends_on_compute);
  return parameter;
}

std::vector<ops::ScalarVar> init_values(const ParameterRow& row,
                                        const std::vector<ge::DataType>& columns) {
  const ParameterRecord& record = row.on_chip;
  const std::vector<ops::ScalarVar>& given = record.init_values;
  const std::string label = concat("the InitValue of ", row.label());
  if (record.has_init_word) {
    if (!given.empty()) refuse_definition(label, " is given both as a number and as a ScalarVar");
    if (record.init_word) {
      refuse_definition(label, " is ", record.init_word, "; any but 0 needs a type, as in ",
                        "InitValue({ScalarType::INT32, ", record.init_word, "})");
    }
    return {columns.size(), ops::ScalarVar(ops::ScalarType::UINT64, 0)};
  }
  for (const ops::ScalarVar& each : given) {
    if (each.scalar_type > ops::ScalarType::FLOAT16)
      refuse_definition(label, " has an invalid ScalarType");
  }
  if (given.empty()) return {};
  if (given.size() == 1) return {columns.size(), given[0]};
  const std::vector<ge::DataType>& dtypes = record.dtypes.values;
  if (given.size() != dtypes.size()) {
    refuse_definition(label, " has ", given.size(), " values for ", dtypes.size(), " dtypes");
  }
  std::map<ge::DataType, ops::ScalarVar> by_dtype;
  for (size_t i = 0; i < given.size(); ++i) {
    if (by_dtype.emplace(dtypes[i], given[i]).first->second == given[i]) continue;
    refuse_definition(label, " has two values for one dtype");
  }
  std::vector<ops::ScalarVar> values;
  for (const ge::DataType dtype : columns) {
    if (!by_dtype.count(dtype))
      refuse_definition(label, " has no value for one of the dtypes it follows");
    values.push_back(by_dtype[dtype]);
  }
  return values;
}

}  // namespace emu::project
