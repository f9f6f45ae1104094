// Operator calls that Python has checked and made before, with arrays of just the same kind.
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "acl/acl_base.h"
#include "launch/repeated_call.h"
#include "python/bridge.h"

namespace pg::python {
namespace {

constexpr size_t kMostRemembered = 512;
constexpr size_t kMostTensors = 4;

// Changes whenever one of the variables does that name custom operator packages.
int64_t package_settings() {
  constexpr std::string_view kNames[] = {"ASCEND_CUSTOM_OPP_PATH=", "ASCEND_OPP_PATH="};
  static auto* const seen = new std::string[2];
  static int64_t version = 0;
  const char* now[2] = {};
  for (char** entry = environ; entry && *entry; ++entry) {
    if ((*entry)[0] != 'A') continue;
    for (int i = 0; i < 2; ++i) {
      if (!now[i] && !std::strncmp(*entry, kNames[i].data(), kNames[i].size())) now[i] = *entry;
    }
  }
  for (int i = 0; i < 2; ++i) {
    if (now[i] ? seen[i] == now[i] : seen[i].empty()) continue;
    seen[i] = now[i] ? now[i] : "";
    ++version;
  }
  return version;
}

// All that the checks and stage one can depend on: everything about a call but its addresses.
class Signature {
 public:
  // `what` is an operator's name, or an object that stands for a function.
  Signature(PyObject* what, Arguments args, Py_ssize_t count) {
    is_valid_ = add_subject(what) && std::all_of(args, args + count, [&](PyObject* argument) {
                  return add_argument(argument);
                });
    is_valid_ = is_valid_ && tensor_count > 0 && add(kOther, package_settings());
    if (!is_valid_) PyErr_Clear();
  }

  bool is_valid() const { return is_valid_; }
  std::vector<int64_t> words() const { return {words_, words_ + size_}; }
  bool equals(const std::vector<int64_t>& other) const {
    return std::equal(words_, words_ + size_, other.begin(), other.end());
  }

  uint64_t hash() const {
    uint64_t sum = 0, salt = 0;
    for (size_t i = 0; i < size_; ++i) {  // No product waits for the one before.
      salt += 0x9e3779b97f4a7c15;
      const auto product = static_cast<__uint128_t>(words_[i] ^ salt) * 0xd1342543de82ef95;
      sum += static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
    }
    return sum;
  }

  size_t tensor_count = 0;
  Ref views[kMostTensors];  // They keep the memory, even if another thread closes an array.
  const pg_view* natives[kMostTensors + 1];
  PyObject* device = nullptr;  // The first tensor's.
  PyObject* last_array = nullptr;

 private:
  enum Kind : int64_t { kArray, kInteger, kFloat, kText, kOther };
  static constexpr size_t kMostWords = 128;

  bool add(const void* data, size_t bytes) {
    const size_t words = (bytes + 7) / 8;
    if (size_ + words > kMostWords) return false;
    if (words) words_[size_ + words - 1] = 0;
    std::memcpy(words_ + size_, data, bytes);
    size_ += words;
    return true;
  }

  template <class Value>
  bool add(Kind kind, Value value) {
    return add(&kind, sizeof kind) && add(&value, sizeof value);
  }

  bool add_subject(PyObject* what) {
    if (!PyUnicode_CheckExact(what)) return add(kOther, what);
    Py_ssize_t size;
    const char* text = PyUnicode_AsUTF8AndSize(what, &size);
    return text && add(kText, size) && add(text, size);
  }

  bool add_argument(PyObject* argument) {
    if (Py_TYPE(argument) == as_type(package.array)) return add_array(argument);
    if (argument == Py_None || PyBool_Check(argument)) return add(kOther, argument);
    if (PyFloat_CheckExact(argument)) return add(kFloat, PyFloat_AsDouble(argument));
    int overflow = 0;
    return PyLong_CheckExact(argument) &&
           add(kInteger, PyLong_AsLongLongAndOverflow(argument, &overflow)) && !overflow;
  }

  bool add_array(PyObject* array) {
    PyObject* const view = package.array_view.of(array);
    if (!view || view == Py_None || tensor_count == kMostTensors) return false;
    PyObject* const description = package.view_description.of(view);
    const auto* native = PyBytes_CheckExact(description)
                             ? reinterpret_cast<const pg_view*>(PyBytes_AsString(description))
                             : pointer_in<const pg_view*>(description);
    PyObject* const bytes = package.block_bytes.of(package.view_block.of(view));
    PyObject* const its_device = package.array_device.of(array);
    if (native->dtype == ACL_DT_UNDEFINED) return false;  // Records, which no operator takes.
    natives[tensor_count] = native;
    int64_t first_in_block = 0;
    while (natives[first_in_block]->block != native->block) ++first_in_block;
    const int64_t small =
        kArray | first_in_block << 8 | native->rank << 16 | int64_t{native->dtype} << 24;
    const int64_t head[] = {small | int64_t{id_of(its_device)} << 32, native->offset,
                            PyLong_AsSsize_t(bytes)};
    if (!device) device = its_device;
    last_array = array;
    views[tensor_count++] = Ref::to(view);
    return add(head, sizeof head) && add(native->dims, 2 * native->rank * sizeof(int64_t));
  }

