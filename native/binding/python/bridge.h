// What the files of the `_shortcuts` module share. They do the hot calls without the interpreter,
// explain nothing, and decline whatever is unusual. All of it needs the GIL.
#pragma once

#include <Python.h>

#include <utility>

#include "core.h"

namespace pg::python {

// Only cffi's generated file can reach its converters, so generate.py defines these two.
char* pointer_in(PyObject* cdata, PyObject* ctype);
PyObject* new_cdata(const void* pointer, PyObject* ctype);

class Ref {
 public:
  explicit Ref(PyObject* owned = nullptr) : object_(owned) {}
  static Ref to(PyObject* borrowed) {
    Py_XINCREF(borrowed);
    return Ref(borrowed);
  }
  Ref(Ref&& other) : object_(other.release()) {}
  Ref& operator=(Ref other) {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() { Py_XDECREF(object_); }

  operator PyObject*() const { return object_; }
  PyObject* release() { return std::exchange(object_, nullptr); }

 private:
  PyObject* object_;
};

// An attribute that a class defines with __slots__ or in C, reached without a look-up.
class Slot {
 public:
  bool find(PyObject* type, const char* name) {
    if (!(descriptor_ = PyObject_GetAttrString(type, name))) return false;
    get_ = reinterpret_cast<descrgetfunc>(PyType_GetSlot(Py_TYPE(descriptor_), Py_tp_descr_get));
    set_ = reinterpret_cast<descrsetfunc>(PyType_GetSlot(Py_TYPE(descriptor_), Py_tp_descr_set));
    return true;
  }
  // Null with an exception, which it also passes on.
  Ref of(PyObject* object) const {
    return Ref(object ? get_(descriptor_, object, nullptr) : nullptr);
  }
  bool set(PyObject* object, PyObject* value) const {
    return object && value && set_(descriptor_, object, value) == 0;
  }

 private:
  PyObject* descriptor_ = nullptr;
  descrgetfunc get_ = nullptr;
  descrsetfunc set_ = nullptr;
};

// What the Python layers have introduced. The references are kept for good.
struct Package {
  PyObject *any_pointer, *handle_type, *view_pointer, *from_buffer;
  PyObject *label_at, *conclude, *give_up, *native_stream;
  PyObject *stream, *block, *view, *array;
  Slot frame_back, frame_instruction, device_id, stream_native, stream_device;
  Slot block_native, block_device, block_bytes, block_owner;
  Slot view_native, view_block, view_dtype, view_layout;
  Slot array_view, array_layout, array_dtype, array_device;
  const int* output_is_waiting;
};

inline Package package;

using Arguments = PyObject* const*;

inline PyTypeObject* as_type(PyObject* type) { return reinterpret_cast<PyTypeObject*>(type); }

template <class Pointer>
Pointer pointer_in(PyObject* cdata) {
  return cdata ? reinterpret_cast<Pointer>(pointer_in(cdata, package.any_pointer)) : nullptr;
}

inline int id_of(PyObject* device) {
  const Ref id = package.device_id.of(device);
  return id ? PyLong_AsLong(id) : -1;
}

// A `stream=` argument. False if it is declined, or with an exception.
class Target {
 public:
  bool resolve(PyObject* stream, PyObject* device);
  pg_handle handle() const { return pointer_in<pg_handle>(native_); }

 private:
  Ref native_;
};

// The interned label of a launch from the user's line, as cdata.
Ref label_for(PyObject* name);

// As core.call does: lets Ctrl-C through between slices of waiting. Returns false if it came.
bool go_on_waiting();

enum class Outcome { kDone, kDeclined, kRaised };

// Raises a failure and forwards what kernels have printed. What is closed is for Python to name.
Outcome conclude(pg_status status);

template <class Call>
Outcome call_core(Call&& call) {
  for (;;) {
    PyThreadState* const thread = PyEval_SaveThread();
    const pg_status status = call();
    PyEval_RestoreThread(thread);
    if (status != PG_PENDING) return conclude(status);
    if (!go_on_waiting()) return Outcome::kRaised;
  }
}

// A dense view in the making. `blank` has its layout, its size in bytes and its pg_view as bytes.
class NewView {
 public:
  explicit NewView(PyObject* blank);
  ~NewView();

  // Null with an exception. Its block is for the caller to allocate.
  pg_view* native() const { return native_; }
  size_t bytes() const { return bytes_; }
  Ref finish(PyObject* dtype, PyObject* device);
  Ref finish_as_array(PyObject* dtype, PyObject* device);

 private:
  PyObject* const blank_;
  Ref storage_;
  pg_view* native_ = nullptr;
  size_t bytes_ = 0;
};

PyObject* allocate(PyObject*, Arguments args, Py_ssize_t count);
PyObject* repeat(PyObject*, Arguments args, Py_ssize_t count);
PyObject* remember(PyObject*, Arguments args, Py_ssize_t count);
PyObject* forget(PyObject*, PyObject*);

}  // namespace pg::python
