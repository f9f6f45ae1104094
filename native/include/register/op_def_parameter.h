// An input, an output and an attribute of an operator's definition.
#pragma once

#include <vector>

#include "graph/ascend_string.h"
#include "pyacl/op/definition_records.h"

namespace ops {

class OpParamDef {
 public:
  explicit OpParamDef(const char* name) { record_.name = pyacl::op::text(name); }

  OpParamDef& ParamType(Option kind) { return set(record_.kind, kind); }
  OpParamDef& Version(uint32_t version) { return set(record_.version, version); }

  OpParamDef& DataType(const std::vector<ge::DataType>& dtypes) {
    pyacl::op::set_dtypes(record_, dtypes, false);
    return *this;
  }
  OpParamDef& DataTypeList(const std::vector<ge::DataType>& dtypes) {
    pyacl::op::set_dtypes(record_, dtypes, true);
    return *this;
  }
  OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>& dtypes) {
    pyacl::op::set_kernel_dtypes(record_, dtypes);
    return *this;
  }
  OpParamDef& Format(const std::vector<ge::Format>& formats) {
    pyacl::op::set_formats(record_, formats, false);
    return *this;
  }
  OpParamDef& FormatList(const std::vector<ge::Format>& formats) {
    pyacl::op::set_formats(record_, formats, true);
    return *this;
  }
  OpParamDef& FormatForBinQuery(const std::vector<ge::Format>& formats) {
    pyacl::op::set_kernel_formats(record_, formats);
    return *this;
  }
  OpParamDef& Follow(const char* input, FollowType type = FollowType::ALL) {
    pyacl::op::set_follow(record_, input, type);
    return *this;
  }

  OpParamDef& ValueDepend(Option need, DependScope scope = DependScope::ALL) {
    if (scope >= DependScope::INVALID_SCOPE) return *this;
    record_.depend_scope = scope;
    return set(record_.value_depend, need);
  }
  OpParamDef& AutoContiguous() { return set(record_.auto_contiguous, true); }
  OpParamDef& IgnoreContiguous() { return set(record_.ignore_contiguous, true); }

  OpParamDef& Scalar() { return set(record_.is_scalar, true); }
  OpParamDef& ScalarList() { return set(record_.is_scalar_list, true); }
  OpParamDef& To(ge::DataType dtype) {
    pyacl::op::set_conversion(record_, nullptr, dtype);
    return *this;
  }
  OpParamDef& To(const char* input) {
    pyacl::op::set_conversion(record_, input, record_.to_dtype);
    return *this;
  }

  OpParamDef& InitValue(uint64_t word) {
    record_.has_init_word = true;
    return set(record_.init_word, word);
  }
  OpParamDef& InitValue(const ScalarVar& value) { return InitValue(std::vector(1, value)); }
  OpParamDef& InitValue(const std::vector<ScalarVar>& values) {
    return set(record_.init_values, values);
  }
  OpParamDef& OutputShapeDependOnCompute() { return set(record_.shape_depends_on_compute, true); }

  // Only a graph reads these.
  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>&) { return *this; }
  OpParamDef& Comment(const char*) { return *this; }

 private:
  friend struct pyacl::op::Records;

  template <class T>
  OpParamDef& set(T& member, const T& value) {
    member = value;
    return *this;
  }

  pyacl::op::ParameterRecord record_;
};

class OpAttrDef {
 public:
  explicit OpAttrDef(const char* name) : name_(name) { record_.name = pyacl::op::text(name); }

  OpAttrDef& AttrType(Option need) {
    if (need == OPTIONAL) record_.is_required = false;
    return *this;
  }
  OpAttrDef& Version(uint32_t version) {
    record_.version = version;
    return *this;
  }
  OpAttrDef& Comment(const char*) { return *this; }

  OpAttrDef& Bool(bool value = false) { return set(Type::ATTR_DT_BOOL, record_.ints, {value}); }
  OpAttrDef& Int(int64_t value = 0) { return set(Type::ATTR_DT_INT, record_.ints, {value}); }
  OpAttrDef& Float(float value = 0) { return set(Type::ATTR_DT_FLOAT, record_.floats, {value}); }
  OpAttrDef& String(const char* value = "") {
    return set(Type::ATTR_DT_STR, record_.text, {pyacl::op::text(value)});
  }
  OpAttrDef& ListBool(const std::vector<bool>& values = {}) {
    return set(Type::ATTR_DT_LIST_BOOL, record_.ints, {values.begin(), values.end()});
  }
  OpAttrDef& ListInt(const std::vector<int64_t>& values = {}) {
    return set(Type::ATTR_DT_LIST_INT, record_.ints, values);
  }
  OpAttrDef& ListFloat(const std::vector<float>& values = {}) {
    return set(Type::ATTR_DT_LIST_FLOAT, record_.floats, values);
  }
  OpAttrDef& ListListInt(const std::vector<std::vector<int64_t>>& values = {}) {
    return set(Type::ATTR_DT_LIST_LIST_INT, record_.int_lists, values);
  }

  ge::AscendString& GetName() const { return name_; }
  bool IsRequired() { return record_.is_required; }

 private:
  friend struct pyacl::op::Records;
  using Type = AttrDataType;

  template <class T>
  OpAttrDef& set(Type type, T& member, const T& value) {
    record_.type = type;
    member = value;
    return *this;
  }

  mutable ge::AscendString name_;
  pyacl::op::AttributeRecord record_;
};

}  // namespace ops
