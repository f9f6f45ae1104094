// All that an operator's checks and stage one can depend on: everything about a call but its
// addresses.
#pragma once

#include <vector>

#include "python/bridge.h"

namespace pg::python {

class Signature {
 public:
  // Of an array's layout, kRanks takes only the rank.
  enum Detail { kLayouts, kRanks };

  // `what` is an operator's name, or an object that stands for a function.
  Signature(PyObject* what, Arguments args, Py_ssize_t count, Detail detail = kLayouts);
  ~Signature();
  Signature(const Signature&) = delete;

  bool is_valid() const { return is_valid_; }
  std::vector<int64_t> words() const { return {room_->words.data(), end_}; }
  bool equals(const std::vector<int64_t>& other) const;
  uint64_t hash() const;

  // Of the arrays among the arguments, in their order. A launch adds its other tensors.
  std::vector<const pg_view*>& natives() { return room_->natives; }
  PyObject* view(size_t number) const { return room_->views[number]; }
  // Empty, for the results of a launch.
  std::vector<NewView>& results() { return room_->results; }
  PyObject* device() const { return device_; }  // The first array's.
  PyObject* last_array() const { return last_array_; }

 private:
  enum Kind : int64_t { kArray, kInteger, kFloat, kText, kList, kOther };

  // It goes from one signature to the next, so that a call allocates nothing.
  struct Room {
    std::vector<int64_t> words;
    std::vector<Ref> views;  // They keep the memory, even if another thread closes an array.
    std::vector<const pg_view*> natives;
    std::vector<NewView> results;
    Room* next_spare = nullptr;
  };

  int64_t* extend(size_t words);
  template <class Value>
  void add(Kind kind, Value value);
  bool add_text(PyObject* text);
  bool add_argument(PyObject* argument, int depth);
  bool add_array(PyObject* array);

  static inline Room* spare_rooms_ = nullptr;

  Room* const room_;
  int64_t* end_;
  const Detail detail_;
  Ref device_, last_array_;
  bool is_valid_;
};

}  // namespace pg::python
