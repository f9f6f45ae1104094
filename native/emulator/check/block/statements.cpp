// The part of BlockCheck that judges single statements: parameters, indices and local arrays.
#include <cstring>

#include "check/block/block.h"
#include "device/lifecycle.h"

namespace emu::check {
namespace {

// A device may keep smaller arrays in registers.
constexpr int64_t kSmallestStackArray = 64;

}  // namespace

void BlockCheck::on_wrap(const char* what, const char* variable, int64_t value, int64_t wrapped) {
  if (value == wrapped && wraps_.empty()) return;
  const Actor who = actor(__builtin_frame_address(0));
  if (what) return report_wrap(what, {value, wrapped, who}, who);
  const Shield shield;
  if (value == wrapped) {
    wraps_.erase(variable);
  } else {
    wraps_[variable] = {value, wrapped, who};
  }
}

void BlockCheck::on_argument(const char* what, const char* variable, int64_t value) {
  const auto wrap = wraps_.find(variable);
  if (wrap == wraps_.end() || wrap->second.wrapped != value) return;
  report_wrap(what, wrap->second, actor(__builtin_frame_address(0)));
}

void BlockCheck::report_wrap(const char* what, const Wrap& wrap, const Actor& user) {
  footprint_.report(Rule::kWrappedParameter, wrap.actor, nullptr, [&](Finding& finding) {
    finding.summary =
        concat(what, " is meant to be ", wrap.value, ", which wraps to ", wrap.wrapped);
    if (user.line != wrap.actor.line) {
      finding.parties.push_back("used in " + footprint_.run().describe(user));
    }
    finding.remedy =
        "the parameter is too narrow for that. Split the work into several calls, or use a form "
        "with wider parameters: one that takes a count, or DataCopyPad with DataCopyExtParams";
  });
}

void BlockCheck::on_bad_index(const char* array_type, int64_t index, const void* frame) {
  footprint_.report(Rule::kOutOfBounds, actor(frame), kBadIndex, [&](Finding& finding) {
    finding.summary = concat(footprint_.run().name, " uses the index ", index,
                             " on an array of the type ", array_type);
    finding.remedy = "keep the index within the array, or make the array larger";
  });
}

void BlockCheck::on_local_array(int64_t change) {
  using pyacl::builtins::threadIdx;
  if (!pyacl::simt_threads.count || std::abs(change) < kSmallestStackArray) return;
  if (threadIdx.x | threadIdx.y | threadIdx.z) return;
  const size_t bytes = stack_.declare(change);
  if (change > 0) check_stack(bytes, __builtin_frame_address(0));
}

void BlockCheck::stack_store(const void* address, size_t bytes, const void* frame) {
  if (!stack_.holds(address, bytes)) return;
  if (!user_lines_.of(static_cast<const Frame*>(frame)->return_address())) return;
  check_stack(stack_.store(address, bytes), frame);
}

void BlockCheck::check_stack(size_t bytes, const void* frame) {
  const size_t limit = simt_stack_bytes();
  if (bytes <= limit || std::exchange(stack_.has_overflowed, true)) return;
  footprint_.report(Rule::kStackOverflow, actor(frame), nullptr, [&](Finding& finding) {
    finding.summary =
        concat("a thread of ", footprint_.run().name, " has local arrays of more than the ", limit,
               " bytes that its stack has on a device");
    finding.remedy =
        "move the array to UB or GM, or give aclInit or init(config=) a file with "
        "{\"StackSize\": {\"simt_stack_size\": BYTES}}";
  });
}

}  // namespace emu::check
