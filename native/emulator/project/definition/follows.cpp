#include "project/definition/columns.h"

namespace emu::project {
namespace {

// Returns the input at the end of the chain, or null after noting why there is none.
const ParameterRecord* followed_input(const Ports& ports, ParameterRecord& follower) {
  const char* reason = "a Follow that leads to no input";
  std::string name = follower.follows;
  for (size_t steps = ports.inputs.size() + ports.outputs.size(); steps; --steps) {
    const int input = index_of(ports.inputs, name), output = index_of(ports.outputs, name);
    if (input < 0 && output < 0) break;
    const ParameterRecord& next = input >= 0 ? ports.inputs[input] : ports.outputs[output];
    if (next.follows.empty()) {
      if (input >= 0) return &next;
      break;
    }
    if (next.follow_type != follower.follow_type) {
      reason = "a Follow whose FollowType changes along the chain";
      break;
    }
    name = next.follows;
  }
  follower.ignored.push_back(reason);
  return nullptr;
}

template <class T>
void follow(pyacl::op::Choices<T>& choices, const pyacl::op::Choices<T>& followed) {
  if (followed.values.empty()) return;
  choices.values = followed.values;
  choices.is_list = choices.is_followed = followed.is_list;
}

}  // namespace

void resolve_follows(Ports& ports) {
  using ops::FollowType;
  for (auto* side : {&ports.inputs, &ports.outputs}) {
    for (ParameterRecord& record : *side) {
      if (record.follows.empty()) continue;
      const ParameterRecord* input = followed_input(ports, record);
      record.follows = input ? input->name : "";
      if (!input) continue;
      const FollowType type = record.follow_type;
      if (type == FollowType::ALL || type == FollowType::DTYPE)
        follow(record.dtypes, input->dtypes);
      if (type == FollowType::ALL || type == FollowType::FORMAT) {
        follow(record.formats, input->formats);
      }
    }
  }
}

}  // namespace emu::project
