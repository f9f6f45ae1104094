#pragma once

#include <cstdint>

struct AffineTiling {
  int64_t count;
  int64_t stages;  // Whether the values pass through the workspace.
  float shift;
};

struct ListTiling {
  int64_t members;
};

struct StridedTiling {
  int64_t count;
  int64_t stride;
};
