// The size of UB.
#pragma once

#include <stdint.h>

constexpr uint64_t ASC_UB_SIZE = __NPU_ARCH__ == 3510 ? 248 * 1024 : 192 * 1024 - 256;
