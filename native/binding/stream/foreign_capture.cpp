// Our work in a graph that another library captures, such as torch.npu.graph. We see neither its
// launches nor its end, so it gets no numbers, and the memory that it uses is kept for good.
#include "stream/capture.h"

namespace pg {

bool Stream::is_captured_by_acl() const {
  if (destroyed_) return false;
  const InContext at_home(home());
  auto status = ACL_MODEL_RI_CAPTURE_STATUS_NONE;
  aclmdlRI graph = nullptr;
  return succeeded(acl.aclmdlRICaptureGetInfo(handle_, &status, &graph)) &&
         status != ACL_MODEL_RI_CAPTURE_STATUS_NONE;
}

uint64_t Stream::submit_to_foreign_graph(const ContextGuard& guard,
                                         const std::vector<Access>& accesses,
                                         const std::function<void()>& enqueue) {
  if (accesses.empty()) refuse_for_foreign_capture("it takes no events, waits or second streams");
  context_.require_alive();
  has_met_foreign_graph = true;
  const Turn turn(turn_);
  try {
    const InContext at_home(home());
    enqueue();
  } catch (const Failure& failure) {
    explain(guard, failure);
  }
  release_workspace();  // It is the graph's.
  for (const Access& access : accesses) access.block->expose();
  const std::lock_guard lock(state_mutex());
  for (const Access& access : accesses) {
    // The other library answers for its own tensors, as for those of its own operators.
    if (!access.block->torch_storage) context_.foreign_graph_blocks.insert(access.block);
    if (access.may_write()) access.block->captured_on = weak_from_this();
  }
  return 0;
}

void Stream::require_no_foreign_results(const std::vector<Access>& accesses) {
  for (const Access& access : accesses) {
    std::unique_lock lock(state_mutex());
    const auto stream = access.block->captured_on.lock();
    lock.unlock();
    if (!stream) continue;
    if (stream->is_in_foreign_capture(ContextGuard(stream->context()))) {
      refuse_for_foreign_capture(
          "work on another stream would run once, now, and not with the graph. Pass that stream "
          "as stream=, or make it current with use_stream()");
    }
    lock.lock();
    access.block->captured_on.reset();
  }
}

void refuse_for_foreign_capture(const char* consequence) {
  refuse_for_capture(
      ACL_ERROR_RT_STREAM_CAPTURED,
      std::string("another library is capturing its stream into a graph, so ") + consequence);
}

}  // namespace pg
