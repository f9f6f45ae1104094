// A definition's parameters on one chip, before their lists are multiplied out.
#pragma once

#include "project/definition/columns.h"

namespace emu::project {

struct ParameterRow {
  // What shapes the API comes from the OpDef, since all chips share one API.
  ParameterRecord common;
  ParameterRecord on_chip;
  bool is_output;

  std::string label() const { return concat(is_output ? "output " : "input ", common.name); }
};

// The inputs and then the outputs. Each has dtypes and formats.
std::vector<ParameterRow> merged_rows(const Ports& common, const Ports& replacements);

// The position of the input of that name, or -1.
int input_row(const std::vector<ParameterRow>& rows, const std::string& name);

// All of a parameter that does not depend on the column.
Parameter described(const ParameterRow& row, const std::vector<ParameterRow>& rows);

// Its InitValue for each column, given its dtype in each.
std::vector<ops::ScalarVar> init_values(const ParameterRow& row,
                                        const std::vector<ge::DataType>& columns);

}  // namespace emu::project
