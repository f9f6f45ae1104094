// Runs a gather that is given as a nest of loops, in chunks.
#pragma once

#include "acl/error_codes/rt_error_codes.h"
#include "ops/families/gather_kernels.h"
#include "ops/framework/layout.h"

namespace emu {

struct Axis {
  int64_t size;
  int64_t stride;
};

// How indices name a place on several axes.
enum class Addressing {
  kCoordinates,  // The last axis of the index tensor holds a value for each.
  kFlat,         // One value counts through all of them, in row-major order.
};

// At each position of the loops, out = self[the place that index names on `axes`].
struct GatherProblem {
  Nest nest;
  std::vector<Axis> axes;
  Addressing addressing = Addressing::kCoordinates;
  IndexRule rule;
  size_t item_size = 0;
  size_t index_size = 0;

  // For the report of a bad index.
  aclError fault_code = ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
  size_t first_axis = 0;
  const char* index_name = nullptr;
  Dims index_shape;
  Dims index_strides;
};

std::unique_ptr<Work> new_gather_work(const char* name,
                                      std::shared_ptr<const GatherProblem> problem,
                                      const std::byte* self, const std::byte* index,
                                      std::byte* out);

}  // namespace emu
