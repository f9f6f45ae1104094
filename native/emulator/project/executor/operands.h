// A generated API's C arguments, as the tensors that tiling and the kernel see.
#pragma once

#include <optional>

#include "ops/framework/layout.h"
#include "project/definition/definition.h"
#include "pyacl/op/executor.h"

namespace emu::project {

struct Operand {
  int64_t bytes_of(int64_t elements) const;
  int64_t dense_bytes() const { return bytes_of(layout.elements()); }
  // From the first element to the end of the last.
  int64_t span_bytes() const;
  bool is_strided() const { return !layout.is_empty() && !layout.is_dense(); }
  std::byte* first() const;

  std::string name;  // "x", or "x[2]" in a list.
  Layout layout;
  const aclTensor* handle = nullptr;  // Null for a scalar or an array, which has `values`.
  void* base = nullptr;
  std::vector<std::byte> values;
  // For AutoContiguous: where the kernel's dense copy lies in the workspace.
  std::optional<uint64_t> copy_offset;
};

// One of the definition's inputs or outputs.
struct Given {
  const Parameter* parameter;
  std::vector<Operand> tensors;  // None if it is absent.
  bool is_omitted;               // This version of the API lacks it.
  bool is_list;
  // The input and the output of this name are one argument. An optional output need not be.
  bool is_in_place = false;
};

struct Operands {
  std::vector<Given> inputs;
  std::vector<Given> outputs;
};

// Throws for a null or stale handle, and for a view that no tensor can have.
Operands read_operands(const Definition& definition, pyacl::op::Arguments inputs,
                       pyacl::op::Arguments outputs);

// The definition's attributes, with the caller's values in place of the defaults.
std::vector<Attribute> read_attributes(const Definition& definition, pyacl::op::Arguments given);

}  // namespace emu::project
