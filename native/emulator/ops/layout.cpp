#include "ops/layout.h"

#include <algorithm>
#include <numeric>

namespace emu {
namespace {

struct DtypeInfo {
  aclDataType dtype;
  size_t size;
  const char* name;
};

constexpr DtypeInfo kDtypes[] = {
    {ACL_FLOAT, 4, "float32"},
    {ACL_INT64, 8, "int64"},
    {ACL_FLOAT16, 2, "float16"},
    {ACL_INT32, 4, "int32"},
    {ACL_BF16, 2, "bfloat16"},
    {ACL_DOUBLE, 8, "float64"},
    {ACL_INT8, 1, "int8"},
    {ACL_INT16, 2, "int16"},
    {ACL_UINT8, 1, "uint8"},
    {ACL_UINT16, 2, "uint16"},
    {ACL_UINT32, 4, "uint32"},
    {ACL_UINT64, 8, "uint64"},
    {ACL_BOOL, 1, "bool"},
    {ACL_COMPLEX32, 4, "complex32"},
    {ACL_COMPLEX64, 8, "complex64"},
    {ACL_COMPLEX128, 16, "complex128"},
    {ACL_HIFLOAT8, 1, "hifloat8"},
    {ACL_FLOAT8_E5M2, 1, "float8_e5m2"},
    {ACL_FLOAT8_E4M3FN, 1, "float8_e4m3fn"},
    {ACL_FLOAT8_E8M0, 1, "float8_e8m0"},
};

DtypeInfo info(aclDataType dtype) {
  for (const DtypeInfo& known : kDtypes) {
    if (known.dtype == dtype) return known;
  }
  return {dtype, 0, "an unknown or sub-byte type"};
}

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

size_t item_size(aclDataType dtype) { return info(dtype).size; }

const char* dtype_name(aclDataType dtype) { return info(dtype).name; }

std::vector<aclDataType> known_dtypes() {
  std::vector<aclDataType> dtypes;
  for (const DtypeInfo& known : kDtypes) dtypes.push_back(known.dtype);
  return dtypes;
}

Dims dense_strides(const Dims& shape) {
  Dims strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis > 1; --axis) {
    strides[axis - 2] = saturating_multiply(strides[axis - 1], shape[axis - 1]);
  }
  return strides;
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

int64_t Layout::end() const {
  int64_t last = offset;
  for (size_t axis = 0; axis < rank(); ++axis) {
    last = saturating_add(last, saturating_multiply(shape[axis] - 1, strides[axis]));
  }
  return saturating_add(last, 1);
}

}  // namespace emu
