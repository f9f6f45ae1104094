// Tensors, scalars, arrays and lists.
#include "ops/framework/descriptors.h"

#include <algorithm>

#include "abi/guard.h"

using namespace emu;

namespace {

template <class T>
T& output(T* pointer) {
  return *abi::non_null(pointer, "the result pointer", ACLNN_ERR_PARAM_NULLPTR);
}

template <class T>
std::vector<T> copy_of(const T* values, uint64_t count, const char* name) {
  if (count > 0) abi::non_null(values, name, ACLNN_ERR_PARAM_NULLPTR);
  if (count > UINT32_MAX) fail(ACLNN_ERR_PARAM_INVALID, name, " cannot have ", count, " entries");
  return std::vector<T>(values, values + count);
}

Tensor describe(const int64_t* shape, uint64_t rank, aclDataType dtype, const int64_t* strides,
                int64_t offset, aclFormat format, const int64_t* storage_shape,
                uint64_t storage_rank, void* data) {
  Tensor tensor{{dtype,
                 format,
                 copy_of(shape, rank, "viewDims"),
                 {},
                 offset,
                 copy_of(storage_shape, storage_rank, "storageDims")},
                data};
  tensor.layout.strides =
      strides ? copy_of(strides, rank, "strides") : dense_strides(tensor.layout.shape);
  return tensor;
}

std::shared_ptr<Tensor> find(const aclTensor* tensor) {
  return registry<aclTensor>().get(tensor, "tensor");
}

aclnnStatus get_dims(const char* function, const aclTensor* tensor, Dims Layout::* member,
                     int64_t** values, uint64_t* count) {
  return abi::guarded(function, [&] {
    const Dims dims = find(tensor)->layout.*member;
    output(count) = dims.size();
    int64_t*& result = output(values);
    result = new int64_t[dims.size()];
    std::copy(dims.begin(), dims.end(), result);
  });
}

template <class Handle, class Item>
Handle* create_sequence(const char* function, const Item* items, uint64_t size) {
  return abi::created(function,
                      [&] { return registry<Handle>().add({copy_of(items, size, "the array")}); });
}

template <class Handle>
aclnnStatus get_size(const char* function, const Handle* handle, uint64_t* size) {
  return abi::guarded(
      function, [&] { output(size) = registry<Handle>().get(handle, "the handle")->items.size(); });
}

template <class Handle>
aclnnStatus destroy(const char* function, const Handle* handle) {
  return abi::guarded(function, [&] { registry<Handle>().remove(handle, "the handle"); });
}

template <class Member, class List>
aclnnStatus destroy_list(const char* function, const List* handle) {
  return abi::guarded(function, [&] {
    if (!handle) return;
    const auto list = registry<List>().get(handle, "list");
    registry<List>().remove(handle, "list");
    std::optional<Error> stale;
    for (const Member* member : list->items) {
      try {
        registry<Member>().remove(member, "a member");
      } catch (const Error& error) {
        stale = error;
      }
    }
    if (stale) throw *stale;
  });
}

}  // namespace

aclTensor* aclCreateTensor(const int64_t* shape, uint64_t rank, aclDataType dtype,
                           const int64_t* strides, int64_t offset, aclFormat format,
                           const int64_t* storage_shape, uint64_t storage_rank, void* data) {
  return abi::created(__func__, [&] {
    return registry<aclTensor>().add(
        describe(shape, rank, dtype, strides, offset, format, storage_shape, storage_rank, data));
  });
}

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* shape, uint64_t rank, aclDataType dtype,
                          const int64_t* strides, int64_t offset, aclFormat format,
                          const int64_t* storage_shape, uint64_t storage_rank, void* data) {
  return abi::guarded(__func__, [&] {
    *find(tensor) =
        describe(shape, rank, dtype, strides, offset, format, storage_shape, storage_rank, data);
  });
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** dims, uint64_t* rank) {
  return get_dims(__func__, tensor, &Layout::shape, dims, rank);
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** strides, uint64_t* rank) {
  return get_dims(__func__, tensor, &Layout::strides, strides, rank);
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** dims, uint64_t* rank) {
  return get_dims(__func__, tensor, &Layout::storage_shape, dims, rank);
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  return abi::guarded(__func__, [&] { output(offset) = find(tensor)->layout.offset; });
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  return abi::guarded(__func__, [&] { output(format) = find(tensor)->layout.format; });
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dtype) {
  return abi::guarded(__func__, [&] { output(dtype) = find(tensor)->layout.dtype; });
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** address) {
  return abi::guarded(__func__, [&] { output(address) = find(tensor)->data; });
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* address) {
  return abi::guarded(__func__, [&] { find(tensor)->data = address; });
}

aclScalar* aclCreateScalar(void* value, aclDataType dtype) {
  return abi::created(__func__, [&] {
    Descriptor<aclScalar> scalar{dtype, {}};
    std::memcpy(scalar.value, abi::non_null(value, "value", ACLNN_ERR_PARAM_NULLPTR),
                item_size(dtype));
    return registry<aclScalar>().add(scalar);
  });
}

aclIntArray* aclCreateIntArray(const int64_t* values, uint64_t size) {
  return create_sequence<aclIntArray>(__func__, values, size);
}

aclFloatArray* aclCreateFloatArray(const float* values, uint64_t size) {
  return create_sequence<aclFloatArray>(__func__, values, size);
}

aclBoolArray* aclCreateBoolArray(const bool* values, uint64_t size) {
  return create_sequence<aclBoolArray>(__func__, values, size);
}

aclTensorList* aclCreateTensorList(const aclTensor* const* members, uint64_t size) {
  return create_sequence<aclTensorList>(__func__, members, size);
}

aclScalarList* aclCreateScalarList(const aclScalar* const* members, uint64_t size) {
  return create_sequence<aclScalarList>(__func__, members, size);
}

aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size) {
  return get_size(__func__, array, size);
}

aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size) {
  return get_size(__func__, array, size);
}

aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size) {
  return get_size(__func__, array, size);
}

aclnnStatus aclGetTensorListSize(const aclTensorList* list, uint64_t* size) {
  return get_size(__func__, list, size);
}

aclnnStatus aclGetScalarListSize(const aclScalarList* list, uint64_t* size) {
  return get_size(__func__, list, size);
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return destroy(__func__, tensor); }

aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return destroy(__func__, scalar); }

aclnnStatus aclDestroyIntArray(const aclIntArray* array) { return destroy(__func__, array); }

aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) { return destroy(__func__, array); }

aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) { return destroy(__func__, array); }

aclnnStatus aclDestroyTensorList(const aclTensorList* list) {
  return destroy_list<aclTensor>(__func__, list);
}

aclnnStatus aclDestroyScalarList(const aclScalarList* list) {
  return destroy_list<aclScalar>(__func__, list);
}
