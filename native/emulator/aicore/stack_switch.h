// Moving between two stacks of one thread.
#pragma once

extern "C" {

// Stores the current stack pointer in `*from`, and goes on where `to` was stored.
[[gnu::visibility("hidden")]] void emu_switch_stack(void** from, void* to);

// The same, but calls `function(argument)` on an empty stack. It must not return.
[[gnu::visibility("hidden")]] void emu_start_stack(void** from, void* top, void (*function)(void*),
                                                   void* argument);
}
