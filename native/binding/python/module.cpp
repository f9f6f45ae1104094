// The `_fast_path` module, which lives in the file of the cffi extension. Only the package calls
// it, so the number of arguments is not checked.
#include "python/bridge.h"
// After Python.h.
#include <structmember.h>

#include <cstring>

namespace pg::python {

bool Slot::find(PyObject* type, const char* name) {
  const Ref descriptor(PyObject_GetAttrString(type, name));
  const Ref owner(descriptor ? PyObject_GetAttrString(descriptor, "__objclass__") : nullptr);
  if (!owner) return false;
  const auto* member = static_cast<PyMemberDef*>(PyType_GetSlot(as_type(owner), Py_tp_members));
  for (; member && member->name; ++member) {
    if (std::strcmp(member->name, name) == 0) offset_ = member->offset;
  }
  if (!offset_) PyErr_Format(PyExc_TypeError, "%R has no slot %s", type, name);
  return offset_ != 0;
}

bool Getter::find(PyObject* type, const char* name) {
  if (!(descriptor_ = PyObject_GetAttrString(type, name))) return false;
  get_ = reinterpret_cast<descrgetfunc>(PyType_GetSlot(Py_TYPE(descriptor_), Py_tp_descr_get));
  return true;
}

void keep(Arguments args, std::initializer_list<PyObject**> places) {
  for (PyObject** place : places) *place = Ref::to(*args++).release();
}

bool Target::resolve(PyObject* stream, PyObject* device) {
  const Ref current = Ref::to(stream == Py_None ? current_stream(id_of(device)) : stream);
  if ((stream = current) == Py_None) return true;
  if (!PyObject_TypeCheck(stream, as_type(package.stream))) return borrow(stream, device);
  if (id_of(package.stream_device.of(stream)) != id_of(device)) return false;
  native_ = Ref::to(package.stream_native.of(stream));
  return native_ != Py_None && (handle_ = pointer_in<pg_handle>(native_));
}

// Python sees another library's stream first, and keeps its owner.
bool Target::borrow(PyObject* stream, PyObject* device) {
  const Ref raw(PyObject_GetAttr(stream, package.npu_stream));
  if (!raw) {
    if (PyErr_ExceptionMatches(PyExc_AttributeError)) PyErr_Clear();
    return false;
  }
  if (PyLong_CheckExact(static_cast<PyObject*>(raw))) {
    const Ref key(PyTuple_Pack(2, package.device_id.of(device), static_cast<PyObject*>(raw)));
    if (!key) return false;
    is_borrowed_ = PyDict_Contains(package.stream_owners, key) == 1 &&
                   pg_stream_borrow(id_of(device), PyLong_AsVoidPtr(raw), &handle_) == PG_OK;
    if (is_borrowed_) return true;
  }
  native_ = Ref(PyObject_CallFunctionObjArgs(package.borrow_stream, stream,
                                             static_cast<PyObject*>(raw), device, nullptr));
  return (handle_ = pointer_in<pg_handle>(native_));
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
  const char* label = is_usual ? label_for(args[2]) : nullptr;
  if (!label) return PyErr_Occurred() ? nullptr : PyBool_FromLong(false);
  const pg_handle object = pointer_in<pg_handle>(args[0]), stream = target.handle();
  const Outcome outcome = call_core([&] { return kLaunch(object, stream, label); });
  return outcome == Outcome::kRaised ? nullptr : PyBool_FromLong(outcome == Outcome::kDone);
}

pg_status launch_plan(pg_handle plan, pg_handle stream, const char* label) {
  return pg_plan_launch(plan, stream, nullptr, label);
}

PyObject* label(PyObject*, PyObject* name) {
  const char* text = label_for(name);
  return text ? new_cdata(text, package.text_type) : nullptr;
}

PyObject* stream_in_use(PyObject*, PyObject* device) {
  return Ref::to(current_stream(id_of(device))).release();
}

PyObject* watch_output(PyObject*, PyObject* flag) {
  package.output_is_waiting = pointer_in<const int*>(flag);
  Py_RETURN_NONE;
}

PyObject* none_if(bool succeeded) { return succeeded ? Ref::to(Py_None).release() : nullptr; }

PyObject* introduce_core(PyObject*, Arguments args, Py_ssize_t) {
  Package& p = package;
  keep(args + 1, {&p.any_pointer, &p.handle_type, &p.text_type, &p.stream_owners, &p.label_at,
                  &p.conclude, &p.give_up});
  const Ref sample(new_cdata(&p, p.any_pointer));
  if (!sample) return nullptr;
  const auto* seen = reinterpret_cast<const CData*>(static_cast<PyObject*>(sample));
  if (seen->ctype == p.any_pointer && seen->pointer == reinterpret_cast<char*>(&p)) {
    p.plain_cdata = seen->head.ob_type;
  }
  return none_if(p.frame_back.find(args[0], "f_back") &&
                 p.frame_instruction.find(args[0], "f_lasti"));
}

PyObject* introduce_variables(PyObject*, Arguments args, Py_ssize_t) {
  keep(args, {&package.variables, &package.soc_variable});
  Py_RETURN_NONE;
}

PyObject* introduce_streams(PyObject*, Arguments args, Py_ssize_t) {
  Package& p = package;
  keep(args + 1, {&p.stream, &p.borrow_stream, &p.npu_stream});
  return none_if(p.device_id.find(args[0], "_id") && p.stream_native.find(p.stream, "_native") &&
                 p.stream_device.find(p.stream, "_device"));
}

PyObject* introduce_arrays(PyObject*, Arguments args, Py_ssize_t) {
  Package& p = package;
  keep(args, {&p.block, &p.view, &p.array, &p.layout});
  return none_if(p.block_native.find(p.block, "native") && p.block_device.find(p.block, "device") &&
                 p.block_bytes.find(p.block, "nbytes") && p.block_owner.find(p.block, "_owner") &&
                 p.view_description.find(p.view, "_description") &&
                 p.view_block.find(p.view, "block") && p.view_dtype.find(p.view, "dtype") &&
                 p.view_layout.find(p.view, "layout") && p.array_view.find(p.array, "_view") &&
                 p.array_layout.find(p.array, "_layout") && p.array_dtype.find(p.array, "_dtype") &&
                 p.array_device.find(p.array, "_device"));
}

template <FastFunction kFunction>
PyObject* also_for_tensors(PyObject*, Arguments args, Py_ssize_t count) {
  Ref result(kFunction(nullptr, args, count));
  return result != Py_None ? result.release() : try_with_tensors(kFunction, args, count);
}

PyMethodDef fast(const char* name, FastFunction function) {
  const auto untyped = reinterpret_cast<void (*)()>(function);
  return {name, reinterpret_cast<PyCFunction>(untyped), METH_FASTCALL, nullptr};
}

PyMethodDef functions[] = {
    fast("introduce_core", introduce_core),
    fast("introduce_variables", introduce_variables),
    fast("introduce_streams", introduce_streams),
    fast("introduce_arrays", introduce_arrays),
    fast("introduce_tensors", introduce_tensors),
    fast("call_with_tensors", call_with_tensors),
    {"torch_stream", torch_stream, METH_O, nullptr},
    fast("allocate", allocate),
    fast("launch_plan", launch<launch_plan>),
    fast("launch_graph", launch<pg_graph_launch>),
    fast("repeat", also_for_tensors<repeat>),
    fast("allow_other_layouts", allow_other_layouts),
    fast("blank", new_blank),
    fast("empty", empty),
    fast("remember_empty", remember_empty),
    fast("remember", remember),
    fast("call_launcher", also_for_tensors<call_launcher>),
    fast("launch_kernel", also_for_tensors<launch_kernel>),
    fast("repeat_launch", repeat_launch),
    fast("remember_launch", remember_launch),
    {"new_packer", new_packer, METH_O, nullptr},
    fast("push_stream", push_stream),
    fast("pop_stream", pop_stream),
    {"stream_in_use", stream_in_use, METH_O, nullptr},
    {"take_interruption", take_interruption, METH_NOARGS, nullptr},
    {"forget", forget, METH_NOARGS, nullptr},
    {"label", label, METH_O, nullptr},
    {"watch_output", watch_output, METH_O, nullptr},
    {},
};

PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "_fast_path", nullptr, 0, functions, nullptr, nullptr, nullptr, nullptr};

}  // namespace
}  // namespace pg::python

PyMODINIT_FUNC PyInit__fast_path() { return PyModuleDef_Init(&pg::python::definition); }
