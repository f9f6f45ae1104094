#include "ops/framework/sequence.h"

#include "ops/framework/tasks.h"

namespace emu {

void SequencePlan::add(Plan step, std::vector<size_t> tensors) {
  attributes.insert(attributes.end(), step->attributes.begin(), step->attributes.end());
  if (step->workspace_bytes == 0) return;
  workspace_bytes = std::max(workspace_bytes, step->workspace_bytes);  // They take turns with it.
  if (step->not_repeatable_because) not_repeatable_because = step->not_repeatable_because;
  steps_.emplace_back(std::move(step), std::move(tensors));
}

std::unique_ptr<Work> SequencePlan::bind(const char* name,
                                         const std::vector<std::byte*>& first) const {
  Works works;
  for (const auto& [step, tensors] : steps_) {
    std::vector<std::byte*> own;
    for (const size_t tensor : tensors) own.push_back(first[tensor]);
    own.push_back(first.back());
    works.push_back(step->bind(name, own));
  }
  return one_after_another(name, std::move(works));
}

}  // namespace emu
