#include "project/executor/operands.h"

#include <algorithm>
#include <cstring>

#include "ops/framework/conversions.h"
#include "ops/framework/descriptors.h"

namespace emu::project {
namespace {

using CArgument = pyacl::op::Argument;

constexpr size_t kMostListMembers = 256;

int bits_of(aclDataType dtype) {
  if (dtype == ACL_UINT1) return 1;
  if (dtype == ACL_INT4 || dtype == ACL_FLOAT4_E2M1 || dtype == ACL_FLOAT4_E1M2) return 4;
  if (dtype == ACL_FLOAT6_E3M2 || dtype == ACL_FLOAT6_E2M3) return 6;
  return 8 * item_size(dtype);
}

template <class Handle>
auto described(const CArgument& given) {
  return registry<Handle>().get(static_cast<const Handle*>(given.pointer), given.name);
}

void require_sound_view(const Operand& tensor) {
  const Layout& view = tensor.layout;
  bool is_sound = view.offset >= 0;
  for (size_t axis = 0; axis < view.rank(); ++axis) {
    is_sound &= view.shape[axis] >= 0 && (view.shape[axis] <= 1 || view.strides[axis] >= 0);
  }
  const char* problem = nullptr;
  if (!is_sound) {
    problem = "none of these can be negative";
  } else if (!view.is_empty() && std::max(view.end(), view.elements()) >= INT64_MAX / 256) {
    problem = "no memory is that large";
  } else if (tensor.is_strided() && view.end() > view.storage_elements()) {
    problem = "that reaches outside its storage";
  }
  if (!problem) return;
  fail(ACLNN_ERR_PARAM_INVALID, tensor.name, " has shape ", view.shape, ", strides ", view.strides,
       " and offset ", view.offset, ", but ", problem);
}

Operand device_operand(std::string name, const aclTensor* handle, const char* c_name) {
  const auto tensor = registry<aclTensor>().get(handle, c_name);
  Operand operand{std::move(name), tensor->layout, handle, tensor->data, {}, {}};
  require_sound_view(operand);
  return operand;
}

Operand host_operand(const std::string& name, aclDataType dtype, const Dims& shape) {
  Operand operand;
  operand.name = name;
  operand.layout = {dtype, ACL_FORMAT_ND, shape, dense_strides(shape), 0, shape};
  operand.values.resize(operand.dense_bytes());
  return operand;
}

template <class Item>
Operand array_operand(const std::string& name, aclDataType dtype, const std::vector<Item>& items) {
  Operand operand = host_operand(name, dtype, {static_cast<int64_t>(items.size())});
  std::copy(items.begin(), items.end(), reinterpret_cast<Item*>(operand.values.data()));
  return operand;
}

// Scalars come later, since they may take the dtype of any tensor.
std::vector<Operand> tensors_of(const std::string& name, const CArgument& given) {
  std::vector<Operand> tensors;
  if (given.kind == CArgument::kTensor) {
    tensors.push_back(
        device_operand(name, static_cast<const aclTensor*>(given.pointer), given.name));
  } else if (given.kind == CArgument::kIntArray) {
    tensors.push_back(array_operand(name, ACL_INT64, described<aclIntArray>(given)->items));
  } else if (given.kind == CArgument::kFloatArray) {
    tensors.push_back(array_operand(name, ACL_FLOAT, described<aclFloatArray>(given)->items));
  } else if (given.kind == CArgument::kBoolArray) {
    tensors.push_back(array_operand(name, ACL_BOOL, described<aclBoolArray>(given)->items));
  } else if (given.kind == CArgument::kTensorList) {
    const auto list = described<aclTensorList>(given);
    if (list->items.size() > kMostListMembers) {
      fail(ACLNN_ERR_PARAM_INVALID, given.name, " has ", list->items.size(),
           " tensors, but the most is ", kMostListMembers, ". Split the call");
    }
    for (const aclTensor* member : list->items) {
      const std::string index = concat("[", tensors.size(), "]");
      tensors.push_back(device_operand(name + index, member, (given.name + index).c_str()));
    }
  }
  return tensors;
}

std::vector<Given> read_side(const std::vector<Parameter>& parameters,
                             pyacl::op::Arguments arguments) {
  std::vector<Given> side;
  side.reserve(parameters.size());
  for (const CArgument& given : arguments) {
    const Parameter& parameter = parameters[side.size()];
    const bool is_omitted = given.kind == CArgument::kOmitted;
    if (!given.pointer && !is_omitted && parameter.kind != Parameter::Kind::kOptional) {
      fail(ACLNN_ERR_PARAM_NULLPTR, given.name, " is NULL, but it is not optional");
    }
    side.push_back({&parameter, {}, is_omitted, given.kind == CArgument::kTensorList});
    if (given.pointer) side.back().tensors = tensors_of(parameter.name, given);
  }
  return side;
}

// CANN narrows a float64 to float32, and then converts it only to the dtype of a later input.
aclDataType scalar_dtype(const std::vector<Given>& inputs, int index, aclDataType own) {
  const Parameter& parameter = *inputs[index].parameter;
  if (own == ACL_DOUBLE && parameter.to_input < index) return ACL_FLOAT;
  if (parameter.to_input >= 0 && !inputs[parameter.to_input].tensors.empty()) {
    return inputs[parameter.to_input].tensors[0].layout.dtype;
  }
  if (parameter.to_dtype != ge::DT_UNDEFINED) return static_cast<aclDataType>(parameter.to_dtype);
  return own == ACL_DOUBLE ? ACL_FLOAT : own;
}

void read_scalars(std::vector<Given>& inputs, int index, const CArgument& given) {
  const bool is_list = given.kind == CArgument::kScalarList;
  const std::vector<const aclScalar*> handles =
      is_list ? described<aclScalarList>(given)->items
              : std::vector{static_cast<const aclScalar*>(given.pointer)};
  if (handles.empty()) return;
  const aclDataType dtype =
      scalar_dtype(inputs, index, registry<aclScalar>().get(handles[0], given.name)->dtype);
  const Dims shape = is_list ? Dims{static_cast<int64_t>(handles.size())} : Dims{};
  Operand operand = host_operand(inputs[index].parameter->name, dtype, shape);
  for (size_t i = 0; i < handles.size(); ++i) {
    const auto scalar = registry<aclScalar>().get(handles[i], given.name);
    const bool are_sized = item_size(dtype) && item_size(scalar->dtype);
    const Conversion convert = are_sized ? conversion(scalar->dtype, dtype) : nullptr;
    if (!convert) {
      fail(ACLNN_ERR_PARAM_INVALID, given.name, " is ", dtype_name(scalar->dtype),
           ", which cannot be converted to ", dtype_name(dtype));
    }
    alignas(16) std::byte value[sizeof scalar->value];
    std::memcpy(value, scalar->value, sizeof value);
    convert(value, 1, operand.values.data() + i * item_size(dtype), 1, 1);
  }
  inputs[index].tensors.push_back(std::move(operand));
}

void set_attribute(Attribute& attribute, const CArgument& given) {
  if (given.kind == CArgument::kOmitted) return;
  if (given.kind == CArgument::kInt || given.kind == CArgument::kBool) {
    attribute.ints = {given.integer};
  } else if (given.kind == CArgument::kFloat) {
    attribute.floats = {static_cast<float>(given.real)};
  } else if (!given.pointer) {
    if (!attribute.is_required) return;
    fail(ACLNN_ERR_PARAM_NULLPTR, given.name, " is NULL, but it is not optional");
  } else if (given.kind == CArgument::kString) {
    attribute.text = static_cast<const char*>(given.pointer);
  } else if (given.kind == CArgument::kIntArray) {
    attribute.ints = described<aclIntArray>(given)->items;
  } else if (given.kind == CArgument::kFloatArray) {
    attribute.floats = described<aclFloatArray>(given)->items;
  } else {
    const auto array = described<aclBoolArray>(given);
    attribute.ints.assign(array->items.begin(), array->items.end());
  }
}

void require_count(const Definition& definition, const char* what, size_t defined, size_t given) {
  if (defined == given) return;
  fail(ACLNN_ERR_INNER_OP_FILE_INVALID, "the API of ", definition.type, " has ", given, " ", what,
       ", but its definition for ", definition.chip, " has ", defined, ". Build the package again");
}

}  // namespace

int64_t Operand::bytes_of(int64_t elements) const {
  return (elements * bits_of(layout.dtype) + 7) / 8;
}

int64_t Operand::span_bytes() const {
  return layout.is_empty() ? 0 : bytes_of(layout.end() - layout.offset);
}

std::byte* Operand::first() const {
  const int64_t offset = layout.is_empty() ? 0 : layout.offset * bits_of(layout.dtype) / 8;
  return reinterpret_cast<std::byte*>(reinterpret_cast<uintptr_t>(base) + offset);
}

Operands read_operands(const Definition& definition, pyacl::op::Arguments inputs,
                       pyacl::op::Arguments outputs) {
  require_count(definition, "inputs", definition.inputs.size(), inputs.size());
  require_count(definition, "outputs", definition.outputs.size(), outputs.size());
  Operands operands{read_side(definition.inputs, inputs), read_side(definition.outputs, outputs)};
  for (const CArgument& given : inputs) {
    const size_t index = &given - inputs.begin();
    const int output = definition.inputs[index].in_place;
    if (output >= 0 && given.pointer == outputs.begin()[output].pointer) {
      operands.inputs[index].is_in_place = operands.outputs[output].is_in_place = true;
    }
    const bool is_scalar = given.kind == CArgument::kScalar || given.kind == CArgument::kScalarList;
    if (is_scalar && given.pointer) read_scalars(operands.inputs, index, given);
  }
  return operands;
}

std::vector<Attribute> read_attributes(const Definition& definition, pyacl::op::Arguments given) {
  require_count(definition, "attributes", definition.attributes.size(), given.size());
  std::vector<Attribute> attributes = definition.attributes;
  for (size_t i = 0; i < attributes.size(); ++i) set_attribute(attributes[i], given.begin()[i]);
  return attributes;
}

}  // namespace emu::project
