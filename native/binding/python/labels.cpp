// Labels by the place of the call. Python words each one once.
#include "python/bridge.h"

namespace pg::python {
namespace {

// It owns its objects, so that no others can take their addresses.
struct Site {
  PyObject* code;
  long instruction;
  PyObject* name;
  const char* label;
};

constexpr int kSiteBits = 10;
Site sites[1 << kSiteBits];

const char inside_package[] = "no label";

const char* word_label(PyObject* name, PyObject* frame, PyObject* is_outermost) {
  const Ref label(
      PyObject_CallFunctionObjArgs(package.label_at, name, frame, is_outermost, nullptr));
  return label == Py_None ? inside_package : pointer_in<const char*>(label);
}

const char* label_at(PyObject* name, PyObject* frame) {
  Ref code(reinterpret_cast<PyObject*>(PyFrame_GetCode(reinterpret_cast<PyFrameObject*>(frame))));
  const Ref position = package.frame_instruction.of(frame);
  if (!position) return nullptr;
  const long instruction = PyLong_AsLong(position);
  const auto number = [](PyObject* object) { return reinterpret_cast<uint64_t>(object); };
  const uint64_t mixed = (number(code) + 31 * number(name) + instruction) * 0x9e3779b97f4a7c15;
  Site& site = sites[mixed >> (64 - kSiteBits)];
  if (site.code == code && site.instruction == instruction && site.name == name) {
    return site.label;
  }
  const char* label = word_label(name, frame, Py_False);
  if (!label) return label;
  const Ref replaced[] = {Ref(site.code), Ref(site.name)};
  site = {code.release(), instruction, Ref::to(name).release(), label};
  return label;
}

}  // namespace

const char* label_for(PyObject* name) {
  // The frame that has called this module is always the package's.
  Ref frame = Ref::to(reinterpret_cast<PyObject*>(PyEval_GetFrame()));
  for (;;) {
    Ref caller = package.frame_back.of(frame);
    if (!caller) return nullptr;
    if (caller == Py_None) return word_label(name, frame, Py_True);
    frame = std::move(caller);
    if (const char* label = label_at(name, frame); label != inside_package) return label;
  }
}

}  // namespace pg::python
