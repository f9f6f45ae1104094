// One launch of an operator's kernel: its pointers, and the memory behind them.
#pragma once

#include "aicore/kernel.h"
#include "device/scheduler.h"
#include "project/executor/planned_call.h"

namespace emu::project {

// Of a tensor on the device: its first element, or that of its dense copy.
std::byte* address_for_kernel(const Operand& tensor, std::byte* workspace);

class KernelLaunch {
 public:
  // Throws for a launch that a device refuses. Hold no lock.
  KernelLaunch(const PlannedCall& call, std::byte* workspace);

  // These need the scheduler's lock. The first throws if the stream cannot take the kernel.
  void reserve(const std::shared_ptr<Stream>& stream) const;
  void submit(Lock& lock, const std::shared_ptr<Stream>& stream);

  // What the kernel has written, once it is over.
  const uint64_t* computed_shapes() const { return shapes_; }

 private:
  struct Extent {
    std::string name;
    const std::byte* start;
    size_t bytes;
    std::shared_ptr<Allocation> own;  // Null for the caller's memory.
  };

  void* pass(const Given& given, bool is_new);
  void* pass_tensor(const Operand& tensor, bool is_new);
  void* pass_copy(std::string name, const void* data, size_t bytes);
  void* pass_workspace();

  const PlannedCall& call_;
  std::byte* const workspace_;
  std::vector<Extent> extents_;
  std::vector<AddressHint> hints_;
  const uint64_t* shapes_ = nullptr;
  std::shared_ptr<Kernel> kernel_;
};

}  // namespace emu::project
