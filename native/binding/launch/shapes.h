// Results whose shape depends on the data, as that of aclnnNonzero does. Stage two of such an
// operator waits for its kernel, and then writes the true shape into the result's descriptor.
#pragma once

#include "launch/descriptors.h"

namespace pg {

// The shape of each view's descriptor. Empty for an operator that sets none.
using Shapes = std::vector<std::vector<int64_t>>;

Shapes read_shapes(const Call& call, const Descriptors& descriptors);

// Hands out the shapes that stage two has changed. Without `reported`, throws if a view is larger
// than its result, since nobody could tell the rest from values.
void report_shapes(const Call& call, const Shapes& planned, const Shapes& launched,
                   pg_shape* reported);

}  // namespace pg