  int64_t words_[kMostWords];
  size_t size_ = 0;
  bool is_valid_;
};

// It holds no array, stream or device memory.
struct Remembered {
  ~Remembered() {
    if (native) pg_close(native);
  }

  std::vector<int64_t> signature;
  Ref what, name;
  const pg_operator* op;
  std::vector<int64_t> values;
  std::optional<pg_index_rule> rule;
  Ref blank;                   // Of the result, if the call allocates one.
  pg_handle native = nullptr;  // Made when the call comes again.
};

using Calls = std::unordered_map<uint64_t, std::shared_ptr<Remembered>>;
Calls& calls = *new Calls;

Outcome launch(Remembered& call, Signature& given, PyObject* stream, Ref& result) {
  const int device = id_of(given.device);
  if (!call.native && create_repeated(*call.op, device, call.values, call.native)) {
    return Outcome::kDeclined;
  }
  Target target;
  const char* label = target.resolve(stream, given.device) ? label_for(call.name) : nullptr;
  if (!label) return PyErr_Occurred() ? Outcome::kRaised : Outcome::kDeclined;
  NewView made(call.blank);
  pg_view* const out = made.native();
  if (call.blank && !out) return Outcome::kRaised;
  given.natives[given.tensor_count] = out;

  const pg_handle handle = target.handle();
  const Outcome outcome = call_core([&] {
    if (out && !out->block) {
      if (const pg_status status = pg_allocate_for(device, made.bytes(), handle, &out->block)) {
        return status;
      }
    }
    return launch_repeated(call.native, given.natives, call.rule ? &*call.rule : nullptr, handle,
                           label);
  });
  if (outcome != Outcome::kDone) return outcome;
  result = out ? made.finish_as_array(package.view_dtype.of(given.views[0]), given.device)
               : Ref::to(given.last_array);
  return result ? outcome : Outcome::kRaised;
}

}  // namespace

// repeat(what, stream, *args): returns the result, or None if Python has to make the call.
PyObject* repeat(PyObject*, Arguments args, Py_ssize_t count) {
  Signature given(args[0], args + 2, count - 2);
  if (!given.is_valid()) Py_RETURN_NONE;
  const uint64_t hash = given.hash();
  const auto entry = calls.find(hash);
  if (entry == calls.end() || !given.equals(entry->second->signature)) Py_RETURN_NONE;
  const std::shared_ptr<Remembered> call = entry->second;
  Ref result;
  const Outcome outcome = launch(*call, given, args[1], result);
  if (outcome == Outcome::kDone) return result.release();
  calls.erase(hash);  // Its executor is not trusted after a failure.
  if (outcome == Outcome::kRaised) return nullptr;
  Py_RETURN_NONE;
}

// remember(what, name, operator, values, blank, index_rule, *args)
PyObject* remember(PyObject*, Arguments args, Py_ssize_t count) {
  const Signature given(args[0], args + 6, count - 6);
  if (!given.is_valid()) Py_RETURN_NONE;
  auto call = std::make_shared<Remembered>();
  call->signature = given.words();
  call->what = Ref::to(args[0]);
  call->name = Ref::to(args[1]);
  call->op = pointer_in<const pg_operator*>(args[2]);
  for (Py_ssize_t i = 0, size = PyList_Size(args[3]); i < size; ++i) {
    call->values.push_back(PyLong_AsLongLong(PyList_GetItem(args[3], i)));
  }
  if (args[4] != Py_None) call->blank = Ref::to(args[4]);
  if (const auto* rule = pointer_in<const pg_index_rule*>(args[5])) call->rule = *rule;
  if (PyErr_Occurred()) return nullptr;
  // Starting afresh costs a call that is still in use one more trip through Python.
  Calls forgotten;
  if (calls.size() >= kMostRemembered) forgotten.swap(calls);
  calls[given.hash()].swap(call);
  Py_RETURN_NONE;
}

PyObject* forget(PyObject*, PyObject*) {
  Calls().swap(calls);
  forget_launches();
  Py_RETURN_NONE;
}

}  // namespace pg::python
