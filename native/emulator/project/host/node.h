// A call in the form that the contexts read.
#pragma once

#include <deque>

#include "exe_graph/runtime/compute_node_info.h"
#include "project/host/host.h"
#include "project/host/running.h"

namespace emu::project {

// Memory that ends in pages which nothing may touch.
class GuardedMemory {
 public:
  GuardedMemory(size_t usable_bytes, size_t guard_bytes);
  GuardedMemory(const GuardedMemory&) = delete;
  ~GuardedMemory();

  // It is aligned only as well as `usable_bytes` is.
  char* data() const { return guard_ - usable_bytes_; }
  bool guard_holds(const void* address) const;

 private:
  size_t usable_bytes_;
  size_t mapped_bytes_;
  char* mapping_;
  char* guard_;
};

class CallNode {
 public:
  // Throws `failure` if the call does not fit the operator's definition.
  CallNode(const HostOperator& op, const Call& call, aclError failure);
  CallNode(const CallNode&) = delete;

  const pyacl::op::Node& node() const { return node_; }
  // For HostCode::explain.
  std::string explain(const void* address) const;

 private:
  struct Side {
    std::vector<gert::AnchorInstanceInfo> anchors;
    std::vector<pyacl::op::Instance> instances;
  };
  struct Values {
    Values(std::string of, bool given, size_t usable, size_t guard)
        : name(std::move(of)),
          are_given(given),
          bytes(usable),
          memory((usable + 7) / 8 * 8, guard) {}

    std::string name;
    bool are_given;
    size_t bytes;
    GuardedMemory memory;
  };

  pyacl::op::Side lay_out(Side& side, const std::vector<Parameter>& parameters,
                          const std::vector<HostArgument>& arguments, const char* role);
  pyacl::op::Instance instance_of(const HostTensor& tensor, const std::string& name);
  const void* store(const HostAttribute& attribute);
  char* allocate(size_t bytes);

  const HostOperator& op_;
  const aclError failure_;
  Side inputs_, outputs_;
  std::deque<Values> values_;
  std::deque<std::vector<uint64_t>> storage_;
  std::vector<const void*> attribute_values_;
  std::optional<gert::RuntimeAttrs> attributes_;
  pyacl::op::Node node_;
};

}  // namespace emu::project
