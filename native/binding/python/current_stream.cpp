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

// push_stream(device, stream)
PyObject* push_stream(PyObject*, Arguments args, Py_ssize_t) {
  entries.push_back({id_of(args[0]), Ref::to(args[1]).release()});
  ++entries_of_all_threads;
  Py_RETURN_NONE;
}

// pop_stream(stream). Generators can leave their blocks in any order.
PyObject* pop_stream(PyObject*, Arguments args, Py_ssize_t) {
  for (size_t place = entries.size(); place-- > 0;) {
    if (entries[place].stream != args[0]) continue;
    const Ref released(args[0]);
    entries.erase(entries.begin() + place);
    --entries_of_all_threads;
    break;
  }
  Py_RETURN_NONE;
}

}  // namespace pg::python
