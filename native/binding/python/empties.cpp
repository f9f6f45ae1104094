// `empty`, for a dtype and a device that Python has resolved before.
#include <vector>

#include "python/bridge.h"

namespace pg::python {
namespace {

constexpr size_t kMostKnown = 32;
constexpr Py_ssize_t kMostAxes = 32;

struct Known {
  Ref given_dtype;
  Ref given_device;  // None or a small int. Null for a Device.
  Ref dtype, device;
  int code, item_size;
  Ref soc;  // The variable must keep this value.
};

std::vector<Known>& known = *new std::vector<Known>;

PyObject* named_soc() { return PyDict_GetItem(package.variables, package.soc_variable); }

// Borrowed. `entered` has this thread's `with Device` blocks.
PyObject* device_meant(PyObject* device, PyObject* entered) {
  const Py_ssize_t depth = Py_SIZE(entered);
  if (device != Py_None || depth == 0) return device;
  return PyTuple_GetItem(PyList_GetItem(entered, depth - 1), 0);
}

const Known* find(PyObject* dtype, PyObject* device) {
  for (const Known& each : known) {
    if (each.given_dtype != dtype) continue;
    const bool is_it = each.given_device
                           ? each.given_device == device
                           : Py_TYPE(device) == Py_TYPE(static_cast<PyObject*>(each.device)) &&
                                 id_of(device) == id_of(each.device);
    if (is_it && named_soc() == each.soc) return &each;
  }
  return nullptr;
}

// Null unless it is an int, or a tuple or list of them.
Ref as_shape(PyObject* given) {
  Ref shape = PyTuple_CheckExact(given)  ? Ref::to(given)
              : PyLong_CheckExact(given) ? Ref(PyTuple_Pack(1, given))
              : PyList_CheckExact(given) ? Ref(PyList_AsTuple(given))
                                         : Ref();
  const Py_ssize_t rank = shape ? PyTuple_Size(shape) : 0;
  for (Py_ssize_t axis = 0; axis < rank; ++axis) {
    if (axis == kMostAxes || !PyLong_CheckExact(PyTuple_GetItem(shape, axis))) return Ref();
  }
  return shape;
}

}  // namespace

// empty(shape, dtype, device, entered): returns None if Python has to make the array.
PyObject* empty(PyObject*, Arguments args, Py_ssize_t) {
  const Known* const kind = find(args[1], device_meant(args[2], args[3]));
  if (!kind) Py_RETURN_NONE;
  // Any allocation may run a finalizer that changes `known`.
  const Ref dtype = Ref::to(kind->dtype), device = Ref::to(kind->device);
  const int code = kind->code, item_size = kind->item_size, id = id_of(device);
  const Ref shape = as_shape(args[0]);
  const Ref blank = shape ? make_blank(shape, code, item_size) : Ref();
  NewView view(blank);
  if (!view.native()) return PyErr_Occurred() ? nullptr : Ref::to(Py_None).release();
  const Outcome outcome =
      call_core([&] { return pg_allocate(id, view.bytes(), false, true, &view.native()->block); });
  if (outcome == Outcome::kDone) return view.finish_as_array(dtype, device).release();
  return outcome == Outcome::kRaised ? nullptr : Ref::to(Py_None).release();
}

// remember_empty(given_dtype, given_device, entered, dtype, device, code, item_size)
PyObject* remember_empty(PyObject*, Arguments args, Py_ssize_t) {
  if (known.size() == kMostKnown) forget_empties();
  PyObject* const given = device_meant(args[1], args[2]);
  const bool is_device = Py_TYPE(given) == Py_TYPE(args[4]);
  if (find(args[0], given) || !(is_device || given == Py_None || PyLong_CheckExact(given))) {
    Py_RETURN_NONE;
  }
  const auto number = [&](int at) { return static_cast<int>(PyLong_AsLong(args[at])); };
  known.push_back({Ref::to(args[0]), Ref::to(is_device ? nullptr : given), Ref::to(args[3]),
                   Ref::to(args[4]), number(5), number(6), Ref::to(named_soc())});
  Py_RETURN_NONE;
}

void forget_empties() { std::vector<Known>().swap(known); }

}  // namespace pg::python
