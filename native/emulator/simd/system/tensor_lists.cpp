// ListTensorDesc. A list is 64-bit words: the offset of its pointers, then for each tensor its rank
// and index in one word and its dimensions, and then the pointers.
#include "pyacl/simd/runtime/system.h"

namespace pyacl::simd {
namespace {

uint64_t list_word(const uint64_t* word) {
  access(Space::kGm, Access::kRead, Pipe::kScalar, word, sizeof *word, "ListTensorDesc");
  return *word;
}

// A list without shapes has one spare word in their place.
size_t words_per_shape(uint32_t dims) { return dims ? 1 + size_t{dims} : 2; }

}  // namespace

TensorList read_tensor_list(const void* data, uint32_t bytes, uint32_t count) {
  const uint64_t* words = static_cast<const uint64_t*>(data);
  const uint64_t offset = list_word(words), first = list_word(words + 1);
  TensorList list{words + 1, words + offset / 8, uint32_t(first), uint32_t(first >> 32)};
  // The first shape has the count in place of its index, or else the last index tells.
  if (!list.count) {
    list.count = uint32_t(list_word(list.pointers - words_per_shape(list.dims)) >> 32) + 1;
  }
  const uint64_t size = offset + 8 * uint64_t{list.count};
  if (bytes != ~0u && count != ~0u && (bytes != size || count != list.count)) {
    fault(
        "ListTensorDesc: length is %u and shapeSize is %u, but the list has %lu bytes and %u "
        "tensors",
        bytes, count, size, list.count);
  }
  return list;
}

void* listed_data(const TensorList& list, uint32_t index) {
  if (index >= list.count) {
    fault("ListTensorDesc: the index is %u, but the list has %u tensors", index, list.count);
  }
  return reinterpret_cast<void*>(list_word(list.pointers + index));
}

uint64_t read_listed_shape(const TensorList& list, uint32_t index, uint64_t* shape) {
  if (!list.dims) fault("GetDesc: the list has no shapes. Use GetDataPtr");
  if (!shape) fault("GetDesc: the TensorDesc has no room for the shape. Call SetShapeAddr first");
  const uint64_t* listed = list.shapes + index * words_per_shape(list.dims) + 1;
  uint64_t elements = 1;
  for (uint32_t dim = 0; dim < list.dims; ++dim) elements *= shape[dim] = list_word(listed + dim);
  return elements;
}

}  // namespace pyacl::simd
