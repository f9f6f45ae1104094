#include "ops/families/scatter_work.h"

#include <cstring>
#include <numeric>

#include "acl/error_codes/rt_error_codes.h"
#include "ops/families/arithmetic_loops.h"
#include "ops/framework/tasks.h"

namespace emu {
namespace {

// Updates of single elements, as offsets.
struct Updates {
  int64_t count = 0;
  int64_t to[kMostLanes + 1];
  int64_t from[kMostLanes + 1];
};

using ApplyUpdates = void (*)(const Updates& updates, const void* source, void* target,
                              const Number& alpha);

template <class T, Update kUpdate>
void apply_updates(const Updates& updates, const void* source, void* target, const Number& alpha) {
  // Integers wrap, and bools count as integers.
  using Wide = std::conditional_t<
      kIsNarrow<T>, float,
      std::conditional_t<std::is_integral_v<T> || std::is_enum_v<T>, uint64_t, T>>;
  for (int64_t i = 0; i < updates.count; ++i) {
    T& element = static_cast<T*>(target)[updates.to[i]];
    const T value = static_cast<const T*>(source)[updates.from[i]];
    if constexpr (kUpdate == Update::kStore) {
      element = value;
    } else if constexpr (kUpdate == Update::kMultiply) {
      element = cast<T>(cast<Wide>(element) * cast<Wide>(value));
    } else if constexpr (kKind<T> == Kind::kComplex) {
      element += value;
    } else {
      element = cast<T>(cast<Wide>(element) + alpha.as<Wide>() * cast<Wide>(value));
    }
  }
}

ApplyUpdates updates_kernel(aclDataType dtype, Update update) {
  if (update == Update::kStore) {
    return with_word(item_size(dtype), [](auto word) -> ApplyUpdates {
      return apply_updates<decltype(word), Update::kStore>;
    });
  }
  return with_type(dtype, [&](auto value) -> ApplyUpdates {
    using T = decltype(value);
    return update == Update::kAdd ? apply_updates<T, Update::kAdd>
                                  : apply_updates<T, Update::kMultiply>;
  });
}

// The lanes are cut into strips. If those are few, the target's axis is cut into ranges too, and
// each task reads the whole index to find its own updates.
class ScatterWork final : public Work {
 public:
  ScatterWork(const char* name, std::shared_ptr<const ScatterProblem> problem,
              const std::byte* source, const std::byte* index, std::byte* target)
      : Work(name, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION),
        problem_(std::move(problem)),
        source_(source),
        index_(index),
        target_(target),
        item_(item_size(problem_->dtype)),
        index_item_(item_size(problem_->index.dtype)),
        apply_(updates_kernel(problem_->dtype, problem_->update)),
        lanes_(problem_->lanes.size()) {
    const Loop &axis = problem_->axis, &columns = problem_->lanes.columns();
    goes_across_ = columns.size >= 8 && (columns.out < axis.out || axis.size < 8);
    has_rows_ = goes_across_ && columns.index == 0 && columns.self == 1 && columns.out == 1;
    if (problem_->update != Update::kStore) {
      combine_ =
          (problem_->update == Update::kAdd ? scaled_sum_loop : product_loop)(problem_->dtype);
    }
    const int64_t least = has_rows_      ? std::min<int64_t>(columns.size, kMostChunkElements)
                          : goes_across_ ? kMostLanes
                                         : 1;
    width_ = std::max(kMostChunkElements / axis.size, least);
    const int64_t strips = divide_up(lanes_, width_),
                  elements = saturating_multiply(lanes_, axis.size);
    ranges_ = elements < kMostChunkElements
                  ? 1
                  : std::min(divide_up(settings().threads, strips), problem_->axis_size);
    divide(strips * ranges_, elements <= kSmallElements);
  }

  void rewind() override {
    Work::rewind();
    met_bad_index_ = false;
  }

  void trace(check::Footprint& footprint) const override {
    bool goes_on = true;
    problem_->lanes.for_runs(0, lanes_, [&](const Tile& run) {
      for (int64_t step = 0; goes_on && step < problem_->axis.size; ++step)
        goes_on = trace_step(run, step, footprint);
    });
  }

 private:
  struct Range {
    bool holds(int64_t place) const { return uint64_t(place) - first < size; }

    uint64_t first, size;
  };

  void run(size_t chunk) noexcept override {
    const int64_t first = chunk / ranges_ * width_, end = std::min(first + width_, lanes_);
    const int64_t part = chunk % ranges_, low = problem_->axis_size * part / ranges_;
    const Range own{uint64_t(low), uint64_t(problem_->axis_size * (part + 1) / ranges_ - low)};
    const Loop& axis = problem_->axis;
    Updates updates;
    const auto collect =
        index_item_ == 4 ? &ScatterWork::collect<int32_t> : &ScatterWork::collect<int64_t>;
    if (goes_across_) {
      problem_->lanes.for_runs(first, end, [&](Tile run) {
        for (int64_t step = 0; step < axis.size;
             ++step, run.self += axis.self, run.index += axis.index) {
          has_rows_ ? update_row(run, own) : (this->*collect)(run, run.columns, own, updates);
        }
      });
    } else {
      const Loop along{axis.size, axis.self, axis.index, 0};
      problem_->lanes.for_each(
          first, end, [&](const Tile& lane) { (this->*collect)(lane, along, own, updates); });
    }
    apply_(updates, source_, target_, problem_->alpha);
  }

