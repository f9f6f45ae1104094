// Memory that another library has lent us, on its way back.
#pragma once

#include <functional>

#include "memory/block.h"

namespace pg {

// Has `give_back` called once queued work is done with the memory. Never calls it at once,
// because a block can be destroyed under our locks, and the lender may need the GIL.
// If `is_awaited`, the lender orders its own reuse behind that work, so nothing is waited for.
void end_loan(Memory memory, bool is_awaited, std::function<void()> give_back);

// Gives back what is at rest. Call with no lock held. Only a safe point may ask the streams.
void return_loans(bool ask_streams);

}  // namespace pg
