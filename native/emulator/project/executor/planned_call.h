// A call of a generated operator between its two stages.
#pragma once

#include "ops/framework/executor.h"
#include "project/executor/operands.h"
#include "project/executor/table.h"

namespace emu::project {

// The first part of a workspace, which the kernel's argument points past.
constexpr uint64_t kSystemWorkspaceBytes = 16 << 20;
// What a kernel writes for each output whose shape it computes: a rank and eight sizes.
constexpr size_t kShapeWords = 9;

struct PlannedCall final : GeneratedCall {
  void move(Numbering numbering, size_t index, std::optional<size_t> member,
            const Tensor& to) override;

  // What the tiling function has asked for.
  uint64_t asked_workspace() const {
    return tiling->workspaces.empty() ? 0 : tiling->workspaces[0];
  }

  const pyacl::op::Operator* op = nullptr;
  const Definition* definition = nullptr;
  Operands operands;
  size_t column = 0;
  // Both are null if there is nothing to do.
  std::shared_ptr<const Tiling> tiling;
  const pyacl::op::KernelEntry* kernel = nullptr;
  size_t computed_shapes = 0;
  uint64_t workspace_bytes = 0;
};

// Stage one.
std::unique_ptr<PlannedCall> plan_call(const pyacl::op::Operator& op, pyacl::op::Arguments inputs,
                                       pyacl::op::Arguments outputs,
                                       pyacl::op::Arguments attributes);

// Stage two. `function` must last for ever.
void launch_call(const PlannedCall& call, const char* function, void* workspace,
                 aclrtStream stream);

}  // namespace emu::project
