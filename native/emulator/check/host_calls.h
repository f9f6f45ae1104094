// Where host code has called the emulator from.
#pragma once

#include <array>

#include "check/code.h"

namespace emu::check {

// The innermost return addresses outside the emulator.
using HostFrames = std::array<const void*, 4>;
HostFrames host_frames();

// While one exists, the frames start with the caller of an operator's generated API.
class GeneratedApiCall {
 public:
  explicit GeneratedApiCall(const void* return_address) { caller_ = return_address; }
  GeneratedApiCall(const GeneratedApiCall&) = delete;
  ~GeneratedApiCall() { caller_ = nullptr; }

  static const void* caller() { return caller_; }

 private:
  static inline thread_local const void* caller_ = nullptr;
};

// Asks addr2line, and passes over `skip` of the user's lines. Null without debug information.
const Line* line_of_frames(const HostFrames& frames, int skip);

}  // namespace emu::check
