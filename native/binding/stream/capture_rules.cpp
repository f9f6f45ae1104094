// The calls that are refused during a capture.
#include "stream/capture.h"

namespace pg {

bool Capture::writes(const Access& access) const {
  bool is_written = false;
  for_each_overlap(access, [&](const Visit&, const Access& captured) {
    is_written |= captured.mode == Mode::kWrite;
  });
  return is_written;
}

void refuse_for_capture(int code, const std::string& why) { throw Failure{code, {}, {}, why}; }

void require_wait_allowed(const char* what) {
  require_not_capturing_here(what);
  require_no_ban_on_waits(what);
}

void require_not_capturing_here(const char* what) {
  if (!is_anyone_capturing()) return;
  const std::lock_guard lock(state_mutex());
  for (const auto& capture : Capture::active()) {
    if (capture->thread_ != std::this_thread::get_id()) continue;
    refuse_for_capture(ACL_ERROR_RT_STREAM_CAPTURED,
                       std::string(what) +
                           " would synchronise, which is not possible inside a capture: captured "
                           "work runs only when its graph is launched. Move the call before or "
                           "after the block");
  }
}

void require_no_captured_inputs(const Stream& stream, const std::vector<Access>& accesses) {
  for (const auto& capture : Capture::active()) {
    if (capture->thread_ != std::this_thread::get_id()) continue;
    if (&capture->context_ != &stream.context() && !stream.handle() && !accesses.empty()) {
      refuse_for_capture(ACL_ERROR_RT_STREAM_CAPTURE_IMPLICIT,
                         "this work is for device " + std::to_string(stream.context().device()) +
                             ", so it would run once, now, and not with the graph that is being "
                             "captured. Move it out of the block, or give it a stream of its own");
    }
    for (const Access& access : accesses) {
      if (access.mode != Mode::kRead || !capture->writes(access)) continue;
      refuse_for_capture(ACL_ERROR_RT_CAPTURE_DEPENDENCY,
                         "this work reads what captured work has yet to write, but its stream is "
                         "not in the capture. Leave out stream=, or have its stream wait for the "
                         "capturing one first");
    }
  }
}

void Stream::require_no_capture(const char* consequence) const {
  if (!is_capturing_) return;
  refuse_for_capture(ACL_ERROR_RT_STREAM_CAPTURED, std::string("a stream is capturing, so ") +
                                                       consequence + " until the capture ends");
}

}  // namespace pg
