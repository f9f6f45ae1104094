#include "python/torch.h"

#include <algorithm>

#include "api/tensors.h"

namespace pg::python {
namespace {

constexpr Py_ssize_t kMostAxes = 8;
constexpr uintptr_t kBaseAlignment = 32;  // What aclCreateTensor demands.

// Arrays without memory. Making their objects would take a third of a tensor's time.
PyObject* spares[16];
size_t next_spare = 0;

pg_view& description_of(PyObject* array) {
  return *const_cast<pg_view*>(native_of(package.array_view.of(array)));
}

Ref take_spare(PyObject* device, int dtype, int64_t offset, const int64_t* dims, int64_t rank) {
  for (PyObject*& spare : spares) {
    if (!spare || package.array_device.of(spare) != device) continue;
    const pg_view& view = description_of(spare);
    if (view.dtype == dtype && view.offset == offset && view.rank == rank &&
        std::equal(dims, dims + 2 * rank, view.dims)) {
      return Ref(std::exchange(spare, nullptr));
    }
  }
  return Ref();
}

// The core may call it on any thread, with the GIL or without.
void release_storage(void* storage) {
  if (!Py_IsInitialized()) return;
  const PyGILState_STATE state = PyGILState_Ensure();
  Py_DECREF(static_cast<PyObject*>(storage));
  PyGILState_Release(state);
}

// Whether its memory holds its values, and autograd loses nothing.
bool is_plain(PyObject* tensor) {
  const Ref needs_gradient(PyObject_GetAttr(tensor, torch.requires_grad));
  if (needs_gradient != Py_False && (!needs_gradient || call(torch.is_grad_enabled) != Py_False)) {
    return false;
  }
  return call_method(tensor, torch.is_neg) == Py_False &&
         call_method(tensor, torch.is_conj) == Py_False;
}

// Only for a tensor that has memory.
bool has_plain_format(PyObject* tensor) {
  const Ref implementation(PyObject_GetAttr(tensor, torch.implementation));
  if (!implementation) return false;
  const Ref format(PyLong_FromLong(npu_format(torch.format_of, PyLong_AsVoidPtr(implementation))));
  return format && PySet_Contains(torch.plain_formats, format) == 1;
}

}  // namespace

Ref borrow_plain(PyObject* tensor, PyObject* device, bool is_for_fast_path) {
  const Ref dtype(is_plain(tensor) ? PyObject_GetAttr(tensor, torch.dtype) : nullptr);
  PyObject* const ours = dtype ? PyDict_GetItem(torch.dtypes, dtype) : nullptr;
  const Ref shape(ours ? PyObject_GetAttr(tensor, torch.shape) : nullptr);
  const Ref strides = shape ? call_method(tensor, torch.stride) : Ref();
  const Ref pointer = strides ? call_method(tensor, torch.data_ptr) : Ref();
  Ref storage = pointer ? call_method(tensor, torch.storage) : Ref();
  const Py_ssize_t rank = storage ? PyTuple_Size(shape) : -1;
  if (rank < 0 || rank > kMostAxes) return Ref();

  int64_t dims[2 * kMostAxes], span = 1;
  for (Py_ssize_t axis = 0; axis < rank; ++axis) {
    const int64_t size = dims[axis] = PyLong_AsLongLong(PyTuple_GetItem(shape, axis));
    if (size <= 0) return Ref();
    dims[rank + axis] = size > 1 ? PyLong_AsLongLong(PyTuple_GetItem(strides, axis)) : 1;
    span += (size - 1) * dims[rank + axis];
  }
  const int code = PyLong_AsLong(PyTuple_GetItem(ours, 1));
  const int item_size = PyLong_AsLong(PyTuple_GetItem(ours, 2));
  const auto address = reinterpret_cast<uintptr_t>(PyLong_AsVoidPtr(pointer));
  if (PyErr_Occurred() || !address || address % item_size || !has_plain_format(tensor)) {
    return Ref();
  }
  const uintptr_t before = address % kBaseAlignment, base = address - before;
  const int64_t bytes = before + span * item_size;
  const Ref size = call_method(storage, torch.nbytes);
  if (!size) return Ref();
  Storage whole{reinterpret_cast<void*>(base), PyLong_AsSize_t(size), storage, release_storage};
  if (whole.bytes > static_cast<size_t>(bytes)) {
    const Ref start = call_method(storage, torch.data_ptr);
    if (!start) return Ref();
    whole.start = PyLong_AsVoidPtr(start);
  }
  const auto borrow_into = [&](pg_view& view) {
    const auto memory = reinterpret_cast<void*>(base);
    return borrow_tensor(id_of(device), memory, bytes, whole, view.block) == PG_OK &&
           storage.release();
  };

  const int64_t offset = before / item_size;
  if (Ref spare = is_for_fast_path ? take_spare(device, code, offset, dims, rank) : Ref()) {
    return borrow_into(description_of(spare)) ? std::move(spare) : Ref();
  }
  const Ref blank = make_blank(dims, rank, offset, code, item_size, bytes);
  NewView view(blank);
  if (!view.native() || !borrow_into(*view.native())) return Ref();
  Ref array = view.finish_as_array(PyTuple_GetItem(ours, 0), device, torch.block);
  const Ref skew(PyLong_FromLong(base % 64));
  if (array) torch.block_skew.fill(package.view_block.of(package.array_view.of(array)), skew);
  return array;
}

void recycle(Ref array) {
  drop(description_of(array).block);
  PyObject** place = std::find(spares, std::end(spares), nullptr);
  if (place == std::end(spares)) place = &spares[next_spare++ % std::size(spares)];
  const Ref evicted(std::exchange(*place, array.release()));
}

}  // namespace pg::python
