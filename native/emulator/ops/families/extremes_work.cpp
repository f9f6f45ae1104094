#include "ops/families/extremes_work.h"

#include <map>
#include <mutex>

#include "acl/error_codes/rt_error_codes.h"
#include "check/footprint.h"

namespace emu {
namespace {

// Columns are searched side by side, unless each is long and better read on its own.
int64_t strip_columns(const ExtremesProblem& problem) {
  const Loop& columns = problem.nest.columns();
  const bool has_short_rows_with_gaps =
      columns.size < 8 && problem.stride != saturating_multiply(columns.size, columns.self);
  const bool goes_alone = problem.stride < columns.self || has_short_rows_with_gaps;
  return goes_alone && problem.length >= 64 ? 1 : std::min(columns.size, kMostStripColumns);
}

// The results are cut into strips, and a long strip into parts. A task searches one part.
class ExtremesWork final : public Work {
 public:
  ExtremesWork(const char* name, const ExtremesProblem& problem, const std::byte* self,
               std::byte* out, std::byte* indices)
      : Work(name, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION),
        problem_(problem),
        self_(self),
        out_(out),
        indices_(indices),
        columns_(strip_columns(problem)),
        strips_per_row_(divide_up(problem.nest.columns().size, columns_)),
        strips_(saturating_multiply(strips_per_row_, problem.nest.row_count())),
        part_rows_(std::min(problem.length, kPartElements / columns_)),
        parts_(divide_up(problem.length, part_rows_)),
        tasks_(saturating_multiply(strips_, parts_)),
        tasks_per_chunk_(kPartElements / (part_rows_ * columns_)) {
    divide(divide_up(tasks_, tasks_per_chunk_), tasks_ <= kSmallElements / (part_rows_ * columns_));
  }

  void rewind() override {
    Work::rewind();
    unfinished_.clear();  // An aborted run leaves some.
  }

  // A result is defined if all the elements behind it are.
  void trace(check::Footprint& footprint) const override {
    const int64_t item = problem_.item_size;
    for (int64_t number = 0; number < strips_; ++number) {
      const Tile results = results_of(number);
      const Strip strip = strip_for(results);
      const int64_t bytes = strip.rows * strip.columns * item;
      const bool is_read_whole = strip.is_one_run() && strip.column_stride == 1 &&
                                 footprint.is_written(strip.first, bytes);
      if (is_read_whole) footprint.read(strip.first, bytes);
      std::vector<bool> is_defined(strip.columns, true);
      for (int64_t row = 0; !is_read_whole && row < strip.rows; ++row) {
        for (int64_t column = 0; column < strip.columns; ++column) {
          const std::byte* value =
              strip.first + (row * strip.row_stride + column * strip.column_stride) * item;
          footprint.read(value, item);
          if (!footprint.is_written(value, item)) is_defined[column] = false;
        }
      }
      for (int64_t column = 0; column < strip.columns; ++column) {
        if (out_) footprint.write(out_at(results, column), item, is_defined[column]);
        footprint.write(index_at(results, column), problem_.index_size, is_defined[column]);
      }
    }
  }

 private:
  // Reading an element costs less than copying it, so these chunks are larger than others.
  static constexpr int64_t kPartElements = 2 * kMostChunkElements;

  struct Unfinished {
    Winners winners;
    int64_t parts = 0;
  };

  void run(size_t chunk) noexcept override {
    const int64_t first = chunk * tasks_per_chunk_;
    for (int64_t task = first; task < std::min(first + tasks_per_chunk_, tasks_); ++task) {
      run_part(task / parts_, task % parts_ * part_rows_);
    }
  }

  void run_part(int64_t number, int64_t first_row) {
    const Tile results = results_of(number);
    const Strip strip = strip_for(results);
    Strip part = strip;
    part.first += first_row * strip.row_stride * problem_.item_size;
    part.rows = std::min(part_rows_, strip.rows - first_row);
    Winners winners;
    problem_.kernels.search(part, problem_.which, winners);
    if (parts_ > 1 && !merge(number, strip.columns, first_row, winners)) return;
    if (out_) problem_.kernels.store(strip, winners.rows, out_at(results, 0), results.columns.out);
    problem_.store_positions(winners.rows, 1, index_at(results, 0), results.columns.index,
                             strip.columns);
  }

  // Returns whether this part was the strip's last to finish. Then `winners` are the strip's.
  bool merge(int64_t number, int64_t columns, int64_t first_row, Winners& winners) {
    const std::lock_guard lock(mutex_);
    Unfinished& strip = unfinished_[number];
    if (strip.parts == 0) {
      std::fill_n(strip.winners.keys, columns, INT64_MIN);
      std::fill_n(strip.winners.rows, columns, INT64_MAX);
    }
    for (int64_t column = 0; column < columns; ++column) {
      strip.winners.offer(column, winners.keys[column], first_row + winners.rows[column]);
    }
    if (++strip.parts < parts_) return false;
    winners = strip.winners;
    unfinished_.erase(number);
    return true;
  }

  Tile results_of(int64_t number) const {
    Tile results = problem_.nest.row(number / strips_per_row_);
    const int64_t first = number % strips_per_row_ * columns_;
    results.advance(results.columns, first);
    results.columns.size = std::min(columns_, results.columns.size - first);
    return results;
  }

  Strip strip_for(const Tile& results) const {
    const Loop& columns = results.columns;
    // A single column is one run, whatever its stride.
    return {self_ + results.self * problem_.item_size, problem_.length, problem_.stride,
            columns.size, columns.size == 1 ? problem_.stride : columns.self};
  }

  std::byte* out_at(const Tile& results, int64_t column) const {
    return out_ + (results.out + column * results.columns.out) * problem_.item_size;
  }

  std::byte* index_at(const Tile& results, int64_t column) const {
    return indices_ + (results.index + column * results.columns.index) * problem_.index_size;
  }

  const ExtremesProblem problem_;
  const std::byte* const self_;
  std::byte* const out_;
  std::byte* const indices_;
  const int64_t columns_;
  const int64_t strips_per_row_;
  const int64_t strips_;
  const int64_t part_rows_;
  const int64_t parts_;
  const int64_t tasks_;
  const int64_t tasks_per_chunk_;
  std::mutex mutex_;
  std::map<int64_t, Unfinished> unfinished_;  // Tasks start in order, so there are few.
};

}  // namespace

std::unique_ptr<Work> new_extremes_work(const char* name, const ExtremesProblem& problem,
                                        const std::byte* self, std::byte* out, std::byte* indices) {
  return std::make_unique<ExtremesWork>(name, problem, self, out, indices);
}

}  // namespace emu
