#include "project/executor/kernel_launch.h"

#include "acl/error_codes/rt_error_codes.h"
#include "aicore/launch_rules.h"
#include "check/origin.h"
#include "ops/framework/addresses.h"
#include "project/executor/argument_memory.h"

namespace emu::project {
namespace {

// An access that leaves an allocation step by step meets its guard page within this.
constexpr size_t kJustBehind = 4096;

// Stands in for a workspace that has no part for the kernel, so that any use of it is a fault.
Arena::Pages missing_workspace() {
  static const Arena::Pages pages = memory().set_aside(
      std::clamp<size_t>(memory().device_range().size / 64, 2 * kSystemWorkspaceBytes, 1ul << 32));
  if (!pages.start) fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "the address space is used up");
  return pages;
}

std::string workspace_cause(uint64_t asked) {
  const char* remedy = "GetLibApiWorkSpaceSize() plus the bytes that the kernel uses";
  if (!asked) return concat("the tiling function asked for none. Set its size to ", remedy);
  return concat("the tiling function asked for ", asked,
                " bytes, and the first 16 MiB are the system workspace, which leaves the kernel ",
                asked - std::min(asked, kSystemWorkspaceBytes), ". Set the size to ", remedy);
}

std::string system_workspace_cause(uint64_t) {
  return "that part is for CANN's own libraries. Use the kernel's workspace argument";
}

// The offset of the pointers; for each tensor its rank, a 1, and its sizes; and the pointers.
std::vector<uint64_t> list_words(const Given& list, const std::vector<void*>& pointers) {
  std::vector<uint64_t> words(1);
  for (const Operand& tensor : list.tensors) {
    words.push_back(tensor.layout.rank() | uint64_t{1} << 32);
    words.insert(words.end(), tensor.layout.shape.begin(), tensor.layout.shape.end());
  }
  words[0] = words.size() * sizeof(uint64_t);
  for (void* pointer : pointers) words.push_back(reinterpret_cast<uintptr_t>(pointer));
  return words;
}

// Until its end, the checker lets this thread's launches touch only the ranges that are added.
class CheckedViews {
 public:
  CheckedViews() : outer_(std::exchange(check::this_caller().views, {})) {}
  CheckedViews(const CheckedViews&) = delete;
  ~CheckedViews() { check::this_caller().views = std::move(outer_); }

  void add(const void* start, size_t bytes) {
    check::this_caller().views.push_back({start, bytes});
  }

 private:
  std::vector<pyaclEmuRange> outer_;
};

}  // namespace

std::byte* address_for_kernel(const Operand& tensor, std::byte* workspace) {
  return tensor.copy_offset ? workspace + *tensor.copy_offset : tensor.first();
}

KernelLaunch::KernelLaunch(const PlannedCall& call, std::byte* workspace)
    : call_(call), workspace_(workspace) {
  const Tiling& tiling = *call.tiling;
  if (!tiling.blocks) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "the tiling function of ", call.op->type,
         " left the number of blocks at 0. Call SetBlockDim with 1 or more");
  }
  // With the tiling data and a workspace.
  const size_t count = call.operands.inputs.size() + call.operands.outputs.size() + 2;
  std::vector<void*> tensors;
  tensors.reserve(count), extents_.reserve(count), hints_.reserve(2);
  for (const Given& input : call.operands.inputs) tensors.push_back(pass(input, true));
  for (const Given& output : call.operands.outputs) {
    tensors.push_back(pass(output, !output.is_in_place));
  }
  if (call.computed_shapes) {
    const std::string blank(call.computed_shapes * kShapeWords * sizeof *shapes_, kPoison);
    tensors.push_back(pass_copy("the shapes of the outputs", blank.data(), blank.size()));
    shapes_ = static_cast<const uint64_t*>(tensors.back());
  }
  void* const data = pass_copy("the tiling data", tiling.data.data(), tiling.data.size());
  const pyacl::op::KernelArguments arguments{tiling.blocks,     tiling.dynamic_ub_bytes, nullptr,
                                             tensors.data(),    pass_workspace(),        data,
                                             tiling.data.size()};
  kernel_receiver = &kernel_;
  const aclError status = call.kernel->launch(tiling.key, arguments);
  kernel_receiver = nullptr;
  if (status || !kernel_) {
    fail(status ? status : ACLNN_ERR_INNER, "the kernel of ", call.op->type,
         " cannot be launched as its tiling function asks, with key ", tiling.key, ", ",
         tiling.blocks, " blocks and ", tiling.dynamic_ub_bytes, " bytes of dynamic UB");
  }
  kernel_->hints = std::move(hints_);
}

