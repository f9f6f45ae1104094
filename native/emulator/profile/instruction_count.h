// Counts the vector instructions that kernels run.
#pragma once

#include "aicore/observer.h"

namespace emu::profile {

const Plugin& instruction_counter();

// These two throw unless they are called by turns.
void begin_instruction_count();
// Returns the report that pyaclEmuEndInstructionCount describes.
std::string end_instruction_count();

}  // namespace emu::profile
