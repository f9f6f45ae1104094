// Launches of users' kernels. Nothing of a call is remembered: each packs its arguments afresh.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "python/kernel_arrays.h"

namespace pg::python {
namespace {

constexpr long kMostBlocks = 65535;

// A parameter or a member of one, from the tuple that `describe` in _launch/packing.py makes.
// That tuple keeps the objects.
struct Part {
  explicit Part(PyObject* description) {
    PyObject* listed = nullptr;
    if (!PyArg_ParseTuple(description, "CnnnOOO", &kind, &offset, &size, &width, &name, &element,
                          &listed)) {
      return;
    }
    has_pointers = kind == '*';
    for (Py_ssize_t i = 0; i < PyList_Size(listed); ++i) {
      has_pointers |= members.emplace_back(PyList_GetItem(listed, i)).has_pointers;
    }
  }

  int kind = 0;
  Py_ssize_t offset = 0, size = 0, width = 0;
  PyObject *name = nullptr, *element = nullptr;
  std::vector<Part> members;
  bool has_pointers = false;
};

// An argument from which a template's type was deduced.
struct Clue {
  Py_ssize_t place;
  PyObject *type, *dtype;
};

struct Packer {
  static const Packer& in(PyObject* capsule) {
    return *static_cast<const Packer*>(PyCapsule_GetPointer(capsule, nullptr));
  }

  bool takes(PyObject* args) const {
    if (PyTuple_Size(args) != static_cast<Py_ssize_t>(parameters.size())) return false;
    return std::all_of(clues.begin(), clues.end(), [&](const Clue& clue) {
      PyObject* const value = PyTuple_GetItem(args, clue.place);
      if (Py_TYPE(value) != as_type(clue.type)) return false;
      if (clue.type != package.array) return true;
      return PyObject_RichCompareBool(package.array_dtype.of(value), clue.dtype, Py_EQ) == 1;
    });
  }

  Ref description;
  const pg_launcher* launcher;
  PyObject *name, *converters;
  std::vector<Part> parameters;
  std::vector<Clue> clues;
};

// The arguments of one launch, as pg_launch takes them.
class Packing {
 public:
  explicit Packing(const Packer& packer) : packer_(packer) {
    std::memset(bytes_, 0, packer.launcher->size);
  }

  // What lies between the stream and the parameters.
  char* header() { return bytes_ + sizeof(void*); }

  bool add_all(PyObject* args) {
    for (size_t i = 0; i < packer_.parameters.size(); ++i) {
      const Part& part = packer_.parameters[i];
      PyObject* const value = PyTuple_GetItem(args, i);
      if (add(part, value)) continue;
      if (part.has_pointers || PyErr_Occurred()) return false;
      // Such as a NumPy scalar, a half or a record. Without pointers it adds no views or devices.
      const Ref data(PyObject_CallFunctionObjArgs(PyList_GetItem(packer_.converters, i), value,
                                                  Py_None, Py_None, nullptr));
      if (!data) return false;
      std::memcpy(bytes_ + part.offset, PyBytes_AsString(data), part.width);
    }
    return arrays_.device();
  }

  // Returns the launcher's result as bytes, or None if Python has to make the call.
  PyObject* submit(PyObject* stream) {
    Target target;
    if (!target.resolve(stream, arrays_.device())) return decline();
    const char* const label = label_for(packer_.name);
    if (!label) return nullptr;
    const int device = id_of(arrays_.device());
    uint64_t result = 0;
    const Outcome outcome = call_core([&] {
      return pg_launch(packer_.launcher, device, bytes_, views_, nullptr, target.handle(), label,
                       &result);
    });
    if (outcome == Outcome::kRaised) return nullptr;
    if (outcome == Outcome::kDeclined) return decline();
    return PyBytes_FromStringAndSize(reinterpret_cast<const char*>(&result), sizeof result);
  }

 private:
  bool add(const Part& part, PyObject* value) {
    switch (part.kind) {
      case '*':
        return add_pointer(part, value);
      case 'b':
      case 'i':
      case 'u':
        return add_integer(part, value);
      case 'f':
        return add_real(part, value);
      case '{':
      case '[':
        return add_members(part, value);
      default:
        return false;
    }
  }

  bool add_pointer(const Part& part, PyObject* value) {
    const pg_view*& view = views_[view_count_++] = nullptr;
    if (value == Py_None) return true;
    if (!(view = arrays_.add(value))) return false;
    PyObject* const dtype = package.array_dtype.of(value);
    return dtype == part.element || part.element == Py_None ||
           PyObject_RichCompareBool(dtype, part.element, Py_EQ) == 1;
  }

  bool add_integer(const Part& part, PyObject* value) {
    if (!PyLong_CheckExact(value) && !(part.kind == 'b' && PyBool_Check(value))) return false;
    int overflow = 0;
    const int64_t number = PyLong_AsLongLongAndOverflow(value, &overflow);
    const bool is_signed = part.kind == 'i';
    const int bits = part.kind == 'b' ? 1 : std::min<int>(8 * part.size - is_signed, 63);
    const int64_t above = number >> bits;
    if (overflow || (above != 0 && !(is_signed && above == -1))) return false;
    // A whole word gets the sign too, as the callee may expect of a register.
    std::memcpy(bytes_ + part.offset, &number, std::min<size_t>(part.width, sizeof number));
    return true;
  }

