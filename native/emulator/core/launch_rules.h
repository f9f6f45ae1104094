// What a device refuses to launch.
#pragma once

#include "core/kernel.h"

namespace emu {

// Throws for a launch that breaks a rule.
std::unique_ptr<Kernel> make_kernel(const pyacl::KernelInfo& info, const pyacl::Launch& launch,
                                    pyacl::Closure closure,
                                    std::initializer_list<pyacl::PointerArgument> pointers);

}  // namespace emu
