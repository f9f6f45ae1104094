#include "check/origin.h"

#include <atomic>
#include <cstring>

#include "aicore/modules.h"
#include "device/error.h"
#include "device/handles.h"

namespace emu::check {
namespace {

std::atomic<const void*> binding{nullptr};

}  // namespace

const Line* Origin::line() const {
  // The innermost line of a launch is the kernel's own first.
  if (!known_line) known_line = line_of_frames(frames, is_launch);
  return *known_line;
}

std::string Origin::at() const { return line() ? " at " + to_text(*line()) : ""; }

std::string Origin::key() const {
  if (!frames[0]) return concat(line());
  return concat(frames[0], frames[1], frames[2]);
}

Caller& this_caller() { return per_thread<Caller>(); }

void set_binding(const void* address_in_it) { binding = address_in_it; }

Origin current_origin() {
  const Caller& caller = this_caller();
  Origin origin;
  const HostFrames frames = host_frames();
  const bool is_python = binding && module_at(binding).holds(frames[0]);
  origin.is_from_binding = is_python && !(caller.modes & PYACL_EMU_RAW_CALL);
  origin.is_from_torch =
      !is_python && std::strstr(module_at(frames[0]).path, "/libtorch_npu.so") != nullptr;
  if (is_python || origin.is_from_torch || caller.line) {
    origin.known_line = caller.line;
  } else if (caller.ctypes_line) {
    origin.known_line = caller.ctypes_line;
  } else {
    origin.frames = frames;
  }
  origin.is_tracked = caller.modes & PYACL_EMU_TRACKED;
  origin.item_size = caller.item_size;
  origin.passes_through_host = caller.modes & PYACL_EMU_RELAY;
  origin.views = caller.views;
  return origin;
}

}  // namespace emu::check
