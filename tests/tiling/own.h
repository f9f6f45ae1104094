// The structs of the tests' own kernels.
#pragma once

#include <stdint.h>

namespace demo {

struct Plan {
  int32_t count;
  int32_t addend;
  const int32_t* source;
  int32_t table[200];
};

enum class Mode { kFine, kReturnThree, kAssert, kCrash };

struct PlanArgs {
  Plan* plan;
  const int32_t* count;
  int32_t* calls;
  int32_t addend;
  Mode mode;
};

}  // namespace demo
