#include "ops/families/gather_work.h"

#include <numeric>

#include "check/footprint.h"
#include "device/settings.h"
#include "ops/families/cache_lines.h"

namespace emu {
namespace {

// The kernels know one axis. Places on several become offsets first, this many at a time.
constexpr int64_t kBatch = 1024;
constexpr int64_t kNoPlace = -1;

class GatherWork final : public TiledWork {
 public:
  GatherWork(const char* name, std::shared_ptr<const GatherProblem> problem, const std::byte* self,
             const std::byte* index, std::byte* out)
      : TiledWork(name, problem->fault_code),
        problem_(std::move(problem)),
        self_(self),
        index_(index),
        out_(out) {
    const Nest& nest = problem_->nest;
    Panel whole = panel({nest.rows(), nest.columns()});
    size_t index_size = problem_->index_size;
    for (const Axis& axis : problem_->axes) elements_ = saturating_multiply(elements_, axis.size);
    if (has_many_axes()) {
      whole = over_offsets(whole, nullptr);
      index_size = sizeof(int64_t);
    }
    method_ = choose_method(whole, problem_->item_size, index_size, nest.chunk_elements(),
                            settings().simd);
    if (has_many_axes()) {
      const int64_t per_row = whole.columns.index ? std::min(method_.tile_columns, kBatch) : 1;
      if (whole.columns.index) method_.tile_columns = per_row;
      method_.tile_rows = std::min(method_.tile_rows, kBatch / per_row);
    }
    cut(nest, method_.tile_rows, method_.tile_columns);
  }

 private:
  bool has_many_axes() const { return problem_->axes.size() > 1; }

  bool run_tile(const Tile& tile) noexcept override {
    const bool done =
        has_many_axes() ? run_by_offsets(tile) : run_panel(panel(tile), problem_->rule);
    if (!done) met_bad_index_ = true;
    return done;
  }

  bool trace_row(const Tile& row, check::Footprint& footprint) const override {
    const Loop& columns = row.columns;
    const size_t item = problem_->item_size, index_item = problem_->index_size;
    const int64_t run = !columns.index && columns.self == 1 && columns.out == 1 ? columns.size : 1;
    const size_t coordinates = has_coordinates() ? problem_->axes.size() : 1;
    for (int64_t column = 0; column < columns.size; column += run) {
      const int64_t element = row.index + column * columns.index;
      for (size_t axis = 0; axis < coordinates; ++axis) {
        const int64_t step = axis ? problem_->index_strides.back() : 0;
        if (!footprint.load(index_ + (element + axis * step) * index_item, index_item))
          return false;
      }
      const std::byte* to = out_ + (row.out + column * columns.out) * item;
      if (const int64_t offset = offset_at(element); offset != kNoPlace) {
        footprint.copy(to, self_ + (row.self + column * columns.self + offset) * item, run * item);
      } else if (problem_->rule.gives_zeros) {
        footprint.write(to, run * item);
      } else {
        footprint.bad_index(describe_bad_index());
        return false;
      }
    }
    return true;
  }

  bool run_panel(const Panel& part, IndexRule rule) const {
    const bool streams = method_.streamed && has_whole_lines(part);
    const bool done = streams ? method_.streamed(part) : method_.fast(part);
    if (streams) end_streaming();
    return done || method_.careful(part, rule);
  }

  bool has_whole_lines(const Panel& part) const {
    const uintptr_t edges = (part.columns.size | part.rows.out) * problem_->item_size;
    return (edges | reinterpret_cast<uintptr_t>(part.out)) % kLineBytes == 0;
  }

  Panel panel(const Tile& tile) const {
    return {self_ + tile.self * problem_->item_size,
            index_ + tile.index * problem_->index_size,
            out_ + tile.out * problem_->item_size,
            tile.rows,
            tile.columns,
            problem_->axes[0].size,
            problem_->axes[0].stride};
  }

  // The same panel, with a dense table of offsets for its index.
  static Panel over_offsets(Panel part, const int64_t* offsets) {
    part.index = reinterpret_cast<const std::byte*>(offsets);
    part.columns.index = part.columns.index != 0;
    part.rows.index = part.columns.index ? part.columns.size : 1;
    part.axis_size = INT64_MAX;
    part.axis_stride = 1;
    return part;
  }

