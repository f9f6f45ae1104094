// What the files of the `_fast_path` module share. They do the hot calls without the interpreter,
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

// One of a class's __slots__, reached by its offset. The caller knows the object's class.
class Slot {
 public:
  bool find(PyObject* type, const char* name);
  // Borrowed. Null if it is unset, or if there is no object.
  PyObject* of(PyObject* object) const { return object ? place(object) : nullptr; }
  // Only for a slot that is unset.
  void fill(PyObject* object, PyObject* value) const { place(object) = Ref::to(value).release(); }

 private:
  PyObject*& place(PyObject* object) const {
    return *reinterpret_cast<PyObject**>(reinterpret_cast<char*>(object) + offset_);
  }

  Py_ssize_t offset_ = 0;
};

// A computed attribute, reached without a look-up.
class Getter {
 public:
  bool find(PyObject* type, const char* name);
  Ref of(PyObject* object) const { return Ref(get_(descriptor_, object, nullptr)); }

 private:
  PyObject* descriptor_ = nullptr;
  descrgetfunc get_ = nullptr;
};

// What the Python layers have introduced. The references are kept for good.
struct Package {
  PyObject *any_pointer, *handle_type, *text_type, *stream_owners;
  PyObject *label_at, *conclude, *give_up, *borrow_stream, *npu_stream;
  PyObject *stream, *block, *view, *array, *layout;
  Getter frame_back, frame_instruction;
  Slot device_id, stream_native, stream_device;
  Slot block_native, block_device, block_bytes, block_owner;
  Slot view_description, view_block, view_dtype, view_layout;
  Slot array_view, array_layout, array_dtype, array_device;
  const int* output_is_waiting;
  PyTypeObject* plain_cdata;  // Null unless its objects are laid out as CData.
  // The dict behind os.environ, and the key of the chip's variable.
  PyObject *variables, *soc_variable;
};

inline Package package;

using Arguments = PyObject* const*;

// Fills the places from the arguments, and keeps those for good.
void keep(Arguments args, std::initializer_list<PyObject**> places);

inline PyTypeObject* as_type(PyObject* type) { return reinterpret_cast<PyTypeObject*>(type); }

// How a cdata starts, which `introduce_core` checks. cffi's converter takes ten times as long.
struct CData {
  PyObject head;
  PyObject* ctype;
  char* pointer;
};

template <class Pointer>
Pointer pointer_in(PyObject* cdata) {
  if (!cdata) return nullptr;
  if (package.plain_cdata && PyObject_TypeCheck(cdata, package.plain_cdata)) {
    return reinterpret_cast<Pointer>(reinterpret_cast<CData*>(cdata)->pointer);
  }
  return reinterpret_cast<Pointer>(pointer_in(cdata, package.any_pointer));
}

// The pg_view of a View, which keeps it as bytes or as a cdata.
inline const pg_view* native_of(PyObject* view) {
  PyObject* const description = package.view_description.of(view);
  return PyBytes_CheckExact(description)
             ? reinterpret_cast<const pg_view*>(PyBytes_AsString(description))
             : pointer_in<const pg_view*>(description);
}

inline int id_of(PyObject* device) {
  PyObject* const id = package.device_id.of(device);
  return id ? PyLong_AsLong(id) : -1;
}

// As pg_drop, while an exception may be on its way.
void drop(pg_handle object);

// A `stream=` argument. False if it is declined, or with an exception.
class Target {
 public:
  ~Target() {
    if (is_borrowed_) drop(handle_);
  }

  bool resolve(PyObject* stream, PyObject* device);
  pg_handle handle() const { return handle_; }

 private:
  bool borrow(PyObject* stream, PyObject* device);

  Ref native_;
  pg_handle handle_ = nullptr;
  bool is_borrowed_ = false;
};

// The interned label of a launch from the user's line. Null with an exception.
const char* label_for(PyObject* name);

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

// The exception of a signal's handler, after PG_INTERRUPTED.
PyObject* take_interruption(PyObject*, PyObject*);

// A blank is what a dense view is made from: its layout, its size in bytes and its pg_view as
// bytes. `shape` is a tuple. Null, without an exception, if a size is negative or no memory holds
// it.
Ref make_blank(PyObject* shape, int dtype, int item_size);
// The same for any layout, in a block of `bytes`. `dims` has the sizes, and then the strides.
Ref make_blank(const int64_t* dims, int64_t rank, int64_t offset, int dtype, int item_size,
               int64_t bytes);

// A view in the making.
class NewView {
 public:
  explicit NewView(PyObject* blank);
  NewView(NewView&& other)
      : blank_(other.blank_),
        storage_(std::move(other.storage_)),
        native_(std::exchange(other.native_, nullptr)),
        bytes_(other.bytes_) {}
  ~NewView();

  // Null with an exception. Its block is for the caller to allocate.
  pg_view* native() const { return native_; }
  size_t bytes() const { return bytes_; }
  Ref finish(PyObject* dtype, PyObject* device, PyObject* block_type = package.block);
  Ref finish_as_array(PyObject* dtype, PyObject* device, PyObject* block_type = package.block);

 private:
  PyObject* const blank_;
  Ref storage_;
  pg_view* native_ = nullptr;
  size_t bytes_ = 0;
};

// Borrowed. None if this thread has made no stream of the device current.
PyObject* current_stream(int device);
void make_current(int device, PyObject* stream);
void end_current(PyObject* stream);

PyObject* new_packer(PyObject*, PyObject* description);
PyObject* call_launcher(PyObject*, Arguments args, Py_ssize_t count);
PyObject* launch_kernel(PyObject*, Arguments args, Py_ssize_t count);
PyObject* repeat_launch(PyObject*, Arguments args, Py_ssize_t count);
PyObject* remember_launch(PyObject*, Arguments args, Py_ssize_t count);
void forget_launches();

PyObject* introduce_tensors(PyObject*, Arguments args, Py_ssize_t count);
PyObject* call_with_tensors(PyObject*, Arguments args, Py_ssize_t count);
using FastFunction = PyObject* (*)(PyObject*, Arguments, Py_ssize_t);
// Asks a function that has declined once more, with arrays for any tensors. None if there are none.
PyObject* try_with_tensors(FastFunction function, Arguments args, Py_ssize_t count);
PyObject* torch_stream(PyObject*, PyObject* device);
void forget_torch_stream();

PyObject* push_stream(PyObject*, Arguments args, Py_ssize_t count);
PyObject* pop_stream(PyObject*, Arguments args, Py_ssize_t count);
PyObject* allocate(PyObject*, Arguments args, Py_ssize_t count);
PyObject* repeat(PyObject*, Arguments args, Py_ssize_t count);
PyObject* remember(PyObject*, Arguments args, Py_ssize_t count);
PyObject* allow_other_layouts(PyObject*, Arguments args, Py_ssize_t count);
PyObject* new_blank(PyObject*, Arguments args, Py_ssize_t count);
PyObject* empty(PyObject*, Arguments args, Py_ssize_t count);
PyObject* remember_empty(PyObject*, Arguments args, Py_ssize_t count);
void forget_empties();
PyObject* forget(PyObject*, PyObject*);

}  // namespace pg::python
