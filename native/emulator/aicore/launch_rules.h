// What a device refuses to launch.
#pragma once

#include "aicore/kernel.h"

namespace emu {

// Throws for a launch that breaks a rule.
std::shared_ptr<Kernel> make_kernel(const pyacl::KernelInfo& info, const pyacl::Launch& launch,
                                    pyacl::Closure closure,
                                    std::initializer_list<pyacl::PointerArgument> pointers);

// Unless this is null, the thread's launches leave their kernel here instead of queueing it.
inline thread_local std::shared_ptr<Kernel>* kernel_receiver = nullptr;

// Gives the stream to this kernel's kind of processor for good. Throws if the other kind has it.
// Needs the scheduler's lock.
void dedicate_stream(const std::shared_ptr<Stream>& stream, const pyacl::KernelInfo& info);

}  // namespace emu
