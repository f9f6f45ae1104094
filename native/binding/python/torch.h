// Reading torch's tensors through their Python attributes, which every release has.
#pragma once

#include "python/bridge.h"

namespace pg::python {

// What array/tensors.py has introduced, and what its `find_torch` returns.
inline struct Torch {
  PyObject *find, *borrow_stream, *unusual, *block;
  Slot block_skew;
  PyObject *tensor, *raw_stream, *plain_formats, *is_grad_enabled, *increment_version, *dtypes;
  PyObject *get_device, *requires_grad, *is_neg, *is_conj, *dtype, *shape, *stride, *data_ptr,
      *storage, *implementation, *nbytes;
  void* format_of;
} torch;

template <class... Objects>
Ref call(PyObject* function, Objects... objects) {
  return Ref(PyObject_CallFunctionObjArgs(function, static_cast<PyObject*>(objects)..., nullptr));
}

inline Ref call_method(PyObject* object, PyObject* name) {
  return Ref(PyObject_CallMethodObjArgs(object, name, nullptr));
}

// A DeviceArray over the tensor's memory. Null, with an exception or without, for a tensor that
// Python has to look at. With `is_for_fast_path`, no Python code may get to see the array.
Ref borrow_plain(PyObject* tensor, PyObject* device, bool is_for_fast_path);
// Ends the use of such an array. Its objects can serve the next tensor of the same layout.
void recycle(Ref array);

}  // namespace pg::python
