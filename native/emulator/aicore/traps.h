// Turns what would end the process into a fault of the running block.
#pragma once

#include <signal.h>

#include "pyacl/builtins.h"

namespace emu {

// Ends a block that is overdue. Few programs use this one, and debuggers pass it on in silence.
constexpr int kInterruptSignal = SIGURG;

// Puts our handlers in front of whatever is installed now. They pass on what is not a kernel's.
void install_traps();
void unblock_traps();

// Gets the traps of threads that are in no block. If it returns, they are passed on.
struct Trap;
void set_host_trap_handler(void (*handler)(const Trap&));

// Calls device code, and faults if it throws.
void run_device_code(pyacl::Entry entry, const void* closure);

}  // namespace emu
