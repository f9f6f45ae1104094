#include "ops/framework/layout.h"

#include <algorithm>
#include <numeric>

namespace emu {
namespace {

int64_t product(const Dims& dims) {
  return std::accumulate(dims.begin(), dims.end(), int64_t{1}, saturating_multiply);
}

}  // namespace

int64_t saturating_add(int64_t a, int64_t b) {
  int64_t sum;
  return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

int64_t saturating_multiply(int64_t a, int64_t b) {
  int64_t result;
  return __builtin_mul_overflow(a, b, &result) ? INT64_MAX : result;
}

Dims dense_strides(const Dims& shape) {
  Dims strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis > 1; --axis) {
    strides[axis - 2] = saturating_multiply(strides[axis - 1], shape[axis - 1]);
  }
  return strides;
}

bool broadcast_into(Dims& shape, const Dims& sizes) {
  if (sizes.size() > shape.size()) shape.insert(shape.begin(), sizes.size() - shape.size(), 1);
  auto common = shape.end() - sizes.size();
  for (const int64_t size : sizes) {
    if (*common == 1) *common = size;
    if (size != *common++ && size != 1) return false;
  }
  return true;
}

bool Layout::is_empty() const { return std::find(shape.begin(), shape.end(), 0) != shape.end(); }

bool Layout::is_dense() const {
  int64_t expected = 1;
  for (size_t axis = rank(); axis-- > 0;) {
    if (shape[axis] != 1 && strides[axis] != expected) return false;
    expected = saturating_multiply(expected, shape[axis]);
  }
  return true;
}

int64_t Layout::elements() const { return product(shape); }

int64_t Layout::storage_elements() const { return product(storage_shape); }

int64_t Layout::stride_in(const Dims& whole, size_t axis) const {
  const size_t added = whole.size() - rank();
  return axis < added || shape[axis - added] == 1 ? 0 : strides[axis - added];
}

int64_t Layout::end() const {
  int64_t last = offset;
  for (size_t axis = 0; axis < rank(); ++axis) {
    last = saturating_add(last, saturating_multiply(shape[axis] - 1, strides[axis]));
  }
  return saturating_add(last, 1);
}

}  // namespace emu
