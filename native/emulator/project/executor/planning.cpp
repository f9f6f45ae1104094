// Stage one: the column, what becomes of strided views, the tiling, and the kernel for its key.
#include <algorithm>

#include "device/settings.h"
#include "project/executor/lent_values.h"
#include "project/executor/matching.h"
#include "project/executor/planned_call.h"

namespace emu::project {
namespace {

constexpr uint64_t kCopyAlignment = 512;

bool has_empty_outputs(const Operands& operands) {
  for (const Given& output : operands.outputs) {
    for (const Operand& tensor : output.tensors) {
      if (!tensor.layout.is_empty()) return false;
    }
  }
  return !operands.outputs.empty();
}

void require_dense_or_handled(const Definition& definition, const Operands& operands) {
  // On CANN one input's AutoContiguous holds for all.
  const bool copies = std::any_of(definition.inputs.begin(), definition.inputs.end(),
                                  [](const Parameter& input) { return input.auto_contiguous; });
  const auto refuse = [&](aclError code, const Operand& tensor, const char* rest) {
    fail(code, tensor.name, " is not contiguous (shape ", tensor.layout.shape, ", strides ",
         tensor.layout.strides, "), and ", definition.type, rest);
  };
  for (const Given& input : operands.inputs) {
    for (const Operand& tensor : input.tensors) {
      if (!tensor.is_strided() || input.parameter->ignore_contiguous) continue;
      if (!copies) {
        refuse(ACLNN_ERR_INNER, tensor,
               " has neither AutoContiguous() nor IgnoreContiguous() for it. Add one to the "
               "definition, or pass a contiguous copy");
      }
      if (item_size(tensor.layout.dtype)) continue;
      refuse(ACLNN_ERR_PARAM_INVALID, tensor, " cannot copy elements that fill no whole bytes");
    }
  }
  for (const Given& output : operands.outputs) {
    for (const Operand& tensor : output.tensors) {
      if (!tensor.is_strided() || output.is_in_place) continue;
      refuse(ACLNN_ERR_PARAM_INVALID, tensor,
             " would write it as if it were. Pass a contiguous output, and copy from that");
    }
  }
}

HostArgument host_argument(const Definition& definition, const Given& given, bool is_input) {
  HostArgument argument;
  for (const Operand& operand : given.tensors) {
    HostTensor& tensor = argument.tensors.emplace_back();
    tensor.dtype = operand.layout.dtype;
    tensor.format = plain_format(definition, operand.layout.format);
    tensor.shape = operand.layout.shape;
    if (!operand.handle) {
      const auto* values = reinterpret_cast<const char*>(operand.values.data());
      tensor.values.emplace(values, values + operand.values.size());
      continue;
    }
    if (is_input) tensor.values = lent_values(operand.first(), operand.dense_bytes());
    if (is_input && given.parameter->ignore_contiguous) {
      tensor.strides = operand.layout.strides;
      tensor.offset = operand.layout.offset;
    }
  }
  return argument;
}

HostAttribute host_attribute(const Attribute& attribute) {
  using Type = ops::AttrDataType;
  const auto& [ints, floats] = std::tie(attribute.ints, attribute.floats);
  const std::vector<uint8_t> bools(ints.begin(), ints.end());
  switch (attribute.type) {
    case Type::ATTR_DT_BOOL:
      return HostAttribute::value(bools.data(), bools.size());
    case Type::ATTR_DT_INT:
      return HostAttribute::value(ints.data(), ints.size());
    case Type::ATTR_DT_FLOAT:
      return HostAttribute::value(floats.data(), floats.size());
    case Type::ATTR_DT_STR:
      return HostAttribute::value(attribute.text.data(), attribute.text.size());
    case Type::ATTR_DT_LIST_BOOL:
      return HostAttribute::list(bools.data(), bools.size());
    case Type::ATTR_DT_LIST_INT:
      return HostAttribute::list(ints.data(), ints.size());
    case Type::ATTR_DT_LIST_FLOAT:
      return HostAttribute::list(floats.data(), floats.size());
    default:
      fail(ACLNN_ERR_PARAM_INVALID, "no generated API can take the attribute ", attribute.name);
  }
}

Call host_call(const Definition& definition, const Operands& operands,
               const std::vector<Attribute>& attributes) {
  Call call;
  call.type = definition.type;
  call.chip = chip().name;
  for (const Given& input : operands.inputs) {
    call.inputs.push_back(host_argument(definition, input, true));
  }
  for (const Given& output : operands.outputs) {
    call.outputs.push_back(host_argument(definition, output, false));
  }
  for (const Attribute& attribute : attributes)
    call.attributes.push_back(host_attribute(attribute));
  return call;
}

void require_usable_workspace(const PlannedCall& call) {
  const std::string& type = call.definition->type;
  if (const size_t count = call.tiling->workspaces.size(); count > 1) {
    fail(kTilingFailed, "the tiling function of ", type, " asks for ", count,
         " workspaces. CANN passes a pointer for each, so the kernel would take the second for its "
         "tiling data. Call GetWorkspaceSizes(1), and add up the sizes");
  }
  if (call.asked_workspace() < uint64_t{1} << 60) return;
  fail(kTilingFailed, "the tiling function of ", type, " asks for a workspace of ",
       call.asked_workspace(), " bytes. Look for a size that is negative or was never set");
}

// Behind the tiling's part come the computed shapes, and then the dense copies.
void lay_out_workspace(PlannedCall& call) {
  for (const Given& output : call.operands.outputs) {
    call.computed_shapes += output.parameter->shape_depends_on_compute;
  }
  uint64_t& end = call.workspace_bytes;
  end = call.asked_workspace() + call.computed_shapes * kShapeWords * sizeof(uint64_t);
  for (Given& input : call.operands.inputs) {
    for (size_t i = 0; i < input.tensors.size(); ++i) {
      Operand& tensor = input.tensors[i];
      if (!tensor.is_strided() || input.parameter->ignore_contiguous) continue;
      // With a gap, in which the checker sees a kernel leave the part before.
      tensor.copy_offset = round_up(end, kCopyAlignment) + kCopyAlignment;
      end = *tensor.copy_offset + round_up(tensor.dense_bytes(), kCopyAlignment);
      if (input.is_in_place) {
        call.operands.outputs[input.parameter->in_place].tensors.at(i).copy_offset =
            tensor.copy_offset;
      }
    }
  }
}

}  // namespace

std::unique_ptr<PlannedCall> plan_call(const pyacl::op::Operator& op, pyacl::op::Arguments inputs,
                                       pyacl::op::Arguments outputs,
                                       pyacl::op::Arguments attributes) {
  Table& table = Table::of(op);
  const auto& [library, definition] = table.host();
  auto call = std::make_unique<PlannedCall>();
  call->op = &op;
  call->definition = &definition;
  call->operands = read_operands(definition, inputs, outputs);
  const std::vector<Attribute> values = read_attributes(definition, attributes);
  call->column = match_column(definition, call->operands);
  if (has_empty_outputs(call->operands) && !definition.launches_with_empty_outputs) return call;

  require_dense_or_handled(definition, call->operands);
  call->tiling = tile(library, host_call(definition, call->operands, values));
  require_usable_workspace(*call);
  lay_out_workspace(*call);
  call->kernel =
      &table.kernel(definition, definition.kernel_columns[call->column], call->tiling->key);
  return call;
}

}  // namespace emu::project
