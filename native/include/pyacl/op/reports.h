// The OP_LOGE_FOR_* and OP_LOGE_WITH_* reports of op_common/log/log.h. Their arguments are strings,
// apart from an input's index and a number of tensors.
#pragma once

#include <initializer_list>
#include <string>

namespace pyacl::op_common {

// A string that may be null. It lives to the end of the statement, as do the temporaries it views.
struct Text {
  const char* characters;
  Text(const char* text) : characters(text ? text : "nil") {}
  Text(const std::string& text) : characters(text.c_str()) {}
};

// Logs an error about `subject`. Each % in `sentence` takes the next of `texts`.
void report_at(const char* file, int line, Text subject, const char* sentence,
               std::initializer_list<Text> texts) noexcept;

}  // namespace pyacl::op_common

#define PYACL_REPORT(subject, sentence, ...) \
  ::pyacl::op_common::report_at(__FILE__, __LINE__, subject, sentence, {__VA_ARGS__})

// Each takes the operator's name, the parameter's name, what was found, and what was expected.
#define PYACL_EXPECTED(what, op, name, found, expected) \
  PYACL_REPORT(op, "the " what " of % is %, but should be %", name, found, expected)
#define OP_LOGE_FOR_INVALID_DTYPE(...) PYACL_EXPECTED("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) PYACL_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) PYACL_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(...) PYACL_EXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) PYACL_EXPECTED("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) PYACL_EXPECTED("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) PYACL_EXPECTED("stride", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) PYACL_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(...) PYACL_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) PYACL_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) PYACL_EXPECTED("dtype", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(...) PYACL_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(op, index, ...) \
  PYACL_EXPECTED("shape", op, "input " + std::to_string(index), __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(op, index, ...) \
  PYACL_EXPECTED("size", op, "input " + std::to_string(index), __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(op, name, found, expected) \
  PYACL_EXPECTED("number of tensors", op, name, std::to_string(int64_t(found)), expected)

// These end with a reason instead.
#define PYACL_BECAUSE(what, op, name, found, reason) \
  PYACL_REPORT(op, "invalid " what " of %, %: %", name, found, reason)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) PYACL_BECAUSE("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) PYACL_BECAUSE("dtypes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) PYACL_BECAUSE("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) PYACL_BECAUSE("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) PYACL_BECAUSE("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) PYACL_BECAUSE("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) PYACL_BECAUSE("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) PYACL_BECAUSE("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) PYACL_BECAUSE("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) PYACL_BECAUSE("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) PYACL_BECAUSE("sizes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) \
  PYACL_BECAUSE("numbers of tensors", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) PYACL_BECAUSE("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) PYACL_BECAUSE("values", __VA_ARGS__)

#define OP_LOGE_WITH_INVALID_INPUT(op, name) PYACL_REPORT(op, "% is required, but empty", name)
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(op, name, reason) \
  PYACL_REPORT(op, "invalid %: %", name, reason)
#define OP_LOGE_FOR_INVALID_GRAPH_NODE(node, reason) PYACL_REPORT(node, "invalid node: %", reason)
#define OP_LOGE_FOR_FILE_PATH(op, path, reason) PYACL_REPORT(op, "invalid path %: %", path, reason)
#define OP_LOGE_FOR_FILE_OPEN(op, path, reason) PYACL_REPORT(op, "cannot open %: %", path, reason)
#define OP_LOGE_FOR_FILE_PARSE(op, path, reason) PYACL_REPORT(op, "cannot parse %: %", path, reason)
#define OP_LOGE_FOR_INVALID_CONFIG(op, path, item, found, expected) \
  PYACL_REPORT(op, "in %, % is %, but should be %", path, item, found, expected)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(op, path, item, found, reason) \
  PYACL_REPORT(op, "in %, invalid %, %: %", path, item, found, reason)
#define OP_LOGE_FOR_INVALID_CONFIGS_WITH_REASON(...) \
  OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(__VA_ARGS__)
