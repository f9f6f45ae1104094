// Ctrl-C for the waits that cannot go back to Python.
#include <sys/syscall.h>
#include <unistd.h>

#include "python/bridge.h"

namespace pg::python {
namespace {

PyObject* interruption = nullptr;

}  // namespace

PyObject* take_interruption(PyObject*, PyObject*) { return std::exchange(interruption, nullptr); }

}  // namespace pg::python

bool pg_is_interrupted() {
  // Only the main thread runs handlers, and another one may be ended for asking for the GIL.
  if (syscall(SYS_gettid) != getpid()) return false;
  const PyGILState_STATE state = PyGILState_Ensure();
  const bool has_raised = PyErr_CheckSignals() != 0;
  if (has_raised) {
    PyObject *type, *traceback;
    PyErr_Fetch(&type, &pg::python::interruption, &traceback);
    PyErr_NormalizeException(&type, &pg::python::interruption, &traceback);
    Py_XDECREF(type);
    Py_XDECREF(traceback);
  }
  PyGILState_Release(state);
  return has_raised;
}