  bool run_by_offsets(const Tile& tile) const {
    int64_t offsets[kBatch];
    const Panel part = over_offsets(panel(tile), offsets);
    int64_t* next = offsets;
    for (int64_t row = 0; row < tile.rows.size; ++row) {
      for (int64_t column = 0; column < part.rows.index; ++column) {
        *next++ = offset_at(tile.index + row * tile.rows.index + column * tile.columns.index);
      }
    }
    return run_panel(part, {false, problem_->rule.gives_zeros});
  }

  int64_t index_at(int64_t element) const {
    return problem_->index_size == 4 ? reinterpret_cast<const int32_t*>(index_)[element]
                                     : reinterpret_cast<const int64_t*>(index_)[element];
  }

  int64_t place_on(int64_t size, int64_t value) const {
    if (value < 0 && problem_->rule.wraps_negative) value += size;
    return value >= 0 && value < size ? value : kNoPlace;
  }

  int64_t offset_at(int64_t element) const {
    const std::vector<Axis>& axes = problem_->axes;
    int64_t offset = 0;
    if (problem_->addressing == Addressing::kFlat) {
      int64_t rest = place_on(elements_, index_at(element));
      if (rest == kNoPlace) return kNoPlace;
      for (size_t axis = axes.size() - 1; axis > 0; rest /= axes[axis--].size) {
        offset += rest % axes[axis].size * axes[axis].stride;
      }
      return offset + rest * axes[0].stride;
    }
    for (const Axis& axis : axes) {
      const int64_t place = place_on(axis.size, index_at(element));
      if (place == kNoPlace) return kNoPlace;
      offset += place * axis.stride;
      element += problem_->index_strides.back();
    }
    return offset;
  }

  void rewind() override {
    TiledWork::rewind();
    met_bad_index_ = false;
  }

  std::optional<Error> failure() const override {
    if (!met_bad_index_) return std::nullopt;
    return fault(describe_bad_index());
  }

  // Searches again in row-major order, so that the report does not depend on thread timing.
  std::string describe_bad_index() const {
    const bool is_flat = problem_->addressing == Addressing::kFlat;
    const Dims& strides = problem_->index_strides;
    Dims position(strides.size(), 0);
    do {
      const int64_t value = index_at(
          std::inner_product(position.begin(), position.end(), strides.begin(), int64_t{0}));
      const size_t axis = has_coordinates() ? position.back() : 0;
      const int64_t size = is_flat && has_many_axes() ? elements_ : problem_->axes[axis].size;
      if (place_on(size, value) != kNoPlace) continue;
      const std::string limit = is_flat ? "self" : concat("axis ", problem_->first_axis + axis);
      return concat(problem_->index_name, position, " is ", value, ", but ", limit, " has size ",
                    size, ". Device indices must lie in [0, ", size - 1, "]");
    } while (step(position));
    return "an index was out of range, and was overwritten while the operator ran";
  }

  bool has_coordinates() const {
    return has_many_axes() && problem_->addressing == Addressing::kCoordinates;
  }

  // Skips the repeats of a broadcast index.
  bool step(Dims& position) const {
    for (size_t axis = position.size(); axis-- > 0;) {
      const bool matters =
          problem_->index_strides[axis] != 0 || (has_coordinates() && axis + 1 == position.size());
      if (matters && ++position[axis] < problem_->index_shape[axis]) return true;
      position[axis] = 0;
    }
    return false;
  }

  const std::shared_ptr<const GatherProblem> problem_;
  const std::byte* const self_;
  const std::byte* const index_;
  std::byte* const out_;
  int64_t elements_ = 1;  // On all axes.
  Method method_;
  std::atomic<bool> met_bad_index_{false};
};

}  // namespace

std::unique_ptr<Work> new_gather_work(const char* name,
                                      std::shared_ptr<const GatherProblem> problem,
                                      const std::byte* self, const std::byte* index,
                                      std::byte* out) {
  return std::make_unique<GatherWork>(name, std::move(problem), self, index, out);
}

}  // namespace emu
