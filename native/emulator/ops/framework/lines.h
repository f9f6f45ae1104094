// Operators that walk their tensors line by line, in row-major order. A line runs through the
// chosen axes, and there is one for each position on the other axes.
#pragma once

#include <functional>

#include "ops/framework/element_types.h"
#include "ops/framework/loops.h"

namespace emu {

struct LineProblem;

constexpr size_t kMostLineTensors = 4;
// The last of its tensors is none: it counts the positions, which keeps them in order.
using LinePiece = TileOver<kMostLineTensors + 1>;

// Tensors go by their number in the operator: the inputs, then the outputs.
struct Line {
  int64_t size() const { return end - begin; }

  void load(size_t tensor, int64_t position, int64_t count, aclDataType as, void* to) const;
  void store(size_t tensor, int64_t position, int64_t count, aclDataType as,
             const void* from) const;

  // For an output that has one element for each line.
  template <class T>
  void give(size_t tensor, T result) const {
    store_result(tensor, kDtypeOf<T>, &result);
  }
  void store_result(size_t tensor, aclDataType as, const void* from) const;

  // For a tensor that is not walked.
  template <class T>
  T* whole(size_t tensor) const {
    return reinterpret_cast<T*>(tensors[tensor]);
  }

  const LineProblem& problem;
  std::byte* const* tensors;
  LinePiece start;
  int64_t number;
  int64_t begin, end;  // All of it, unless the elements are independent.
};

constexpr int64_t kLineLanes = 256;

// The elements of a line, one by one, cast to T.
template <class T>
class LineReader {
 public:
  LineReader(const Line& line, size_t tensor) : line_(line), tensor_(tensor) {}

  T next() {
    const int64_t lane = taken_++ % kLineLanes;
    if (lane == 0) {
      const int64_t position = line_.begin + taken_ - 1;
      line_.load(tensor_, position, std::min(kLineLanes, line_.end - position), kDtypeOf<T>,
                 lanes_);
    }
    return lanes_[lane];
  }

 private:
  const Line& line_;
  const size_t tensor_;
  uint64_t taken_ = 0;
  T lanes_[kLineLanes];
};

// Calls `visit` with each element.
template <class T, class Visit>
void read_line(const Line& line, size_t tensor, Visit visit) {
  LineReader<T> reader(line, tensor);
  for (int64_t left = line.size(); left > 0; --left) visit(reader.next());
}

// Sets each element to what `value_at` gives for its position.
template <class ValueAt>
void write_line(const Line& line, size_t tensor, ValueAt value_at) {
  using T = decltype(value_at(int64_t{}));
  T lanes[kLineLanes];
  for (int64_t position = line.begin; position < line.end; position += kLineLanes) {
    const int64_t count = std::min(kLineLanes, line.end - position);
    for (int64_t lane = 0; lane < count; ++lane) lanes[lane] = value_at(position + lane);
    line.store(tensor, position, count, kDtypeOf<T>, lanes);
  }
}

// It may `fail`, which is a fault of the device.
using LineFunction = std::function<void(const Line&)>;

// Which elements of its line a result depends on.
enum class Reach { kAll, kEarlier, kOwn };

// Add the operator's tensors in their order, and then call `finish`.
class LinePlanner {
 public:
  // `is_along` has an entry for each axis of `shape`. Without any, one line runs through all.
  LinePlanner(const Chip& chip, const Dims& shape, std::vector<bool> is_along = {});

  // Each returns the tensor's number. These two broadcast to the shape.
  size_t reads(const Argument& input);
  size_t writes(const Argument& output);
  // One element for each line. The axes of the lines have size 1 in it, or are left out.
  size_t writes_one_each(const Argument& output);
  // Dense tensors that the function indexes itself.
  size_t reads_whole(const Argument& input);
  size_t writes_whole(const Argument& output);
  // An input of which only the layout matters.
  void skips() { add(nullptr, false, {}); }

  // Adds attributes to the key of the executor cache.
  void keys(std::initializer_list<int64_t> integers, std::initializer_list<double> floats = {});

  Plan finish(Reach reach, LineFunction function);

 private:
  size_t add(const Argument* tensor, bool is_output, std::optional<Dims> strides);
  Dims broadcast_strides(const Layout& layout) const;
  Dims result_strides(const Layout& layout) const;

  const Chip& chip_;
  const Dims shape_;
  std::vector<bool> is_along_;
  std::vector<Dims> strides_;
  std::shared_ptr<LineProblem> problem_;
  Plan plan_;
  bool has_results_ = false;
};

// For a line along one axis.
std::vector<bool> only_axis(const Argument& self, int64_t dim);

}  // namespace emu
