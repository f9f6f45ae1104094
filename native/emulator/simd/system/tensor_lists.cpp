// ListTensorDesc. A list is 64-bit words: the offset of its pointers, then for each tensor its rank
// and index in one word and its dimensions, and then the pointers. An aclnn call writes 1 for
// every index, and lets the ranks differ.
#include <atomic>
#include <cstdio>

#include "pyacl/simd/runtime/system.h"

namespace pyacl::simd {
namespace {

uint64_t list_word(const uint64_t* word) {
  access(Space::kGm, Access::kRead, Pipe::kScalar, word, sizeof *word, "ListTensorDesc");
  return *word;
}

// A list without shapes has one spare word in their place.
bool has_shapes(const TensorList& list) {
  return list.dims || list.pointers - list.shapes != 2 || list_word(list.shapes + 1) != 0xffffffff;
}

// The index in a shape's first word does not help: CANN's aclnn executor writes 1 into each.
uint32_t count_shapes(const TensorList& list) {
  uint32_t count = 0;
  for (const uint64_t* shape = list.shapes; shape < list.pointers; ++count) {
    shape += size_t{1} + uint32_t(list_word(shape));
  }
  return count;
}

}  // namespace

TensorList read_tensor_list(const void* data, uint32_t bytes, uint32_t count) {
  const uint64_t* words = static_cast<const uint64_t*>(data);
  const uint64_t offset = list_word(words);
  if (offset == sizeof offset) return {words + 1, words + 1, 0, 0};
  const uint64_t first = list_word(words + 1);
  TensorList list{words + 1, words + offset / 8, uint32_t(first), uint32_t(first >> 32)};
  list.count = has_shapes(list) ? count_shapes(list) : list.count ? list.count : 1;
  const uint64_t size = offset + 8 * uint64_t{list.count};
  if (bytes != ~0u && count != ~0u && (bytes != size || count != list.count)) {
    fault(
        "ListTensorDesc: length is %u and shapeSize is %u, but the list has %lu bytes and %u "
        "tensors",
        bytes, count, size, list.count);
  }
  return list;
}

uint32_t listed_count(const TensorList& list) {
  static std::atomic<bool> has_warned{false};
  if (list.count > 1 && list_word(list.shapes) >> 32 == 1 && !has_warned.exchange(true)) {
    std::fputs(
        "warning: ListTensorDesc::GetSize gives the true count here, but by CANN's sources a "
        "device "
        "gives 1 for the list of an aclnn call. Put the count into the tiling data.\n",
        stderr);
  }
  return list.count;
}

void* listed_data(const TensorList& list, uint32_t index) {
  if (index >= list.count) {
    fault("ListTensorDesc: the index is %u, but the list has %u tensors", index, list.count);
  }
  return reinterpret_cast<void*>(list_word(list.pointers + index));
}

uint64_t read_listed_shape(const TensorList& list, uint32_t index, uint64_t* shape) {
  if (!has_shapes(list)) fault("GetDesc: the list has no shapes. Use GetDataPtr");
  if (!shape) fault("GetDesc: the TensorDesc has no room for the shape. Call SetShapeAddr first");
  const size_t words = size_t{1} + list.dims;
  for (uint32_t each = 1; each <= index; ++each) {
    if (const uint32_t dims = uint32_t(list_word(list.shapes + each * words)); dims != list.dims) {
      fault(
          "GetDesc: tensor %u of the list has %u dimensions and the first has %u, so a device "
          "would "
          "misread the shape. Pass the shapes in the tiling data",
          each, dims, list.dims);
    }
  }
  const uint64_t* listed = list.shapes + index * words + 1;
  uint64_t elements = 1;
  for (uint32_t dim = 0; dim < list.dims; ++dim) elements *= shape[dim] = list_word(listed + dim);
  return elements;
}

}  // namespace pyacl::simd
