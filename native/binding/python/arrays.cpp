// Makes a Block, a View and a DeviceArray as their constructors would.
#include "python/bridge.h"

namespace pg::python {
namespace {

Ref instance_of(PyObject* type) { return Ref(PyType_GenericAlloc(as_type(type), 0)); }

void drop_owned(PyObject* owner) {
  drop(static_cast<pg_handle>(PyCapsule_GetPointer(owner, nullptr)));
}

}  // namespace

// Dropping may run a DLPack deleter, which must not meet the exception.
void drop(pg_handle object) {
  if (!PyErr_Occurred()) return pg_drop(object);
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  pg_drop(object);
  PyErr_Restore(type, value, traceback);
}

NewView::NewView(PyObject* blank) : blank_(blank) {
  if (!blank) return;
  char* data;
  Py_ssize_t size;
  bytes_ = PyLong_AsSize_t(PyTuple_GetItem(blank, 1));
  if (PyBytes_AsStringAndSize(PyTuple_GetItem(blank, 2), &data, &size) < 0) return;
  storage_ = Ref(PyBytes_FromStringAndSize(data, size));
  if (storage_) native_ = reinterpret_cast<pg_view*>(PyBytes_AsString(storage_));
}

NewView::~NewView() {
  if (native_ && native_->block) drop(native_->block);
}

Ref NewView::finish(PyObject* dtype, PyObject* device) {
  const Package& p = package;
  const pg_handle handle = native_->block;
  const Ref owner(PyCapsule_New(handle, nullptr, drop_owned));
  if (!owner) return Ref();
  native_ = nullptr;
  const Ref native(new_cdata(handle, p.handle_type));
  const Ref block = native ? instance_of(p.block) : Ref();
  Ref view = block ? instance_of(p.view) : Ref();
  if (!view) return view;
  p.block_owner.fill(block, owner);
  p.block_native.fill(block, native);
  p.block_device.fill(block, device);
  p.block_bytes.fill(block, PyTuple_GetItem(blank_, 1));
  p.view_block.fill(view, block);
  p.view_dtype.fill(view, dtype);
  p.view_layout.fill(view, PyTuple_GetItem(blank_, 0));
  p.view_description.fill(view, storage_);
  return view;
}

Ref NewView::finish_as_array(PyObject* dtype, PyObject* device) {
  const Package& p = package;
  const Ref view = finish(dtype, device);
  Ref array = view ? instance_of(p.array) : Ref();
  if (!array) return array;
  p.array_view.fill(array, view);
  p.array_dtype.fill(array, dtype);
  p.array_layout.fill(array, p.view_layout.of(view));
  p.array_device.fill(array, device);
  return array;
}

// allocate(blank, dtype, device, stream, is_unwritten): `stream` is a native handle, or None for
// memory at rest.
PyObject* allocate(PyObject*, Arguments args, Py_ssize_t) {
  NewView view(args[0]);
  if (!view.native()) return nullptr;
  const int device = id_of(args[2]);
  const bool is_for_stream = args[3] != Py_None;
  const bool is_unwritten = args[4] == Py_True;
  const auto stream = is_for_stream ? pointer_in<pg_handle>(args[3]) : nullptr;
  if (PyErr_Occurred()) return nullptr;
  pg_status status = PG_OK;
  const Outcome outcome = call_core([&] {
    pg_handle* block = &view.native()->block;
    return status = is_for_stream ? pg_allocate_for(device, view.bytes(), stream, block)
                                  : pg_allocate(device, view.bytes(), false, is_unwritten, block);
  });
  if (outcome == Outcome::kDone) return view.finish(args[1], args[2]).release();
  if (outcome == Outcome::kRaised) return nullptr;
  return PyObject_CallFunction(package.conclude, "i", status);
}

}  // namespace pg::python
