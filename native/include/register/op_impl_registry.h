// IMPL_OP and its kin, which give an operator its inference and tiling functions.
#pragma once

#include <initializer_list>
#include <string>
#include <unordered_set>
#include <utility>

#include "exe_graph/runtime/infer_datatype_context.h"
#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/infer_shape_range_context.h"
#include "exe_graph/runtime/tiling_context.h"
#include "exe_graph/runtime/tiling_parse_context.h"
#include "pyacl/op/host_registry.h"

namespace gert {

// Only the graph engine calls functions that take these.
class ExeResGenerationContext;
class InferFormatContext;
class OpCheckContext;
class OpExecuteContext;
class OpExecuteLaunchContext;
class OpExecutePrepareContext;

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

// Registers for the library that it is compiled into. A null function changes nothing.
class OpImplRegisterV2 {
  using Self = OpImplRegisterV2;
  using Indices = std::initializer_list<int32_t>;

 public:
  using InferShapeKernelFunc = UINT32 (*)(InferShapeContext*);
  using InferShapeRangeKernelFunc = UINT32 (*)(InferShapeRangeContext*);
  using InferDataTypeKernelFunc = UINT32 (*)(InferDataTypeContext*);
  using TilingKernelFunc = UINT32 (*)(TilingContext*);
  using TilingParseFunc = UINT32 (*)(TilingParseContext*);
  using KernelFunc = UINT32 (*)(KernelContext*);
  using GenSimplifiedKeyKernelFunc = UINT32 (*)(TilingContext*, char*);
  using OpExecFunc = UINT32 (*)(OpExecuteContext*);
  using OpExecPrepareFunc = UINT32 (*)(OpExecutePrepareContext*);
  using OpExecLaunchFunc = UINT32 (*)(OpExecuteLaunchContext*);
  using InferFormatFunc = UINT32 (*)(InferFormatContext*);
  using OpCalcParamKernelFunc = UINT32 (*)(ExeResGenerationContext*);
  using OpGenTaskKernelFunc = UINT32 (*)(const ExeResGenerationContext*,
                                         std::vector<std::vector<uint8_t>>&);
  using OP_CHECK_FUNC_V2 = ge::graphStatus (*)(const OpCheckContext*, ge::AscendString&);
  using OpType = ge::AscendString;

  // Hidden, so that no other library's copy stands in for it.
  [[gnu::visibility("hidden")]] explicit OpImplRegisterV2(const char* type)
      : functions_(pyacl::op::host_functions(&pyacl::op::this_library, type)) {}

  Self& InferShape(InferShapeKernelFunc function) { return set(functions_.infer_shape, function); }
  Self& InferShapeRange(InferShapeRangeKernelFunc function) {
    return set(functions_.infer_shape_range, function);
  }
  Self& InferDataType(InferDataTypeKernelFunc function) {
    return set(functions_.infer_data_type, function);
  }
  Self& InferOutDataTypeSameWithFirstInput() {
    return InferDataType([](InferDataTypeContext* context) {
      for (size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i) {
        context->SetOutputDataType(i, context->GetInputDataType(0));
      }
      return ge::GRAPH_SUCCESS;
    });
  }

  Self& Tiling(TilingKernelFunc function, size_t max_tiling_data_size = 2048) {
    if (function) functions_.tiling_capacity = max_tiling_data_size;
    return set(functions_.tiling, function);
  }
  template <class CompileInfo>
  Self& TilingParse(TilingParseFunc function) {
    return set(functions_.new_compile_info, &create<CompileInfo>).set(functions_.parse, function);
  }
  template <class CompileInfo>
  Self& TilingParse(KernelFunc function) {
    set(functions_.new_compile_info, &create<CompileInfo>);
    return set(functions_.parse_untyped, function);
  }

  Self& InputsDataDependency(Indices inputs) { return mark(functions_.inference_values, inputs); }
  Self& TilingInputsDataDependency(Indices inputs, std::initializer_list<TilingPlacement> = {}) {
    return mark(functions_.tiling_values, inputs);
  }
  Self& OutputShapeDependOnCompute(Indices outputs) {
    return mark(functions_.computed_shapes, outputs);
  }

  Self& PrivateAttr(const char* name) { return add({name, nullptr, 0, 0, false}); }
  Self& PrivateAttr(const char* name, int64_t value) { return add({name, &value, 8, 1, false}); }
  Self& PrivateAttr(const char* name, float value) { return add({name, &value, 4, 1, false}); }
  Self& PrivateAttr(const char* name, bool value) { return add({name, &value, 1, 1, false}); }
  Self& PrivateAttr(const char* name, const char* text) {
    return add({name, text, 1, text ? std::strlen(text) : 0, false});
  }
  Self& PrivateAttr(const char* name, const std::vector<int64_t>& values) {
    return add({name, values.data(), 8, values.size(), true});
  }
  Self& PrivateAttr(const char* name, const std::vector<float>& values) {
    return add({name, values.data(), 4, values.size(), true});
  }

  // The generated API makes no use of these, on CANN either.
  Self& HostInputs(Indices) { return *this; }
  Self& NullableOutputs(Indices) { return *this; }
  Self& GenSimplifiedKey(GenSimplifiedKeyKernelFunc) { return *this; }
  Self& OpExecuteFunc(OpExecFunc) { return *this; }
  Self& Op2StageExecuteFuncs(OpExecPrepareFunc, OpExecLaunchFunc) { return *this; }
  Self& InferFormat(InferFormatFunc) { return *this; }
  Self& CalcOpParam(OpCalcParamKernelFunc) { return *this; }
  Self& GenerateTask(OpGenTaskKernelFunc) { return *this; }
  Self& CheckSupport(OP_CHECK_FUNC_V2) { return *this; }
  Self& OpSelectFormat(OP_CHECK_FUNC_V2) { return *this; }
  template <class ExceptionInfo>
  Self& ExceptionDumpParseFunc(void (*)(ExceptionInfo*, void*)) {
    return *this;
  }

 private:
  template <class T>
  static std::shared_ptr<void> create() {
    return std::shared_ptr<void>(new T());
  }
  template <class Function>
  Self& set(Function& slot, Function function) {
    if (function) slot = function;
    return *this;
  }
  Self& mark(uint64_t& mask, Indices indices) {
    for (const int32_t index : indices) {
      if (index >= 0 && index < 64) mask |= uint64_t{1} << index;
    }
    return *this;
  }
  Self& add(const pyacl::op::PrivateAttribute& attribute) {
    pyacl::op::add_private_attribute(functions_, attribute);
    return *this;
  }

  pyacl::op::HostFunctions& functions_;
};

// The older home of the functions' types.
using OpImplKernelRegistry = OpImplRegisterV2;

}  // namespace gert

#define PYACL_IMPL_OP(variable, type) \
  ::gert::OpImplRegisterV2 VAR_UNUSED variable = ::gert::OpImplRegisterV2(type)
#define PYACL_IMPL_OP_PASTED(number, type) static PYACL_IMPL_OP(pyacl_impl_op_##number, type)
#define PYACL_IMPL_OP_NUMBERED(number, type) PYACL_IMPL_OP_PASTED(number, type)

#define IMPL_OP(type) PYACL_IMPL_OP_NUMBERED(__COUNTER__, #type)
#define IMPL_OP_INFERSHAPE(type) PYACL_IMPL_OP(op_impl_register_infershape_##type, #type)
#define IMPL_OP_OPTILING(type) PYACL_IMPL_OP(op_impl_register_optiling_##type, #type)
