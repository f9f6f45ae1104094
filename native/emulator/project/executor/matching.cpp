#include "project/executor/matching.h"

#include <algorithm>
#include <set>
#include <utility>

#include "ops/framework/conversions.h"
#include "ops/framework/rules.h"

namespace emu::project {
namespace {

constexpr size_t kMostListedColumns = 24;

template <class Visit>
void for_each_present(const Operands& operands, Visit visit) {
  for (const Given& given : operands.inputs) {
    if (!given.tensors.empty()) visit(given);
  }
  for (const Given& given : operands.outputs) {
    if (!given.tensors.empty() && !given.is_in_place) visit(given);
  }
}

std::string type_text(const Definition& definition, int dtype, int format) {
  const std::string name = dtype_name(static_cast<aclDataType>(dtype));
  if (plain_format(definition, format) == ACL_FORMAT_ND) return name;
  return concat(name, " in format ", format);
}

[[noreturn]] void refuse_types(const Definition& definition, const Operands& operands) {
  std::string call, columns, note;
  for_each_present(operands, [&](const Given& given) {
    const Operand& first = given.tensors[0];
    call += concat(call.empty() ? "" : ", ", given.parameter->name, " is ",
                   type_text(definition, first.layout.dtype, first.layout.format));
    if (given.parameter->form == Parameter::Form::kTensor || first.layout.dtype != ACL_FLOAT)
      return;
    note = ". A float64 scalar counts as float32, so create it in the dtype that is wanted";
  });
  std::set<std::string> listed;
  for (size_t column = 0; column < definition.columns; ++column) {
    std::string types;
    for_each_present(operands, [&](const Given& given) {
      const Parameter& parameter = *given.parameter;
      types += types.empty() ? "" : ", ";
      types += type_text(definition, parameter.dtypes[column], parameter.formats[column]);
    });
    if (!listed.insert(types).second || listed.size() > kMostListedColumns) continue;
    columns += concat(columns.empty() ? "(" : ", (", types, ")");
  }
  if (listed.size() > kMostListedColumns) {
    columns += concat(" and ", listed.size() - kMostListedColumns, " more");
  }
  fail(ACLNN_ERR_PARAM_INVALID, call, ", but the definition of ", definition.type, " for ",
       definition.chip, " has only ", columns, note);
}

// CANN looks at a list's first member alone, so the others may differ from it.
void require_known_dtypes(const Definition& definition, const Given& list) {
  const auto& dtypes = list.parameter->dtypes;
  for (const Operand& member : list.tensors) {
    const auto dtype = static_cast<ge::DataType>(member.layout.dtype);
    if (std::find(dtypes.begin(), dtypes.end(), dtype) != dtypes.end()) continue;
    fail(ACLNN_ERR_PARAM_INVALID, member.name, " is ", dtype_name(member.layout.dtype),
         ", which the definition of ", definition.type, " does not have for ",
         list.parameter->name);
  }
}

aclDataType dtype_in(const Given& given, size_t column) {
  return static_cast<aclDataType>(given.parameter->dtypes[column]);
}

bool is_array(const Given& given) {
  return given.parameter->form == Parameter::Form::kTensor && !given.tensors.empty() &&
         !given.tensors[0].handle;
}

bool array_converts(aclDataType from, aclDataType to) {
  if (from == ACL_FLOAT) return is_one_of(to, {ACL_FLOAT16, ACL_BF16, ACL_DOUBLE});
  return from == ACL_INT64 && is_one_of(to, {ACL_INT8, ACL_UINT8, ACL_INT16, ACL_UINT16, ACL_INT32,
                                             ACL_UINT32, ACL_UINT64});
}

bool fits_column(const Definition& definition, const Given& given, size_t column, bool converts) {
  const Layout& layout = given.tensors[0].layout;
  const aclDataType dtype = dtype_in(given, column);
  return (layout.dtype == dtype ||
          (converts && is_array(given) && array_converts(layout.dtype, dtype))) &&
         plain_format(definition, layout.format) ==
             plain_format(definition, given.parameter->formats[column]);
}

void convert_array(Operand& array, aclDataType dtype) {
  const aclDataType own = std::exchange(array.layout.dtype, dtype);
  if (own == dtype) return;
  const int64_t count = array.layout.elements();
  const auto original = std::exchange(array.values, std::vector<std::byte>(array.dense_bytes()));
  conversion(own, dtype)(original.data(), 1, array.values.data(), 1, count);
  if (own != ACL_INT64) return;
  Dims kept(count);
  conversion(dtype, own)(array.values.data(), 1, kept.data(), 1, count);
  const auto* given = reinterpret_cast<const int64_t*>(original.data());
  for (int64_t i = 0; i < count; ++i) {
    if (kept[i] == given[i] && (dtype != ACL_UINT64 || given[i] >= 0)) continue;
    fail(ACLNN_ERR_PARAM_INVALID, array.name, "[", i, "] is ", given[i], ", which does not fit in ",
         dtype_name(dtype));
  }
}

}  // namespace

int plain_format(const Definition& definition, int format) {
  const int like_nd[] = {ge::FORMAT_NCL, ge::FORMAT_NCDHW, ge::FORMAT_DHWCN, ge::FORMAT_NHWC,
                         ge::FORMAT_NCHW};
  const bool is_like_nd = std::count(std::begin(like_nd), std::end(like_nd), format);
  return is_like_nd && !definition.matches_formats_strictly ? int{ACL_FORMAT_ND} : format;
}

size_t match_column(const Definition& definition, Operands& operands) {
  for (const bool converts : {false, true}) {
    for (size_t column = 0; column < definition.columns; ++column) {
      const auto fits = [&](const Given& given) {
        return given.tensors.empty() || fits_column(definition, given, column, converts);
      };
      if (!std::all_of(operands.inputs.begin(), operands.inputs.end(), fits) ||
          !std::all_of(operands.outputs.begin(), operands.outputs.end(), fits)) {
        continue;
      }
      for (Given& input : operands.inputs) {
        if (is_array(input)) convert_array(input.tensors[0], dtype_in(input, column));
      }
      for_each_present(operands,
                       [&](const Given& given) { require_known_dtypes(definition, given); });
      return column;
    }
  }
  refuse_types(definition, operands);
}

}  // namespace emu::project
