#include "project/definition/columns.h"

#include <algorithm>

namespace emu::project {
namespace {

// Lists multiply, and CANN would build a kernel for each column.
constexpr size_t kMaxColumns = 1 << 16;

// A parameter on its way into the table.
struct Row {
  // What shapes the API comes from the OpDef, since all chips share one API.
  ParameterRecord common;
  ParameterRecord on_chip;
  bool is_output;

  std::string label() const { return concat(is_output ? "output " : "input ", common.name); }
  bool is_scalar() const { return common.is_scalar || common.is_scalar_list; }
};

void add_rows(std::vector<Row>& rows, const std::vector<ParameterRecord>& common,
              const std::vector<ParameterRecord>& replacements, bool is_output) {
  for (const ParameterRecord& record : common) {
    const int found = index_of(replacements, record.name);
    ParameterRecord on_chip = found < 0 ? record : replacements[found];
    if (on_chip.dtypes.values.empty()) on_chip.dtypes = record.dtypes;
    if (on_chip.formats.values.empty()) on_chip.formats = record.formats;
    if (!is_value_depend(on_chip.value_depend)) on_chip.value_depend = record.value_depend;
    rows.push_back({record, on_chip, is_output});
  }
  for (const ParameterRecord& record : replacements) {
    if (index_of(common, record.name) < 0) rows.push_back({record, record, is_output});
  }
}

int input_row(const std::vector<Row>& rows, const std::string& name) {
  for (size_t i = 0; i < rows.size() && !rows[i].is_output; ++i) {
    if (rows[i].common.name == name) return static_cast<int>(i);
  }
  return -1;
}

// Puts in the lists that the user need not, or cannot, choose.
void complete(Row& row, const std::vector<Row>& rows) {
  ParameterRecord& record = row.on_chip;
  if (row.is_output && row.is_scalar())
    refuse_definition(row.label(), " cannot be a Scalar or ScalarList");
  if (row.common.kind == ops::IGNORE || row.common.kind > ops::VIRTUAL) {
    refuse_definition("the ParamType of ", row.label(), " must be REQUIRED, OPTIONAL or DYNAMIC");
  }
  if (const std::string& name = row.common.to_input; !name.empty()) {
    const int source = input_row(rows, name);
    if (source < 0 || !rows[source].common.to_input.empty()) {
      refuse_definition(row.label(), " has To(\"", name,
                        "\"), which must name an input with its own dtypes");
    }
    record.dtypes = {{ge::DT_UNDEFINED}, true, true, record.dtypes.for_kernel};
  } else if (row.common.to_dtype != ge::DT_UNDEFINED) {
    record.dtypes = {{row.common.to_dtype}, true, false, {}};
  }
  if (record.formats.values.empty() || row.is_scalar() || is_value_depend(record.value_depend)) {
    record.formats = {{ge::FORMAT_ND}, true, false, {}};
  }
  if (record.dtypes.values.empty()) {
    refuse_definition(row.label(), " has no dtypes; give it DataType, DataTypeList or Follow",
                      record.ignored.empty() ? "" : concat(". CANN ignores ", record.ignored[0]));
  }
}

// The length that all DataType and Format lists share.
size_t written_columns(const std::vector<Row>& rows) {
  size_t length = 0;
  std::string first;
  for (const Row& row : rows) {
    const auto measure = [&](const auto& choices, const char* method) {
      if (choices.is_list) return;
      const std::string label = concat("the ", method, " of ", row.label());
      if (!length) length = choices.values.size(), first = label;
      if (choices.values.size() == length) return;
      refuse_definition(label, " has a length of ", choices.values.size(), ", and ", first, " of ",
                        length, "; each needs one entry for every column");
    };
    measure(row.on_chip.dtypes, "DataType");
    measure(row.on_chip.formats, "Format");
  }
  return std::max<size_t>(length, 1);
}

// A column's number has a digit for each list that multiplies. The last list changes fastest, and
// the written column slowest.
class Digits {
 public:
  explicit Digits(const std::vector<Row>& rows) : rows_(rows), strides_(rows.size()) {
    for (size_t i = rows.size(); i--;) {
      strides_[i].second = take(rows[i].on_chip.formats);
      strides_[i].first = take(rows[i].on_chip.dtypes);
    }
    columns_ = grown(written_columns(rows));
  }

  size_t columns() const { return columns_; }

