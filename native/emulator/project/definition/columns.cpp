#include "project/definition/columns.h"

#include <algorithm>

#include "project/definition/rows.h"

namespace emu::project {
namespace {

// Lists multiply, and CANN would build a kernel for each column.
constexpr size_t kMaxColumns = 1 << 16;

// The length that all DataType and Format lists share.
size_t written_columns(const std::vector<ParameterRow>& rows) {
  size_t length = 0;
  std::string first;
  for (const ParameterRow& row : rows) {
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
  explicit Digits(const std::vector<ParameterRow>& rows) : rows_(rows), strides_(rows.size()) {
    for (size_t i = rows.size(); i--;) {
      strides_[i].second = take(rows[i].on_chip.formats);
      strides_[i].first = take(rows[i].on_chip.dtypes);
    }
    columns_ = grown(written_columns(rows));
  }

  size_t columns() const { return columns_; }

  // A row's dtype or format in a column, and that with which its kernel is looked up.
  std::pair<ge::DataType, ge::DataType> dtype(size_t row, size_t column) const {
    const ParameterRecord& own = rows_[row].on_chip;
    size_t source = row;
    for (size_t steps = 0; rows_[source].on_chip.dtypes.is_followed; ++steps) {
      if (steps == rows_.size()) {
        refuse_definition("To and Follow lead from ", own.name, " in a circle");
      }
      const std::string& to_input = rows_[source].on_chip.to_input;
      source = input_row(rows_, to_input.empty() ? rows_[source].common.follows : to_input);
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

  const std::vector<ParameterRow>& rows_;
  std::vector<std::pair<size_t, size_t>> strides_;
  size_t product_ = 1;
  size_t columns_ = 0;
};

}  // namespace

void expand_columns(const Ports& common, const Ports& replacements, Definition& definition) {
  const std::vector<ParameterRow> rows = merged_rows(common, replacements);
  const Digits digits(rows);
  const size_t columns = definition.columns = digits.columns();

  std::vector<std::vector<int>> signatures(columns), queries(columns);
  for (size_t i = 0; i < rows.size(); ++i) {
    const ParameterRow& row = rows[i];
    Parameter parameter = described(row, rows);
    for (size_t column = 0; column < columns; ++column) {
      const auto [dtype, kernel_dtype] = digits.dtype(i, column);
      const auto [format, kernel_format] = digits.format(i, column);
      parameter.dtypes.push_back(dtype);
      parameter.formats.push_back(format);
      signatures[column].insert(signatures[column].end(), {dtype, format});
      queries[column].insert(queries[column].end(), {kernel_dtype, kernel_format});
    }
    if (!row.is_output && !is_scalar(row.common) && is_value_depend(row.common.value_depend)) {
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