  template <class Index>
  void collect(Tile at, const Loop loop, const Range own, Updates& updates) {
    const Range all{0, uint64_t(problem_->axis_size)};
    const uint64_t stride = problem_->axis.out;
    const auto* index = reinterpret_cast<const Index*>(index_);
    int64_t count = updates.count;
    bool are_good = true;
    for (int64_t i = 0; i < loop.size; ++i, at.advance(loop, 1)) {
      const int64_t place = index[at.index];
      are_good &= all.holds(place);
      // Another task's update is noted too, and then overwritten, since a branch would cost more.
      updates.to[count] = at.out + place * stride;
      updates.from[count] = at.self;
      if ((count += own.holds(place)) < kMostLanes) continue;
      updates.count = std::exchange(count, 0);
      apply_(updates, source_, target_, problem_->alpha);
    }
    updates.count = count;
    if (!are_good) met_bad_index_ = true;
  }

  void update_row(const Tile& run, const Range own) {
    const int64_t place = index_at(run.index), size = run.columns.size;
    if (!is_good(place)) met_bad_index_ = true;
    if (!own.holds(place)) return;
    std::byte* to = target_ + (run.out + place * problem_->axis.out) * item_;
    const std::byte* from = source_ + run.self * item_;
    if (!combine_) return void(std::memmove(to, from, size * item_));
    for (int64_t done = 0; done < size; done += kMostLanes) {
      const void* const inputs[] = {to + done * item_, from + done * item_};
      void* const outputs[] = {to + done * item_};
      combine_(inputs, outputs, {problem_->alpha}, std::min(kMostLanes, size - done));
    }
  }

  bool trace_step(const Tile& run, int64_t step, check::Footprint& footprint) const {
    const Loop &axis = problem_->axis, &columns = run.columns;
    const int64_t length = has_rows_ && !combine_ ? columns.size : 1;
    for (int64_t column = 0; column < columns.size; column += length) {
      const int64_t element = run.index + step * axis.index + column * columns.index;
      if (!footprint.load(index_ + element * index_item_, index_item_)) return false;
      if (!is_good(index_at(element))) return footprint.bad_index(describe_bad_index()), false;
      const std::byte* from =
          source_ + (run.self + step * axis.self + column * columns.self) * item_;
      const std::byte* to =
          target_ + (run.out + index_at(element) * axis.out + column * columns.out) * item_;
      if (combine_) {
        const bool is_defined = read_run(footprint, from, item_);
        footprint.write(to, item_, read_run(footprint, to, item_) && is_defined);
      } else {
        footprint.copy(to, from, length * item_);
      }
    }
    return true;
  }

  bool is_good(int64_t place) const { return place >= 0 && place < problem_->axis_size; }

  int64_t index_at(int64_t element) const {
    return index_item_ == 4 ? reinterpret_cast<const int32_t*>(index_)[element]
                            : reinterpret_cast<const int64_t*>(index_)[element];
  }

  std::optional<Error> failure() const override {
    if (!met_bad_index_) return std::nullopt;
    return fault(describe_bad_index());
  }

  // Searches again in row-major order, so that the report does not depend on thread timing.
  std::string describe_bad_index() const {
    const Dims &shape = at_least_1d(problem_->index.shape),
               &strides = at_least_1d(problem_->index.strides);
    Dims position(shape.size(), 0);
    for (int64_t left = problem_->index.elements(); left > 0; --left) {
      const int64_t value = index_at(
          std::inner_product(position.begin(), position.end(), strides.begin(), int64_t{0}));
      if (!is_good(value)) {
        return concat("index", position, " is ", value, ", but axis ", problem_->axis_number,
                      " has size ", problem_->axis_size,
                      ". A device may write outside its target then");
      }
      for (size_t axis = shape.size(); axis-- > 0 && ++position[axis] == shape[axis];)
        position[axis] = 0;
    }
    return "an index was out of range, and was overwritten while the operator ran";
  }

  const std::shared_ptr<const ScatterProblem> problem_;
  const std::byte* const source_;
  const std::byte* const index_;
  std::byte* const target_;
  const int64_t item_;
  const int64_t index_item_;
  const ApplyUpdates apply_;
  const int64_t lanes_;
  Arithmetic combine_ = nullptr;  // For whole rows. Null if they are stored.
  bool goes_across_;              // Whether the inner loop runs over lanes.
  bool has_rows_;  // Whether neighbouring lanes share an index, and lie side by side.
  int64_t width_;
  int64_t ranges_;
  std::atomic<bool> met_bad_index_{false};
};

}  // namespace

std::unique_ptr<Work> new_scatter_work(const char* name,
                                       std::shared_ptr<const ScatterProblem> problem,
                                       const std::byte* source, const std::byte* index,
                                       std::byte* target) {
  return std::make_unique<ScatterWork>(name, std::move(problem), source, index, target);
}

}  // namespace emu
