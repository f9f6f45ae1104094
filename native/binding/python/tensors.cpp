// Calls that are given torch_npu's tensors. Each tensor stands in the call as a DeviceArray, and
// the call's work is put in order with torch's current stream.
#include "api/tensors.h"

#include <vector>

#include "python/torch.h"

namespace pg::python {
namespace {

constexpr int kDeepestNesting = 8;
constexpr size_t kUsualCount = 8;

// The stream that torch has named last.
struct {
  long device;
  void* raw;
  PyObject* stream;
} latest;

// False also with an exception.
bool has_found_torch() {
  if (torch.tensor) return true;
  const Ref found = call(torch.find);
  if (!found || found == Py_None) return false;
  PyObject* items[17];
  for (size_t i = 0; i < std::size(items); ++i) items[i] = PyTuple_GetItem(found, i + 1);
  Torch& t = torch;
  t.format_of = PyLong_AsVoidPtr(PyTuple_GetItem(found, 0));
  keep(items, {&t.tensor, &t.raw_stream, &t.plain_formats, &t.is_grad_enabled, &t.increment_version,
               &t.dtypes, &t.get_device, &t.requires_grad, &t.is_neg, &t.is_conj, &t.dtype,
               &t.shape, &t.stride, &t.data_ptr, &t.storage, &t.implementation, &t.nbytes});
  return true;
}

// Asking makes torch_npu hand over the launches that it holds on the host.
Ref current_stream_of_torch(PyObject* device_id, PyObject* tensor) {
  const Ref raw = call(torch.raw_stream, device_id);
  if (!raw) return Ref();
  const long device = PyLong_AsLong(device_id);
  void* const handle = PyLong_AsVoidPtr(raw);
  if (latest.stream && latest.device == device && latest.raw == handle) {
    return Ref::to(latest.stream);
  }
  Ref stream = call(torch.borrow_stream, device_id, static_cast<PyObject*>(raw), tensor);
  if (!stream) return stream;
  const Ref replaced(latest.stream);
  latest = {device, handle, Ref::to(stream).release()};
  return stream;
}

class TensorCall {
 public:
  explicit TensorCall(bool is_for_fast_path) : is_for_fast_path_(is_for_fast_path) {}
  ~TensorCall() {
    for (Pair& pair : pairs_) {
      if (is_for_fast_path_ && pair.is_plain) recycle(std::move(pair.array));
    }
  }

  // The value, or a copy of it with arrays in the place of tensors. Null with an exception.
  Ref replace(PyObject* value, int depth = 0) {
    if (PyObject_TypeCheck(value, as_type(torch.tensor))) return array_for(value);
    if (depth == kDeepestNesting) return Ref::to(value);
    if (PyDict_Check(value)) return replace_in_dict(value, depth);
    if (!PyTuple_Check(value) && !PyList_Check(value)) return Ref::to(value);
    return map_items(value, [&](PyObject* item) { return replace(item, depth + 1); });
  }

  bool has_tensors() const { return !pairs_.empty(); }

  template <class Call>
  PyObject* run(Call&& make_call) {
    if (views_.empty()) return conclude(Ref(make_call()));
    if (!order(begin_tensor_use)) return nullptr;
    const int device = id_of(package.stream_device.of(stream_));
    const bool is_chosen = current_stream(device) == Py_None;
    if (is_chosen) make_current(device, stream_);
    Ref result(make_call());
    if (is_chosen) end_current(stream_);
    if (is_awaited_by_torch(views_)) return conclude(std::move(result));
    if (result) return order(end_tensor_use) ? conclude(std::move(result)) : nullptr;
    // The call may have queued something before it failed.
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    order(end_tensor_use);
    PyErr_Restore(type, value, traceback);
    return nullptr;
  }

 private:
  struct Pair {
    Ref tensor, array;
    bool is_plain;
  };

  // Copies the tuple or list only if an item changes.
  template <class Map>
  static Ref map_items(PyObject* items, Map&& map) {
    const bool is_tuple = PyTuple_Check(items);
    Ref copy;
    for (Py_ssize_t place = 0; place < Py_SIZE(items); ++place) {
      const Ref item =
          Ref::to(is_tuple ? PyTuple_GetItem(items, place) : PyList_GetItem(items, place));
      Ref mapped = map(item);
      if (!mapped) return mapped;
      if (mapped == static_cast<PyObject*>(item)) continue;
      if (!copy && !(copy = Ref(PySequence_List(items)))) return copy;
      if (PyList_SetItem(copy, place, mapped.release()) < 0) return Ref();
    }
    if (!copy) return Ref::to(items);
    if (!is_tuple) return copy;
    // A named tuple keeps its names.
    const bool has_names = !PyTuple_CheckExact(items) && PyObject_HasAttrString(items, "_make");
    return Ref(has_names ? PyObject_CallMethod(items, "_make", "(O)", static_cast<PyObject*>(copy))
                         : PyList_AsTuple(copy));
  }

