// The checker, as an observer of kernels.
#pragma once

#include "aicore/observer.h"

namespace emu::check {

const Plugin& plugin();

}  // namespace emu::check
