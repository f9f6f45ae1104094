// ge::Operator, the node of a graph that SetCheckSupport and its kin hand to their functions.
//
// The two-stage API calls none of those functions, and nothing here can make a node. So the members
// only let them compile.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "graph/ascend_string.h"
#include "graph/tensor.h"

namespace ge {

class TensorDesc {
 public:
  Shape GetShape() const { __builtin_trap(); }
  Shape GetOriginShape() const { __builtin_trap(); }
  DataType GetDataType() const { __builtin_trap(); }
  Format GetFormat() const { __builtin_trap(); }
  Format GetOriginFormat() const { __builtin_trap(); }

 private:
  TensorDesc() {}
};

class Operator {
 public:
  size_t GetInputsSize() const { __builtin_trap(); }
  size_t GetOutputsSize() const { __builtin_trap(); }
  TensorDesc GetInputDesc(uint32_t) const { __builtin_trap(); }
  TensorDesc GetInputDesc(const std::string&) const { __builtin_trap(); }
  TensorDesc GetInputDescByName(const char*) const { __builtin_trap(); }
  TensorDesc GetOutputDesc(uint32_t) const { __builtin_trap(); }
  TensorDesc GetOutputDesc(const std::string&) const { __builtin_trap(); }
  TensorDesc GetOutputDescByName(const char*) const { __builtin_trap(); }
  TensorDesc GetDynamicInputDesc(const std::string&, uint32_t) const { __builtin_trap(); }
  TensorDesc GetDynamicOutputDesc(const std::string&, uint32_t) const { __builtin_trap(); }
  int32_t GetDynamicInputNum(const std::string&) const { __builtin_trap(); }
  int32_t GetDynamicOutputNum(const std::string&) const { __builtin_trap(); }
  graphStatus GetName(AscendString&) const { __builtin_trap(); }
  graphStatus GetOpType(AscendString&) const { __builtin_trap(); }

  template <class Value>
  graphStatus GetAttr(const std::string&, Value&) const {
    __builtin_trap();
  }

 private:
  Operator() {}
};

}  // namespace ge
