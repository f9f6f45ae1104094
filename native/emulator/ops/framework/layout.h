// How a tensor lies in its storage. Strides and offset count elements.
#pragma once

#include <cstdint>
#include <vector>

#include "ops/framework/dtypes.h"

namespace emu {

using Dims = std::vector<int64_t>;

struct Layout {
  aclDataType dtype = ACL_FLOAT;
  aclFormat format = ACL_FORMAT_ND;
  Dims shape;
  Dims strides;
  int64_t offset = 0;
  Dims storage_shape;

  size_t rank() const { return shape.size(); }
  bool is_empty() const;
  bool is_dense() const;
  // These saturate at INT64_MAX, since descriptors hold whatever they were given.
  int64_t elements() const;
  int64_t storage_elements() const;
  // One past the last element that the view reaches, counted from the start of the storage.
  int64_t end() const;
  // Along an axis of a shape that it broadcasts to.
  int64_t stride_in(const Dims& whole, size_t axis) const;
};

Dims dense_strides(const Dims& shape);
// Widens `shape` to what both broadcast to. Returns false if they do not.
bool broadcast_into(Dims& shape, const Dims& sizes);

int64_t saturating_add(int64_t a, int64_t b);
int64_t saturating_multiply(int64_t a, int64_t b);

}  // namespace emu
