// What the classes of register/op_def.h note down. The library checks and resolves it.
#pragma once

#include <string>
#include <vector>

#include "graph/types.h"
#include "register/op_def_types.h"

namespace pyacl::op {

// A parameter's dtypes or formats.
template <class T>
struct Choices {
  std::vector<T> values;
  // Whether they combine with all others, as from DataTypeList, or are one for each column.
  bool is_list = false;
  // Whether they are, in each column, those of another parameter.
  bool is_followed = false;
  // From DataTypeForBinQuery or FormatForBinQuery.
  std::vector<T> for_kernel;
};

struct ParameterRecord {
  std::string name;
  ops::Option kind = ops::REQUIRED;
  Choices<ge::DataType> dtypes;
  Choices<ge::Format> formats;
  ops::Option value_depend = ops::IGNORE;
  ops::DependScope depend_scope = ops::DependScope::ALL;
  bool auto_contiguous = false;
  bool ignore_contiguous = false;
  bool is_scalar = false;
  bool is_scalar_list = false;
  std::string to_input;
  ge::DataType to_dtype = ge::DT_UNDEFINED;
  uint32_t version = 0;
  bool has_init_word = false;
  uint64_t init_word = 0;
  std::vector<ops::ScalarVar> init_values;
  bool shape_depends_on_compute = false;
  std::string follows;
  ops::FollowType follow_type = ops::FollowType::INVALID_TYPE;
  // The calls that CANN passes over with only a line in its log, each with the reason.
  std::vector<const char*> ignored;
};

struct AttributeRecord {
  std::string name;
  ops::AttrDataType type = ops::AttrDataType::ATTR_DT_BOOL;
  bool is_required = true;
  uint32_t version = 0;
  std::string text;
  std::vector<int64_t> ints = {0};
  std::vector<float> floats;
  std::vector<std::vector<int64_t>> int_lists;
};

// Reads the classes' private members for the library.
struct Records;

inline const char* text(const char* or_null) { return or_null ? or_null : ""; }

// Each makes the change unless CANN ignores it.
void set_dtypes(ParameterRecord& record, const std::vector<ge::DataType>& dtypes, bool is_list);
void set_formats(ParameterRecord& record, const std::vector<ge::Format>& formats, bool is_list);
void set_kernel_dtypes(ParameterRecord& record, const std::vector<ge::DataType>& dtypes);
void set_kernel_formats(ParameterRecord& record, const std::vector<ge::Format>& formats);
void set_conversion(ParameterRecord& record, const char* input, ge::DataType dtype);
void set_follow(ParameterRecord& record, const char* input, ops::FollowType type);

}  // namespace pyacl::op