  bool add_real(const Part& part, PyObject* value) {
    int overflow = 0;
    if (!PyFloat_CheckExact(value) && !PyLong_CheckExact(value)) return false;
    const double number = PyFloat_CheckExact(value)
                              ? PyFloat_AsDouble(value)
                              : static_cast<double>(PyLong_AsLongLongAndOverflow(value, &overflow));
    if (overflow) return false;
    if (part.size == sizeof(double)) {
      std::memcpy(bytes_ + part.offset, &number, sizeof number);
      return true;
    }
    const auto narrow = static_cast<float>(number);
    std::memcpy(bytes_ + part.offset, &narrow, sizeof narrow);
    return !std::isinf(narrow) || std::isinf(number);
  }

  bool add_members(const Part& part, PyObject* value) {
    const bool is_by_name = part.kind == '{' && PyDict_CheckExact(value);
    const bool is_listed =
        PyTuple_CheckExact(value) || (part.kind == '[' && PyList_CheckExact(value));
    const auto count = static_cast<Py_ssize_t>(part.members.size());
    if (!(is_by_name || is_listed) || PyObject_Size(value) != count) return false;
    for (Py_ssize_t i = 0; i < count; ++i) {
      const Part& member = part.members[i];
      const Ref item = is_by_name ? Ref::to(PyDict_GetItemWithError(value, member.name))
                                  : Ref(PySequence_GetItem(value, i));
      if (!item || !add(member, item)) return false;
    }
    return true;
  }

  const Packer& packer_;
  KernelArrays arrays_;
  size_t view_count_ = 0;
  const pg_view* views_[KernelArrays::kMost];
  char bytes_[PG_MOST_ARGUMENT_BYTES];
};

bool read_number(PyObject* value, long least, long most, uint32_t& number) {
  int overflow = 0;
  const long given = PyLong_CheckExact(value) ? PyLong_AsLongAndOverflow(value, &overflow) : -1;
  number = given;
  return given >= least && given <= most;
}

bool read_dimensions(PyObject* value, long most, bool has_axes, uint32_t* sizes) {
  if (!has_axes || !PyTuple_CheckExact(value)) return read_number(value, 1, most, sizes[0]);
  const Py_ssize_t count = PyTuple_Size(value);
  if (count < 1 || count > 3) return false;
  for (Py_ssize_t i = 0; i < count; ++i) {
    if (!read_number(PyTuple_GetItem(value, i), 1, most, sizes[i])) return false;
  }
  return int64_t{sizes[0]} * sizes[1] * sizes[2] <= most;
}

void delete_packer(PyObject* capsule) { delete &Packer::in(capsule); }

}  // namespace

// new_packer((launcher, its arrays, name, converters, parameters, clues))
PyObject* new_packer(PyObject*, PyObject* description) {
  auto* const packer = new Packer{Ref::to(description), nullptr, nullptr, nullptr, {}, {}};
  Ref capsule(PyCapsule_New(packer, nullptr, delete_packer));
  PyObject *launcher, *kept, *parameters, *clues;
  if (!capsule || !PyArg_ParseTuple(description, "OOOOOO", &launcher, &kept, &packer->name,
                                    &packer->converters, &parameters, &clues)) {
    return nullptr;
  }
  packer->launcher = pointer_in<const pg_launcher*>(launcher);
  for (Py_ssize_t i = 0; i < PyList_Size(parameters); ++i) {
    packer->parameters.emplace_back(PyList_GetItem(parameters, i));
  }
  for (Py_ssize_t i = 0; i < PyList_Size(clues); ++i) {
    Clue& clue = packer->clues.emplace_back();
    PyArg_ParseTuple(PyList_GetItem(clues, i), "nOO", &clue.place, &clue.type, &clue.dtype);
  }
  return PyErr_Occurred() ? nullptr : capsule.release();
}

// call_launcher(packer, args, stream, header)
PyObject* call_launcher(PyObject*, Arguments args, Py_ssize_t) {
  const Packer& packer = Packer::in(args[0]);
  Packing packing(packer);
  if (!packer.takes(args[1]) || !packing.add_all(args[1])) return decline();
  std::memcpy(packing.header(), PyBytes_AsString(args[3]), PyBytes_Size(args[3]));
  return packing.submit(args[2]);
}

// launch_kernel(packers, args, stream, blocks, threads, dynamic_ub, thread_limit): there is a
// packer for each instance of a template, and the limit is 0 for a kernel that takes no threads.
PyObject* launch_kernel(PyObject*, Arguments args, Py_ssize_t) {
  const long thread_limit = PyLong_AsLong(args[6]);
  uint32_t shape[] = {1, 1, 1, 1, 1, 1, 0};  // A generated launcher's pg_shape.
  if (!read_dimensions(args[3], kMostBlocks, thread_limit, shape) ||
      !(thread_limit ? read_dimensions(args[4], thread_limit, true, shape + 3)
                     : args[4] == Py_None) ||
      !read_number(args[5], 0, UINT32_MAX, shape[6])) {
    return decline();
  }
  for (Py_ssize_t i = 0; i < PyList_Size(args[0]); ++i) {  // The list only grows.
    const Packer& packer = Packer::in(PyList_GetItem(args[0], i));
    if (!packer.takes(args[1])) continue;
    Packing packing(packer);
    if (!packing.add_all(args[1])) break;
    std::memcpy(packing.header(), shape, sizeof shape);
    return packing.submit(args[2]);
  }
  return decline();
}

}  // namespace pg::python
