// The arrays of one launch of a kernel, which gets only their addresses.
#pragma once

#include "python/bridge.h"

namespace pg::python {

inline bool is_dense(const pg_view& view) {
  int64_t step = 1;
  for (int64_t axis = view.rank; axis-- > 0;) {
    if (view.dims[axis] != 1 && view.dims[view.rank + axis] != step) return false;
    step *= view.dims[axis];
  }
  return true;
}

// It holds their views, which keep the memory even if another thread closes an array.
class KernelArrays {
 public:
  static constexpr size_t kMost = PG_MOST_ARGUMENT_BYTES / sizeof(void*);

  KernelArrays() {}
  KernelArrays(const KernelArrays&) = delete;
  ~KernelArrays() {
    while (count_) Py_DECREF(views_[--count_]);
  }

  // Null unless it is an open and contiguous DeviceArray, on the device of the others.
  const pg_view* add(PyObject* array) {
    if (Py_TYPE(array) != as_type(package.array)) return nullptr;
    PyObject* const view = package.array_view.of(array);
    if (!view || view == Py_None) return nullptr;
    PyObject* const its_device = package.array_device.of(array);
    if (!device_) device_ = Ref::to(its_device);
    if (its_device != device_ && id_of(its_device) != id_of(device_)) return nullptr;
    const pg_view* native = native_of(view);
    if (!is_dense(*native)) return nullptr;
    has_borrowed_ |= Py_TYPE(package.view_block.of(view)) != as_type(package.block);
    views_[count_++] = Ref::to(view).release();
    return native;
  }

  // Null if there is no array.
  PyObject* device() const { return device_; }
  // Another library's blocks may lie over each other, and over ours.
  bool has_borrowed() const { return has_borrowed_; }

 private:
  PyObject* views_[kMost];
  size_t count_ = 0;
  Ref device_;
  bool has_borrowed_ = false;
};

// Returns None, so that Python makes the call and words its error. Ctrl-C is not declined.
inline PyObject* decline() {
  if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_Exception)) return nullptr;
  PyErr_Clear();
  Py_RETURN_NONE;
}

}  // namespace pg::python
