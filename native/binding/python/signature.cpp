#include "python/signature.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <string>

#include "acl/acl_base.h"

namespace pg::python {
namespace {

constexpr int kMostNesting = 4;

// Changes whenever one of the variables does that name custom operator packages.
int64_t package_settings() {
  constexpr std::string_view kNames[] = {"ASCEND_CUSTOM_OPP_PATH=", "ASCEND_OPP_PATH="};
  static auto* const seen = new std::string[2];
  static int64_t version = 0;
  const char* now[2] = {};
  for (char** entry = environ; entry && *entry; ++entry) {
    if (__builtin_expect((*entry)[0] != 'A' || (*entry)[1] != 'S', true)) continue;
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

}  // namespace

Signature::Signature(PyObject* what, Arguments args, Py_ssize_t count, Detail detail)
    : room_(spare_rooms_ ? std::exchange(spare_rooms_, spare_rooms_->next_spare) : new Room),
      end_(room_->words.data()),
      detail_(detail) {
  *extend(1) = package_settings() << 1 | detail;
  is_valid_ = PyUnicode_CheckExact(what) ? add_text(what) : (add(kOther, what), true);
  for (Py_ssize_t i = 0; is_valid_ && i < count; ++i) is_valid_ = add_argument(args[i], 0);
  is_valid_ = is_valid_ && device_;
  if (!is_valid_) PyErr_Clear();
}

Signature::~Signature() {
  room_->results.clear();
  room_->views.clear();
  room_->natives.clear();
  room_->next_spare = std::exchange(spare_rooms_, room_);
}

bool Signature::equals(const std::vector<int64_t>& other) const {
  const int64_t *begin = room_->words.data(), *end = end_;
  return std::equal(begin, end, other.data(), other.data() + other.size());
}

uint64_t Signature::hash() const {
  uint64_t sum = 0, salt = 0;
  // No product waits for the one before.
  for (const int64_t* word = room_->words.data(); word != end_; ++word) {
    salt += 0x9e3779b97f4a7c15;
    const auto product = static_cast<__uint128_t>(*word ^ salt) * 0xd1342543de82ef95;
    sum += static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  }
  return sum;
}

inline int64_t* Signature::extend(size_t count) {
  auto& words = room_->words;
  if (const size_t size = end_ - words.data(); size + count > words.size()) {
    words.resize(2 * (size + count));
    end_ = words.data() + size;
  }
  return std::exchange(end_, end_ + count);
}

template <class Value>
void Signature::add(Kind kind, Value value) {
  static_assert(sizeof value == sizeof(int64_t));
  int64_t* const words = extend(2);
  words[0] = kind;
  std::memcpy(words + 1, &value, sizeof value);
}

bool Signature::add_text(PyObject* text) {
  Py_ssize_t size;
  const char* bytes = PyUnicode_AsUTF8AndSize(text, &size);
  if (!bytes) return false;
  add(kText, size);
  int64_t* const words = extend(size / 8 + 1);
  words[size / 8] = 0;
  std::memcpy(words, bytes, size);
  return true;
}

bool Signature::add_argument(PyObject* argument, int depth) {
  if (Py_TYPE(argument) == as_type(package.array)) return add_array(argument);
  if (argument == Py_None || PyBool_Check(argument)) return add(kOther, argument), true;
  if (PyLong_CheckExact(argument)) {
    int overflow = 0;
    add(kInteger, PyLong_AsLongLongAndOverflow(argument, &overflow));
    return !overflow;
  }
  if (PyFloat_CheckExact(argument)) return add(kFloat, PyFloat_AsDouble(argument)), true;
  if (PyUnicode_CheckExact(argument)) return add_text(argument);
  const bool is_list = PyList_CheckExact(argument);
  if (!(is_list || PyTuple_CheckExact(argument)) || depth == kMostNesting) return false;
  const Py_ssize_t size = Py_SIZE(argument);
  add(kList, size);
  for (Py_ssize_t i = 0; i < size; ++i) {
    PyObject* const item = is_list ? PyList_GetItem(argument, i) : PyTuple_GetItem(argument, i);
    if (!add_argument(item, depth + 1)) return false;
  }
  return true;
}

bool Signature::add_array(PyObject* array) {
  PyObject* const view = package.array_view.of(array);
  if (!view || view == Py_None) return false;
  const pg_view* native = native_of(view);
  if (native->dtype == ACL_DT_UNDEFINED) return false;  // Records, which no operator takes.
  auto& natives = room_->natives;
  natives.push_back(native);
  room_->views.push_back(Ref::to(view));
  PyObject* const device = package.array_device.of(array);
  if (!device_) device_ = Ref::to(device);
  last_array_ = Ref::to(array);

  int64_t first_in_block = 0;
  while (natives[first_in_block]->block != native->block) ++first_in_block;
  const int64_t rank = native->rank;
  const int64_t head = kArray | rank << 8 | int64_t{native->dtype} << 16 |
                       int64_t{id_of(device)} << 24 | first_in_block << 40;
  if (detail_ == kRanks) return *extend(1) = head, true;
  int64_t* const words = extend(3 + 2 * rank);
  words[0] = head;
  words[1] = native->offset;
  words[2] = PyLong_AsSsize_t(package.block_bytes.of(package.view_block.of(view)));
  std::memcpy(words + 3, native->dims, 2 * rank * sizeof *words);
  return true;
}

}  // namespace pg::python
