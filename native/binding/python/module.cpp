// The `_shortcuts` module, which lives in the file of the cffi extension. Only the package calls
// it, so the number of arguments is not checked.
#include "bridge.h"

namespace pg::python {

bool Target::resolve(PyObject* stream, PyObject* device) {
  if (stream == Py_None) return true;
  if (!PyObject_TypeCheck(stream, as_type(package.stream))) {
    native_ = Ref(PyObject_CallFunction(package.native_stream, "OOs", stream, device, ""));
    return native_;
  }
  if (id_of(package.stream_device.of(stream)) != id_of(device)) return false;
  native_ = package.stream_native.of(stream);
  return native_ && native_ != Py_None;
}

bool go_on_waiting() {
  if (PyErr_CheckSignals() == 0) return true;
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  Py_XDECREF(PyObject_CallNoArgs(package.give_up));
  PyErr_Restore(type, value, traceback);
  return false;
}

Outcome conclude(pg_status status) {
  if (status == PG_CLOSED || status == PG_FORKED) return Outcome::kDeclined;
  const int* waiting = package.output_is_waiting;
  if (!status && !(waiting && __atomic_load_n(waiting, __ATOMIC_RELAXED))) return Outcome::kDone;
  const Ref nothing(PyObject_CallFunction(package.conclude, "i", status));
  return nothing ? Outcome::kDone : Outcome::kRaised;
}

namespace {

using Launch = pg_status (*)(pg_handle object, pg_handle stream, const char* label);

// launch_...(native, device, name, stream): returns whether it has launched.
template <Launch kLaunch>
PyObject* launch(PyObject*, Arguments args, Py_ssize_t) {
  Target target;
  const bool is_usual = args[0] != Py_None && target.resolve(args[3], args[1]);
  const Ref label = is_usual ? label_for(args[2]) : Ref();
  if (!label) return PyErr_Occurred() ? nullptr : PyBool_FromLong(false);
  const pg_handle object = pointer_in<pg_handle>(args[0]), stream = target.handle();
  const auto* text = pointer_in<const char*>(label);
  const Outcome outcome = call_core([&] { return kLaunch(object, stream, text); });
  return outcome == Outcome::kRaised ? nullptr : PyBool_FromLong(outcome == Outcome::kDone);
}

pg_status launch_plan(pg_handle plan, pg_handle stream, const char* label) {
  return pg_plan_launch(plan, stream, nullptr, label);
}

PyObject* label(PyObject*, PyObject* name) { return label_for(name).release(); }

PyObject* watch_output(PyObject*, PyObject* flag) {
  package.output_is_waiting = pointer_in<const int*>(flag);
  Py_RETURN_NONE;
}

void keep(Arguments args, std::initializer_list<PyObject**> places) {
  for (PyObject** place : places) *place = Ref::to(*args++).release();
}

PyObject* none_if(bool succeeded) { return succeeded ? Ref::to(Py_None).release() : nullptr; }

PyObject* introduce_core(PyObject*, Arguments args, Py_ssize_t) {
  Package& p = package;
  keep(args + 1, {&p.any_pointer, &p.handle_type, &p.view_pointer, &p.from_buffer, &p.label_at,
                  &p.conclude, &p.give_up});
  return none_if(p.frame_back.find(args[0], "f_back") &&
                 p.frame_instruction.find(args[0], "f_lasti"));
}

PyObject* introduce_streams(PyObject*, Arguments args, Py_ssize_t) {
  Package& p = package;
  keep(args + 1, {&p.stream, &p.native_stream});
  return none_if(p.device_id.find(args[0], "_id") && p.stream_native.find(p.stream, "_native") &&
                 p.stream_device.find(p.stream, "_device"));
}

PyObject* introduce_arrays(PyObject*, Arguments args, Py_ssize_t) {
  Package& p = package;
  keep(args, {&p.block, &p.view, &p.array});
  return none_if(p.block_native.find(p.block, "native") && p.block_device.find(p.block, "device") &&
                 p.block_bytes.find(p.block, "nbytes") && p.block_owner.find(p.block, "_owner") &&
                 p.view_native.find(p.view, "native") && p.view_block.find(p.view, "block") &&
                 p.view_dtype.find(p.view, "dtype") && p.view_layout.find(p.view, "layout") &&
                 p.array_view.find(p.array, "_view") && p.array_layout.find(p.array, "_layout") &&
                 p.array_dtype.find(p.array, "_dtype") && p.array_device.find(p.array, "_device"));
}

PyMethodDef fast(const char* name, PyObject* (*function)(PyObject*, Arguments, Py_ssize_t)) {
  const auto untyped = reinterpret_cast<void (*)()>(function);
  return {name, reinterpret_cast<PyCFunction>(untyped), METH_FASTCALL, nullptr};
}

PyMethodDef functions[] = {
    fast("introduce_core", introduce_core),
    fast("introduce_streams", introduce_streams),
    fast("introduce_arrays", introduce_arrays),
    fast("allocate", allocate),
    fast("launch_plan", launch<launch_plan>),
    fast("launch_graph", launch<pg_graph_launch>),
    fast("repeat", repeat),
    fast("remember", remember),
    {"forget", forget, METH_NOARGS, nullptr},
    {"label", label, METH_O, nullptr},
    {"watch_output", watch_output, METH_O, nullptr},
    {},
};

PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "_shortcuts", nullptr, 0, functions, nullptr, nullptr, nullptr, nullptr};

}  // namespace
}  // namespace pg::python

PyMODINIT_FUNC PyInit__shortcuts() { return PyModuleDef_Init(&pg::python::definition); }
