// The sizes, in bytes, that a kernel aligns its data to.
#pragma once

#include "kernel_operator.h"

namespace Ops::Base {

__aicore__ inline constexpr uint32_t GetUbBlockSize() { return 32; }
__aicore__ inline constexpr uint32_t GetVRegSize() { return 256; }

}  // namespace Ops::Base