  // A row's dtype or format in a column, and that with which its kernel is looked up.
  std::pair<ge::DataType, ge::DataType> dtype(size_t row, size_t column) const {
    const ParameterRecord &own = rows_[row].on_chip, &common = rows_[row].common;
    if (!own.dtypes.is_followed) return pick(own.dtypes, own.dtypes, strides_[row].first, column);
    size_t source = row;
    for (size_t steps = 0; rows_[source].on_chip.dtypes.is_followed; ++steps) {
      if (steps == rows_.size())
        refuse_definition("To and Follow lead from ", common.name, " in a circle");
      const ParameterRecord& each = rows_[source].common;
      source = input_row(rows_, each.to_input.empty() ? each.follows : each.to_input);
    }
    return pick(own.dtypes, rows_[source].on_chip.dtypes, strides_[source].first, column);
  }

  std::pair<ge::Format, ge::Format> format(size_t row, size_t column) const {
    const auto& own = rows_[row].on_chip.formats;
    const size_t source = own.is_followed ? input_row(rows_, rows_[row].common.follows) : row;
    return pick(own, rows_[source].on_chip.formats, strides_[source].second, column);
  }

 private:
  size_t grown(size_t factor) const {
    if (product_ * factor <= kMaxColumns) return product_ * factor;
    refuse_definition("its DataTypeList and FormatList multiply to more than ", kMaxColumns,
                      " columns; use Follow for parameters that always agree");
  }

  template <class T>
  size_t take(const pyacl::op::Choices<T>& choices) {
    const size_t stride = product_;
    if (choices.is_list && !choices.is_followed) product_ = grown(choices.values.size());
    return stride;
  }

  template <class T>
  std::pair<T, T> pick(const pyacl::op::Choices<T>& own, const pyacl::op::Choices<T>& source,
                       size_t stride, size_t column) const {
    const size_t at = source.is_list ? column / stride % source.values.size() : column / product_;
    const bool has_query = own.for_kernel.size() == source.values.size();
    return {source.values[at], has_query ? own.for_kernel[at] : source.values[at]};
  }

  const std::vector<Row>& rows_;
  std::vector<std::pair<size_t, size_t>> strides_;
  size_t product_ = 1;
  size_t columns_ = 0;
};

std::vector<ops::ScalarVar> init_values(const Row& row, const std::vector<ge::DataType>& columns) {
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

// All but the columns.
Parameter described(const Row& row, const std::vector<Row>& rows) {
  using ops::FollowType;
  const ParameterRecord &common = row.common, &on_chip = row.on_chip;
  Parameter parameter;
  parameter.name = common.name;
  if (common.kind != ops::REQUIRED) {
    parameter.kind =
        common.kind == ops::DYNAMIC ? Parameter::Kind::kDynamic : Parameter::Kind::kOptional;
  }
  if (row.is_scalar()) {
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

}  // namespace

void expand_columns(const Ports& common, const Ports& replacements, Definition& definition) {
  std::vector<Row> rows;
  add_rows(rows, common.inputs, replacements.inputs, false);
  add_rows(rows, common.outputs, replacements.outputs, true);
  for (Row& row : rows) complete(row, rows);
  const Digits digits(rows);
  const size_t columns = definition.columns = digits.columns();

  std::vector<std::vector<int>> signatures(columns), queries(columns);
  for (size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    Parameter parameter = described(row, rows);
    for (size_t column = 0; column < columns; ++column) {
      const auto [dtype, kernel_dtype] = digits.dtype(i, column);
      const auto [format, kernel_format] = digits.format(i, column);
      parameter.dtypes.push_back(dtype);
      parameter.formats.push_back(format);
      signatures[column].insert(signatures[column].end(), {dtype, format});
      queries[column].insert(queries[column].end(), {kernel_dtype, kernel_format});
    }
    if (!row.is_output && !row.is_scalar() && is_value_depend(row.common.value_depend)) {
      parameter.host_array = host_array(parameter.dtypes);
    }
    parameter.init_values = init_values(row, parameter.dtypes);
    (row.is_output ? definition.outputs : definition.inputs).push_back(std::move(parameter));
  }
  for (Parameter& each : definition.inputs) each.in_place = index_of(definition.outputs, each.name);
  for (Parameter& each : definition.outputs) each.in_place = index_of(definition.inputs, each.name);

  // A query that matches no column leaves a column its own kernel.
  std::map<std::vector<int>, size_t> by_signature;
  for (size_t column = 0; column < columns; ++column) {
    by_signature.emplace(signatures[column], column);
  }
  for (size_t column = 0; column < columns; ++column) {
    const auto found = by_signature.find(queries[column]);
    definition.kernel_columns.push_back(found == by_signature.end() ? column : found->second);
  }
}

}  // namespace emu::project
