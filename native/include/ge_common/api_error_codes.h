// The graph engine's own statuses, which host functions use in place of the graphStatus ones.
#pragma once

// Projects count on getting these from here, as they do with CANN.
#include <functional>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "graph/ascend_string.h"
#include "graph/tensor.h"

namespace ge {

using Status = uint32_t;
constexpr Status SUCCESS = 0;
constexpr Status FAILED = 0xFFFFFFFF;

}  // namespace ge
