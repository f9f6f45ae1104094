#include "launch/index_operators.h"

#include <cstring>

namespace pg {
namespace {

// A slot has the largest values, their positions, the smallest values and their positions.
constexpr size_t kFieldBytes = IndexTest::kSlotBytes / 4;

struct Axis {
  int64_t size;
  int64_t stride;
};

// A pg_view of our own, with its block.
class OwnView {
 public:
  template <class Axes = std::initializer_list<Axis>>
  OwnView(const std::shared_ptr<Block>& block, int dtype, int item_size, int64_t offset,
          const Axes& axes)
      : block_(&block) {
    auto* view = new (words_) pg_view;
    view->block = nullptr;
    view->dtype = dtype;
    view->item_size = item_size;
    view->offset = offset;
    view->rank = 0;
    for (const Axis& axis : axes) {
      view->dims[view->rank] = axis.size;
      view->dims[view->rank++ + axes.size()] = axis.stride;
    }
  }

  const pg_view* view() const { return reinterpret_cast<const pg_view*>(words_); }
  Access access(Mode mode) const {
    return {*block_, Region::of((*block_)->address(), *view()),
            mode,    false,
            false,   Outline::of(*view())};
  }

 private:
  static constexpr size_t kMostAxes = 32;

  const std::shared_ptr<Block>* block_;
  alignas(pg_view) std::byte words_[sizeof(pg_view) + 2 * kMostAxes * sizeof(int64_t)];
};

const char* label_of(const pg_operator& op, const char* gather) {
  using Labels = std::map<std::pair<const void*, const void*>, std::string>;
  const std::lock_guard lock(state_mutex());
  std::string& label = immortal<Labels>()[{&op, gather}];
  if (label.empty()) {
    const char* place = std::strstr(gather, ", queued at ");
    label = std::string(op.name) + " (index check)" + (place ? place : "");
  }
  return label.c_str();
}

// The first operand is the input.
void run(const ContextGuard& guard, Stream& stream, const pg_operator& op, KeptExecutor* kept,
         std::initializer_list<const OwnView*> operands, std::initializer_list<int64_t> values,
         const char* gather) {
  const pg_view* views[3];
  std::vector<Access> accesses;
  accesses.reserve(operands.size() + 1);
  for (const OwnView* operand : operands) {
    views[accesses.size()] = operand->view();
    accesses.push_back(operand->access(accesses.empty() ? Mode::kRead : Mode::kWrite));
  }
  Call call(op, stream.context(), views, values.begin(), std::move(accesses));
  const char* label = label_of(op, gather);
  if (kept && kept->launch(guard, call, stream, label, kUnlisted)) return;
  Executor(guard, call).launch(guard, call, stream, nullptr, label, kUnlisted);
}

int64_t read_number(const std::byte* field, size_t place, bool is_int32) {
  int32_t narrow;
  int64_t wide;
  std::memcpy(&narrow, field + place * sizeof narrow, sizeof narrow);
  std::memcpy(&wide, field + place * sizeof wide, sizeof wide);
  return is_int32 ? narrow : wide;
}

std::string describe_position(const IndexTest& test, uint64_t row, int coordinate) {
  std::string text = test.rule.count > 1 ? ", " + std::to_string(coordinate) : "";
  for (auto size = test.shape.rbegin(); size != test.shape.rend(); row /= *size++) {
    text = ", " + std::to_string(row % *size) + text;
  }
  return test.rule.name + ("[" + (text.empty() ? "()" : text.substr(2)) + "]");
}

}  // namespace

IndexTest queue_index_test(const ContextGuard& guard, Stream& stream, const pg_index_rule& rule,
                           const Access& index, const pg_view& view,
                           const std::shared_ptr<Block>& slots, size_t offset, const char* label,
                           IndexExecutors* executors) {
  IndexTest test{rule, {}, false, false, label};
  const int64_t *sizes = view.dims, *strides = view.dims + view.rank;
  const int64_t row_axes = view.rank - (rule.count > 1), width = rule.count;
  std::vector<Axis> axes;
  axes.reserve(view.rank + 2);
  test.shape.reserve(row_axes);
  int64_t rows = 1;
  for (int64_t i = 0; i < row_axes; ++i) {
    const Axis axis{strides[i] ? sizes[i] : 1, strides[i]};
    test.shape.push_back(axis.size);
    rows *= axis.size;
    if (axis.size == 1) continue;
    if (!axes.empty() && axes.back().stride == axis.size * axis.stride) {
      axes.back() = {axes.back().size * axis.size, axis.stride};
    } else {
      axes.push_back(axis);
    }
  }
  if (axes.empty()) axes.push_back({1, width});
  const bool is_matrix = axes.size() == 1;
  if (is_matrix || width > 1) axes.push_back({width, width > 1 ? strides[row_axes] : 1});

  OwnView matrix(index.block, view.dtype, view.item_size, view.offset, axes);
  test.is_int32 = is_matrix && view.dtype == ACL_INT32 && rule.reduces_int32;
  std::shared_ptr<Block> wide;
  if (!test.is_int32 && !(is_matrix && view.dtype == ACL_INT64)) {
    wide = stream.context().device_pool.allocate(rows * width * sizeof(int64_t), &stream);
    int64_t stride = 1;
    for (auto axis = axes.rbegin(); axis != axes.rend(); stride *= axis++->size) {
      axis->stride = stride;
    }
    const OwnView dense(wide, ACL_INT64, sizeof(int64_t), 0, axes);
    run(guard, stream, *rule.cast, executors ? &executors->cast : nullptr, {&matrix, &dense},
        {ACL_INT64}, label);
    matrix = OwnView(wide, ACL_INT64, sizeof(int64_t), 0, {{rows, width}, {width, 1}});
  }
  const pg_view& input = *matrix.view();
  // The manual of aclnnMinDim knows no wider ones.
  test.has_int32_positions = rows <= INT32_MAX;
  const int position_bytes = test.has_int32_positions ? 4 : 8;
  for (const bool is_max : {true, false}) {
    KeptExecutor* kept = !executors ? nullptr : is_max ? &executors->max : &executors->min;
    const OwnView values(slots, input.dtype, input.item_size, offset / input.item_size,
                         {{width, 1}});
    const OwnView positions(slots, position_bytes == 4 ? ACL_INT32 : ACL_INT64, position_bytes,
                            (offset + kFieldBytes) / position_bytes, {{width, 1}});
    run(guard, stream, is_max ? *rule.max : *rule.min, kept, {&matrix, &values, &positions},
        {0, false}, label);
    offset += 2 * kFieldBytes;
  }
  return test;
}

std::string explain_slot(const IndexTest& test, const std::byte* slot) {
  using std::to_string;
  const pg_index_rule& rule = test.rule;
  std::string sentence;
  uint64_t earliest = UINT64_MAX;
  for (int coordinate = 0; coordinate < rule.count; ++coordinate) {
    const int64_t size = rule.sizes[coordinate], lowest = rule.counts_from_end ? -size : 0;
    for (const std::byte* field : {slot, slot + 2 * kFieldBytes}) {
      const int64_t value = read_number(field, coordinate, test.is_int32);
      const uint64_t row = read_number(field + kFieldBytes, coordinate, test.has_int32_positions);
      if ((lowest <= value && value < size) || (row >= earliest && !sentence.empty())) continue;
      earliest = row;
      const int axis = rule.first_axis + coordinate;
      sentence = std::string(test.label) + ": " + describe_position(test, row, coordinate) +
                 " is " + to_string(value) + ", but " +
                 (axis < 0 ? "x" : "axis " + to_string(axis)) + " has size " + to_string(size) +
                 ". Device indices must lie in [" + to_string(lowest) + ", " + to_string(size - 1) +
                 "].\n";
    }
  }
  return sentence;
}

}  // namespace pg
