// Where host code has called the emulator from.
#pragma once

#include <array>

#include "check/code.h"

namespace emu::check {

// The innermost return addresses outside the emulator.
using HostFrames = std::array<const void*, 4>;
HostFrames host_frames();

// Asks addr2line, and passes over `skip` of the user's lines. Null without debug information.
const Line* line_of_frames(const HostFrames& frames, int skip);

}  // namespace emu::check
