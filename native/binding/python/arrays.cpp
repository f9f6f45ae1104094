// Makes a Block, a View and a DeviceArray as their constructors would.
#include <algorithm>

#include "python/bridge.h"

namespace pg::python {
namespace {

constexpr int64_t kMostBytes = int64_t{1} << 62;

Ref instance_of(PyObject* type) { return Ref(PyType_GenericAlloc(as_type(type), 0)); }

template <class... Items>
Ref tuple_of(const Items&... items) {
  return Ref(PyTuple_Pack(sizeof...(items), static_cast<PyObject*>(items)...));
}

Ref tuple_of_numbers(const int64_t* numbers, int64_t count) {
  Ref tuple(PyTuple_New(count));
  for (int64_t place = 0; tuple && place < count; ++place) {
    PyObject* const number = PyLong_FromLongLong(numbers[place]);
    if (!number) return Ref();
    PyTuple_SetItem(tuple, place, number);
  }
  return tuple;
}

// A pg_view as bytes, without its block and its dims.
Ref new_description(int64_t rank, int64_t offset, int dtype, int item_size) {
  Ref storage(PyBytes_FromStringAndSize(nullptr, sizeof(pg_view) + 16 * rank));
  if (!storage) return storage;
  auto* const view = reinterpret_cast<pg_view*>(PyBytes_AsString(storage));
  view->block = nullptr;
  view->dtype = dtype, view->item_size = item_size, view->offset = offset, view->rank = rank;
  return storage;
}

Ref blank_of(PyObject* shape, PyObject* strides, int64_t first, int64_t bytes, PyObject* storage) {
  static const auto new_tuple = reinterpret_cast<newfunc>(PyType_GetSlot(&PyTuple_Type, Py_tp_new));
  const Ref offset(PyLong_FromLongLong(first));
  const Ref fields = tuple_of(shape, strides, offset);
  const Ref arguments = fields ? tuple_of(fields) : Ref();
  const Ref layout(arguments ? new_tuple(as_type(package.layout), arguments, nullptr) : nullptr);
  const Ref size(layout ? PyLong_FromLongLong(bytes) : nullptr);
  return size ? tuple_of(layout, size, storage) : Ref();
}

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

Ref make_blank(PyObject* shape, int dtype, int item_size) {
  const Py_ssize_t rank = PyTuple_Size(shape);
  const Ref storage = new_description(rank, 0, dtype, item_size);
  const Ref strides(storage ? PyTuple_New(rank) : nullptr);
  if (!strides) return Ref();
  auto* const view = reinterpret_cast<pg_view*>(PyBytes_AsString(storage));
  int64_t step = 1, bytes = item_size;
  bool is_empty = false;
  for (Py_ssize_t axis = rank; axis-- > 0;) {
    int overflow;  // It gives -1.
    const int64_t size = PyLong_AsLongLongAndOverflow(PyTuple_GetItem(shape, axis), &overflow);
    const int64_t factor = std::max<int64_t>(size, 1);
    if (size < 0 || __builtin_mul_overflow(bytes, factor, &bytes) || bytes > kMostBytes) {
      return Ref();
    }
    PyObject* const stride = PyLong_FromLongLong(step);
    if (!stride) return Ref();
    PyTuple_SetItem(strides, axis, stride);
    view->dims[axis] = size, view->dims[rank + axis] = step;
    step *= factor;
    is_empty |= size == 0;
  }
  return blank_of(shape, strides, 0, is_empty ? 0 : bytes, storage);
}

Ref make_blank(const int64_t* dims, int64_t rank, int64_t offset, int dtype, int item_size,
               int64_t bytes) {
  const Ref storage = new_description(rank, offset, dtype, item_size);
  const Ref shape = storage ? tuple_of_numbers(dims, rank) : Ref();
  const Ref strides = shape ? tuple_of_numbers(dims + rank, rank) : Ref();
  if (!strides) return Ref();
  std::copy_n(dims, 2 * rank, reinterpret_cast<pg_view*>(PyBytes_AsString(storage))->dims);
  return blank_of(shape, strides, offset, bytes, storage);
}

// blank(shape, dtype's code, item_size)
PyObject* new_blank(PyObject*, Arguments args, Py_ssize_t) {
  Ref blank = make_blank(args[0], PyLong_AsLong(args[1]), PyLong_AsLong(args[2]));
  if (blank || PyErr_Occurred()) return blank.release();
  return PyErr_Format(PyExc_ValueError, "no array has the shape %R", args[0]);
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

Ref NewView::finish(PyObject* dtype, PyObject* device, PyObject* block_type) {
  const Package& p = package;
  const pg_handle handle = native_->block;
  const Ref owner(PyCapsule_New(handle, nullptr, drop_owned));
  if (!owner) return Ref();
  native_ = nullptr;
  const Ref native(new_cdata(handle, p.handle_type));
  const Ref block = native ? instance_of(block_type) : Ref();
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

Ref NewView::finish_as_array(PyObject* dtype, PyObject* device, PyObject* block_type) {
  const Package& p = package;
  const Ref view = finish(dtype, device, block_type);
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
