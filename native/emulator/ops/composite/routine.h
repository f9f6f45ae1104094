// A step whose addresses depend on data, written as a plain function. It runs on one thread, and
// touches memory only through a Run. For the checker it runs once more, and then writes nothing.
#pragma once

#include <functional>

#include "check/footprint.h"
#include "ops/composite/view.h"
#include "ops/framework/executor.h"

namespace emu {

enum class Negative { kIsBad, kCountsFromEnd };

// Vectors have a tensor's elements in row-major order. Values are cast on the way.
class Run {
 public:
  Run(const std::vector<std::byte*>& first_elements, FoundShapes* shapes,
      check::Footprint* footprint)
      : first_elements_(first_elements), shapes_(shapes), footprint_(footprint) {}

  // Values that steer the routine, so the checker wants them initialised.
  Dims integers(const View& tensor);
  // The same for places on an axis of that size. One outside it is a fault.
  Dims places(const View& index, size_t axis, int64_t size, Negative negative);
  // The positions of the elements that are not zero.
  Dims nonzero(const View& tensor);
  // Integers in the order of the elements. Any NaN is kNanKey.
  Dims keys(const View& tensor);
  static constexpr int64_t kNanKey = INT64_MAX;

  // Values to compute with. A store is initialised if all were that came since the one before.
  std::vector<double> reals(const View& tensor);
  void store(const View& tensor, const std::vector<double>& values);
  void store(const View& tensor, const Dims& values);

  // `to` and `from` are slices, and `from` broadcasts. Each pair of offsets moves them, in turn.
  void copy(const View& to, const Dims& to_offsets, const View& from, const Dims& from_offsets);
  // The same with sums, which for 16-bit floats are rounded only once. If it `averages`, each slice
  // is first divided by the number of those that go to its place.
  void add(const View& to, const Dims& to_offsets, const View& from, const Dims& from_offsets,
           bool averages = false);

  // Gives a dense output its true shape, and returns the view in which the result goes.
  View resize(const View& out, const Dims& shape);

  // Ends the routine with a device fault.
  [[noreturn]] void fault(const std::string& reason);
  [[noreturn]] void bad_index(const View& index, int64_t position, int64_t value, size_t axis,
                              int64_t size);

 private:
  void read(const View& tensor, aclDataType dtype, void* values, bool steers);
  void write(const View& tensor, aclDataType dtype, const void* values);

  const std::vector<std::byte*>& first_elements_;
  FoundShapes* const shapes_;
  check::Footprint* const footprint_;  // Null unless this is the checker's run.
  bool is_defined_ = true;
};

using Routine = std::function<void(Run&)>;

std::unique_ptr<Work> new_routine_work(const char* name, std::shared_ptr<const Routine> routine,
                                       const std::vector<std::byte*>& first_elements,
                                       std::shared_ptr<FoundShapes> shapes, bool is_small);

// The numbers of the rows of `keys`, in the rows' lexicographic order. Equal ones keep theirs.
Dims sorted_rows(const Dims& keys, int64_t width = 1);
// 0, 1, 2 and so on.
Dims counting(int64_t count);

}  // namespace emu