void* KernelLaunch::pass(const Given& given, bool is_new) {
  if (!given.is_list)
    return given.tensors.empty() ? nullptr : pass_tensor(given.tensors[0], is_new);
  std::vector<void*> pointers;
  for (const Operand& tensor : given.tensors) pointers.push_back(pass_tensor(tensor, is_new));
  const std::vector<uint64_t> words = list_words(given, pointers);
  return pass_copy("the list " + given.parameter->name, words.data(),
                   words.size() * sizeof words[0]);
}

void* KernelLaunch::pass_tensor(const Operand& tensor, bool is_new) {
  if (!tensor.handle) return pass_copy(tensor.name, tensor.values.data(), tensor.values.size());
  std::byte* const first = address_for_kernel(tensor, workspace_);
  if (tensor.layout.is_empty()) return memory().is_reserved(first) ? first : nullptr;
  require_aligned(tensor.name.c_str(), tensor.base);
  const size_t bytes = tensor.copy_offset ? tensor.dense_bytes() : tensor.span_bytes();
  const auto is_it = [&](const Extent& other) { return other.start == first; };
  if (is_new || std::none_of(extents_.begin(), extents_.end(), is_it)) {
    extents_.push_back({tensor.name, first, bytes, nullptr});
  }
  return first;
}

void* KernelLaunch::pass_copy(std::string name, const void* data, size_t bytes) {
  const auto copy = argument_copy(data, bytes);
  extents_.push_back({std::move(name), copy->start, copy->size, copy});
  return copy->start;
}

void* KernelLaunch::pass_workspace() {
  if (call_.workspace_bytes) require_aligned("workspace", workspace_);
  const uint64_t asked = call_.asked_workspace();
  if (asked <= kSystemWorkspaceBytes) {
    const auto [start, size] = missing_workspace();
    hints_.push_back(
        {{start, kSystemWorkspaceBytes}, "the system workspace", system_workspace_cause, asked});
    hints_.push_back({{start, size}, "a workspace that it does not have", workspace_cause, asked});
    return start;
  }
  extents_.push_back(
      {"workspace", workspace_ + kSystemWorkspaceBytes, asked - kSystemWorkspaceBytes, nullptr});
  const bool is_last = asked == call_.workspace_bytes;
  hints_.push_back({{workspace_ + asked, is_last ? kJustBehind : 512},
                    "past the end of its workspace",
                    workspace_cause,
                    asked});
  return workspace_;
}

void KernelLaunch::reserve(const std::shared_ptr<Stream>& stream) const {
  dedicate_stream(stream, kernel_->call().info);
}

void KernelLaunch::submit(Lock& lock, const std::shared_ptr<Stream>& stream) {
  Addresses addresses(kernel_->name(), stream->context->device);
  std::optional<CheckedViews> views;
  if (check::is_on()) views.emplace();
  for (const auto& [name, start, bytes, own] : extents_) {
    if (views) views->add(start, bytes);
    if (!own) {
      addresses.add(name.c_str(), start, bytes);
      continue;
    }
    if (views) check::expect(kernel_->name(), name.c_str(), start);
    addresses.add(own);
  }
  addresses.hand_to(*kernel_);
  scheduler().submit(lock, stream, std::move(kernel_));
}

}  // namespace emu::project
