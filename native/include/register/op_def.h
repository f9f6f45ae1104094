// OpDef, from which an operator project derives the definition of its operator.
#pragma once

// Programs count on getting these from here, as they do with CANN.
#include <functional>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "graph/operator_reg.h"
#include "register/op_def_engines.h"

#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"
#define FUNC_GET_OP_SUPPORT_INFO "get_op_support_info"
#define FUNC_GET_SPECIFIC_INFO "get_op_specific_info"

namespace optiling {

// Registers a function that only a graph calls.
class OpCheckFuncHelper {
 public:
  OpCheckFuncHelper(const ge::AscendString&, const ge::AscendString&, OP_CHECK_FUNC) {}
  OpCheckFuncHelper(const ge::AscendString&, PARAM_GENERALIZE_FUNC) {}
};

}  // namespace optiling

namespace ops {

class OpDef {
  // Long names, since each is in scope in the user's constructor.
  using InferShapeKernelFunc = gert::OpImplRegisterV2::InferShapeKernelFunc;
  using InferShapeRangeKernelFunc = gert::OpImplRegisterV2::InferShapeRangeKernelFunc;
  using InferDataTypeKernelFunc = gert::OpImplRegisterV2::InferDataTypeKernelFunc;

 public:
  explicit OpDef(const char* type) { impl_.type = pyacl::op::text(type); }

  // The first mention of a name adds it.
  OpParamDef& Input(const char* name) { return pyacl::op::find_or_add(impl_.inputs, name); }
  OpParamDef& Output(const char* name) { return pyacl::op::find_or_add(impl_.outputs, name); }
  OpAttrDef& Attr(const char* name) { return pyacl::op::find_or_add(impl_.attributes, name); }

  OpAICoreDef& AICore() { return impl_.ai_core; }
  OpAICPUDef& AICPU() { return impl_.ai_cpu; }
  OpHostCPUDef& HostCPU() { return impl_.host_cpu; }
  OpMC2Def& MC2() { return impl_.mc2; }

  OpDef& SetInferShape(InferShapeKernelFunc function) {
    impl_.infer_shape = function;
    return *this;
  }
  OpDef& SetInferShapeRange(InferShapeRangeKernelFunc function) {
    impl_.infer_shape_range = function;
    return *this;
  }
  OpDef& SetInferDataType(InferDataTypeKernelFunc function) {
    impl_.infer_dtype = function;
    return *this;
  }
  InferShapeKernelFunc& GetInferShape() { return impl_.infer_shape; }
  InferShapeRangeKernelFunc& GetInferShapeRange() { return impl_.infer_shape_range; }
  InferDataTypeKernelFunc& GetInferDataType() { return impl_.infer_dtype; }

  OpDef& FormatMatchMode(FormatCheckOption mode) {
    impl_.format_match_mode = mode;
    return *this;
  }

  // Only a graph reads these.
  OpDef& Comment(CommentSection, const char*) { return *this; }
  OpDef& EnableFallBack() { return *this; }

 private:
  friend struct pyacl::op::Records;

  struct {
    std::string type;
    std::list<OpParamDef> inputs, outputs;
    std::list<OpAttrDef> attributes;
    OpAICoreDef ai_core;
    OpAICPUDef ai_cpu;
    OpHostCPUDef host_cpu;
    OpMC2Def mc2;
    InferShapeKernelFunc infer_shape{};
    InferShapeRangeKernelFunc infer_shape_range{};
    InferDataTypeKernelFunc infer_dtype{};
    FormatCheckOption format_match_mode = FormatCheckOption::DEFAULT;
  } impl_;
};

}  // namespace ops
