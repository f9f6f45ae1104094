// A call through ctypes has no line in any debug table, so the interpreter is asked for it.
#include <dlfcn.h>
#include <unistd.h>

#include <cstring>

#include "aicore/modules.h"
#include "check/origin.h"

namespace emu::check {
namespace {

bool is_in_libffi(const void* address) {
  const char* path = module_at(address).path;
  // Some builds of Python link it into the extension.
  return std::strstr(path, "/libffi") || std::strstr(path, "/_ctypes.");
}

// The emulator does not link to Python. These functions are all in its stable ABI.
template <class Result, class... Arguments>
Result call_python(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_DEFAULT, name))(arguments...);
}

// A Python that is shutting down unwinds the threads that ask for the GIL, which would abort here.
int take_gil() {
  struct Parking {
    ~Parking() {
      while (is_unwinding) pause();
    }
    bool is_unwinding = true;
  } parking;
  const int state = call_python<int>("PyGILState_Ensure");
  parking.is_unwinding = false;
  return state;
}

const Line* running_python_line() {
  void* frame = call_python<void*>("PyEval_GetFrame");
  if (!frame) return nullptr;
  void* code = call_python<void*>("PyFrame_GetCode", frame);
  void* name = call_python<void*>("PyObject_GetAttrString", code, "co_filename");
  void* path = name ? call_python<void*>("PyUnicode_EncodeFSDefault", name) : nullptr;
  const Line* line = nullptr;
  if (path) {
    line = line_at(call_python<const char*>("PyBytes_AsString", path),
                   call_python<int>("PyFrame_GetLineNumber", frame));
  } else {
    call_python<void>("PyErr_Clear");
  }
  for (void* object : {path, name, code}) call_python<void>("Py_DecRef", object);
  return line;
}

}  // namespace

void begin_call() {
  Caller& caller = this_caller();
  // The last call may have left its arguments, if it was refused.
  caller.arguments.clear();
  caller.ctypes_line = nullptr;
  if (caller.line || !is_in_libffi(host_frames()[0])) return;
  if (!dlsym(RTLD_DEFAULT, "PyFrame_GetCode") || !call_python<int>("Py_IsInitialized")) return;
  const int state = take_gil();
  caller.ctypes_line = running_python_line();
  call_python<void>("PyGILState_Release", state);
}

}  // namespace emu::check
