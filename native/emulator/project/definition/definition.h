// An operator's OpDef as it holds for one chip, with its lists expanded into columns.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "register/op_def.h"

namespace emu::project {

// An input or an output.
struct Parameter {
  enum class Kind { kRequired, kOptional, kDynamic };
  enum class Form { kTensor, kScalar, kScalarList };
  enum class ValueDepend { kNone, kOptional, kRequired };
  enum class HostArray { kNone, kInt, kFloat, kBool };

  std::string name;
  Kind kind = Kind::kRequired;
  Form form = Form::kTensor;

  // One of each for every column. ge's numbers are those of aclDataType and aclFormat.
  std::vector<ge::DataType> dtypes;
  std::vector<ge::Format> formats;

  // To(): a scalar is converted to the dtype of this input, or else to this dtype.
  int to_input = -1;
  ge::DataType to_dtype = ge::DT_UNDEFINED;

  ValueDepend value_depend = ValueDepend::kNone;
  // The array in which the API takes those values. Without one it takes a tensor.
  HostArray host_array = HostArray::kNone;
  // DependScope::TILING: inference does not get the values.
  bool only_tiling_reads_values = false;
  bool auto_contiguous = false;
  bool ignore_contiguous = false;
  uint32_t version = 0;

  // The output of this input's name, or the input of this output's name: both are one tensor.
  int in_place = -1;
  // Follow(): the input whose shape or dtype an output has, if no function infers it.
  int follows_shape = -1;
  int follows_dtype = -1;
  // InitValue(): for every column, what fills an output if tiling calls SetNeedAtomic; or empty.
  std::vector<ops::ScalarVar> init_values;
  bool shape_depends_on_compute = false;
};

// Has name, type, is_required, version and the default. Which member holds the default depends on
// the type: `text` for a string, `floats` for floats, `ints` for bools and ints (one element unless
// it is a list), and `int_lists` for ListListInt.
using Attribute = pyacl::op::AttributeRecord;

struct Definition {
  std::string type;
  // Every name given to AddConfig, in lower case and sorted. Without any, only `type` is set.
  std::vector<std::string> chips;
  // The one that the rest is for: that asked for or, if the operator does not name it, the first.
  std::string chip;

  std::vector<Parameter> inputs;
  std::vector<Parameter> outputs;
  std::vector<Attribute> attributes;
  size_t columns = 0;
  // For each column, the one whose kernel it runs: itself, or as DataTypeForBinQuery and
  // FormatForBinQuery say.
  std::vector<size_t> kernel_columns;

  // The kernel's file without ".cpp", and its function.
  std::string kernel_file;
  std::string kernel_function;
  // The flags and ExtendCfgInfo of the chip's OpAICoreConfig, by CANN's keys.
  std::map<std::string, std::string> settings;
  // FormatMatchMode(STRICT)
  bool matches_formats_strictly = false;
  // LaunchWithZeroEleOutputTensors(true)
  bool launches_with_empty_outputs = false;
  // Why CANN would generate no API, if so. It builds such an operator only for a hand-written one.
  std::string api_problem;

  // Null unless set in the OpDef. IMPL_OP_* may register them instead.
  gert::OpImplRegisterV2::TilingKernelFunc tiling = nullptr;
  gert::OpImplRegisterV2::InferShapeKernelFunc infer_shape = nullptr;
  gert::OpImplRegisterV2::InferDataTypeKernelFunc infer_dtype = nullptr;
};

// Constructs each OpDef that a host library has given to OP_ADD, in that order. `library` is from
// dlopen, and `chip` a name such as "ascend910b". Throws an Error for one that CANN would refuse.
std::vector<Definition> read_definitions(void* library, const std::string& chip);

}  // namespace emu::project
