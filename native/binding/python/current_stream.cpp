// Each thread's stack of `use_stream` and `capture` blocks.
#include <vector>

#include "python/bridge.h"

namespace pg::python {
namespace {

struct Entry {
  int device;
  PyObject* stream;
};

thread_local std::vector<Entry> entries;
size_t entries_of_all_threads = 0;

}  // namespace

PyObject* current_stream(int device) {
  if (entries_of_all_threads == 0) return Py_None;
  const std::vector<Entry>& stack = entries;
  for (auto entry = stack.rbegin(); entry != stack.rend(); ++entry) {
    if (entry->device == device) return entry->stream;
  }
  return Py_None;
}

void make_current(int device, PyObject* stream) {
  entries.push_back({device, Ref::to(stream).release()});
  ++entries_of_all_threads;
}

// Generators can leave their blocks in any order.
void end_current(PyObject* stream) {
  for (size_t place = entries.size(); place-- > 0;) {
    if (entries[place].stream != stream) continue;
    const Ref released(stream);
    entries.erase(entries.begin() + place);
    --entries_of_all_threads;
    break;
  }
}

// push_stream(device, stream)
PyObject* push_stream(PyObject*, Arguments args, Py_ssize_t) {
  make_current(id_of(args[0]), args[1]);
  Py_RETURN_NONE;
}

// pop_stream(stream)
PyObject* pop_stream(PyObject*, Arguments args, Py_ssize_t) {
  end_current(args[0]);
  Py_RETURN_NONE;
}

}  // namespace pg::python