  Ref replace_in_dict(PyObject* dict, int depth) {
    Ref copy;
    PyObject *key, *value;
    for (Py_ssize_t next = 0; PyDict_Next(dict, &next, &key, &value);) {
      const Ref name = Ref::to(key), item = Ref::to(value);
      const Ref replaced = replace(item, depth + 1);
      if (!replaced) return Ref();
      if (replaced == static_cast<PyObject*>(item)) continue;
      if (!copy && !(copy = Ref(PyDict_Copy(dict)))) return copy;
      if (PyDict_SetItem(copy, name, replaced) < 0) return Ref();
    }
    return copy ? std::move(copy) : Ref::to(dict);
  }

  Ref array_for(PyObject* tensor) {
    for (const Pair& pair : pairs_) {
      if (pair.tensor == tensor) return Ref::to(pair.array);
    }
    const Ref device_id = call_method(tensor, torch.get_device);
    if (!device_id) return Ref();
    const long number = PyLong_AsLong(device_id);
    if (number < 0) return Ref::to(tensor);  // It is on the host.
    if (!stream_ && !(stream_ = current_stream_of_torch(device_id, tensor))) return Ref();
    pairs_.reserve(kUsualCount);
    views_.reserve(kUsualCount);
    PyObject* const device = package.stream_device.of(stream_);
    Ref array = number == id_of(device) ? borrow_plain(tensor, device, is_for_fast_path_) : Ref();
    const bool is_plain = array;
    if (is_plain) {
      views_.push_back(native_of(package.array_view.of(array)));
    } else {
      if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_Exception)) return array;
      PyErr_Clear();
      if (!(array = call(torch.unusual, tensor))) return array;
    }
    pairs_.push_back({Ref::to(tensor), Ref::to(array), is_plain});
    return array;
  }

  PyObject* conclude(Ref result) {
    return result && count_writes() ? restore(std::move(result)).release() : nullptr;
  }

  // So that autograd refuses a backward pass that needs the old values.
  bool count_writes() const {
    for (const Pair& pair : pairs_) {
      if (pair.array == static_cast<PyObject*>(pair.tensor)) continue;
      if (!has_result(*native_of(package.array_view.of(pair.array)))) continue;
      const Ref tensors(PyTuple_Pack(1, static_cast<PyObject*>(pair.tensor)));
      if (!tensors || !call(torch.increment_version, static_cast<PyObject*>(tensors))) return false;
    }
    return true;
  }

  // A call that returns its `out` returns the caller's tensor.
  Ref restore(Ref result) {
    if (pairs_.empty()) return result;
    const auto original = [&](PyObject* value) {
      for (const Pair& pair : pairs_) {
        if (pair.array == value) return Ref::to(pair.tensor);
      }
      return Ref::to(value);
    };
    const auto originals = [&](PyObject* value) {
      return PyList_CheckExact(value) ? map_items(value, original) : original(value);
    };
    PyObject* const value = result;
    return PyTuple_CheckExact(value) ? map_items(value, originals) : originals(value);
  }

  bool order(decltype(&begin_tensor_use) step) {
    const auto stream = pointer_in<pg_handle>(package.stream_native.of(stream_));
    pg_status status = PG_OK;
    const Outcome outcome = call_core([&] { return status = step(stream, views_); });
    if (outcome != Outcome::kDeclined) return outcome == Outcome::kDone;
    return Ref(PyObject_CallFunction(package.conclude, "i", status));
  }

  const bool is_for_fast_path_;
  Ref stream_;
  std::vector<Pair> pairs_;
  std::vector<const pg_view*> views_;
};

}  // namespace

// introduce_tensors(find_torch, borrow_stream, unusual, the type of a tensor's block)
PyObject* introduce_tensors(PyObject*, Arguments args, Py_ssize_t) {
  keep(args, {&torch.find, &torch.borrow_stream, &torch.unusual, &torch.block});
  return torch.block_skew.find(torch.block, "skew") ? Ref::to(Py_None).release() : nullptr;
}

// call_with_tensors(function, args, keywords)
PyObject* call_with_tensors(PyObject*, Arguments args, Py_ssize_t) {
  if (!has_found_torch()) {
    return PyErr_Occurred() ? nullptr : PyObject_Call(args[0], args[1], args[2]);
  }
  TensorCall call(false);
  const Ref positional = call.replace(args[1]);
  const Ref keywords = positional ? call.replace(args[2]) : Ref();
  if (!keywords) return nullptr;
  return call.run([&] { return PyObject_Call(args[0], positional, keywords); });
}

PyObject* try_with_tensors(FastFunction function, Arguments args, Py_ssize_t count) {
  constexpr Py_ssize_t kMostArguments = 32;
  if (!torch.tensor || count > kMostArguments) Py_RETURN_NONE;
  TensorCall call(true);
  Ref kept[kMostArguments];
  PyObject* replaced[kMostArguments];
  for (Py_ssize_t i = 0; i < count; ++i) {
    if (!(replaced[i] = kept[i] = call.replace(args[i], 1))) return nullptr;
  }
  if (!call.has_tensors()) Py_RETURN_NONE;
  return call.run([&] { return function(nullptr, replaced, count); });
}

// Only once a call has been given a tensor.
PyObject* torch_stream(PyObject*, PyObject* device) {
  return current_stream_of_torch(package.device_id.of(device), Py_None).release();
}

void forget_torch_stream() { const Ref released(std::exchange(latest.stream, nullptr)); }

}  // namespace pg::python
