// aclSetTensorAddr and its relatives. They number the definition's inputs and then its outputs,
// whatever the order of the C parameters.
#include "project/executor/planned_call.h"

namespace emu::project {
namespace {

struct Position {
  Given* given;
  bool is_input;
  size_t member;
};

// One for each tensor or else for each parameter. What is absent keeps its number.
std::vector<Position> positions_of(Operands& operands, Numbering numbering, bool by_parameter) {
  std::vector<Position> positions;
  for (const bool is_input : {true, false}) {
    if (numbering == (is_input ? Numbering::kOutputs : Numbering::kInputs)) continue;
    for (Given& given : is_input ? operands.inputs : operands.outputs) {
      if (given.is_omitted) continue;
      const size_t count = given.is_list && !by_parameter ? given.tensors.size() : 1;
      for (size_t member = 0; member < count; ++member) {
        positions.push_back({&given, is_input, member});
      }
    }
  }
  return positions;
}

}  // namespace

void PlannedCall::move(Numbering numbering, size_t index, std::optional<size_t> member,
                       const Tensor& to) {
  const std::vector<Position> positions = positions_of(operands, numbering, member.has_value());
  if (index >= positions.size()) {
    fail(ACLNN_ERR_PARAM_INVALID, "index is ", index, ", but ", op->type, " has only ",
         positions.size(), member ? " such parameters" : " such tensors");
  }
  const Position& position = positions[index];
  const Parameter& parameter = *position.given->parameter;
  std::vector<Operand>& tensors = position.given->tensors;
  const size_t number = member.value_or(position.member);
  const auto refuse = [&](const auto&... parts) {
    fail(ACLNN_ERR_PARAM_INVALID, "index ", index, " of ", op->type, " is ", parameter.name,
         parts...);
  };
  if (tensors.empty()) refuse(", which was absent in stage one, and so has no address");
  if (number >= tensors.size()) refuse(", which had only ", tensors.size(), " tensors");
  if (!tensors[number].handle) refuse(", whose values are on the host. Run stage one again");
  const auto point = [&](Operand& tensor) {
    tensor.base = to.data;
    tensor.layout.offset = to.layout.offset;
  };
  if (to.layout.offset < 0 || to.layout.offset >= INT64_MAX / 256) {
    refuse(", and cannot take the offset ", to.layout.offset);
  }
  point(tensors[number]);
  if (position.is_input && position.given->is_in_place) {
    point(operands.outputs[parameter.in_place].tensors.at(number));
  }
}

}  // namespace emu::project
