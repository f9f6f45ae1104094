// Which axes of a shape are kept (A) and which are reduced (R). Kernels and host code both name it.
#pragma once

#include <stdint.h>

namespace AscendC {

// clang-format off
enum class ReducePattern : uint32_t {
  AR, RA, R, ARA, ARAR, ARARA, ARARAR, ARARARA, ARARARAR, ARARARARA,
  RAR, RARA, RARAR, RARARA, RARARAR, RARARARA,
};
// clang-format on

}  // namespace AscendC
