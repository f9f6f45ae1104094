#include "ops/gather_work.h"

#include <algorithm>
#include <cstring>

#include "device/settings.h"
#include "ops/layout.h"

namespace emu {
namespace {

constexpr int64_t kSmallElements = 4096;

int64_t divide_up(int64_t value, int64_t step) { return (value - 1) / step + 1; }

// Enough chunks to keep the threads level, each large enough to be worth handing out.
int64_t chunk_elements(const GatherProblem& problem) {
  int64_t elements = 1;
  for (const Loop& loop : problem.loops) elements = saturating_multiply(elements, loop.size);
  return std::clamp<int64_t>(elements / (8 * settings().threads), 2048, 32768);
}

// The same positions in as few loops as possible, walking `out` from front to back.
// There are always at least two: the rows and columns of a panel.
struct Nest {
  explicit Nest(const GatherProblem& problem) {
    for (size_t axis = 0; axis < problem.rank; ++axis) {
      if (problem.loops[axis].size > 1) insert_sorted(problem.loops[axis]);
    }
    size_t kept = 0;
    for (size_t next = 0; next < depth; ++next) {
      if (kept > 0 && continues(loops[kept - 1], loops[next])) {
        loops[kept - 1].size = saturating_multiply(loops[kept - 1].size, loops[next].size);
      } else {
        loops[kept++] = loops[next];
      }
    }
    depth = std::max<size_t>(kept, 2);
    std::fill(loops.begin() + kept, loops.end(), Loop{});
  }

  void insert_sorted(const Loop& loop) {
    size_t place = depth++;
    for (; place > 0 && loops[place - 1].out > loop.out; --place) loops[place] = loops[place - 1];
    loops[place] = loop;
  }

  static bool continues(const Loop& inner, const Loop& outer) {
    return outer.self == saturating_multiply(inner.self, inner.size) &&
           outer.index == saturating_multiply(inner.index, inner.size) &&
           outer.out == saturating_multiply(inner.out, inner.size);
  }

  std::array<Loop, kMaxRank> loops;  // Innermost first.
  size_t depth = 0;
};

class GatherWork final : public Work {
 public:
  GatherWork(const char* name, const GatherProblem& problem, const std::byte* self,
             const std::byte* index, std::byte* out)
      : Work(name, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION),
        problem_(problem),
        nest_(problem),
        whole_{self,
               index,
               out,
               nest_.loops[1],
               nest_.loops[0],
               problem.axis_size,
               problem.axis_stride},
        chunk_elements_(chunk_elements(problem)),
        method_(choose_method(whole_, problem.item_size, problem.index_size, chunk_elements_,
                              settings().avx2)) {
    int64_t panels = 1;
    for (size_t level = 2; level < nest_.depth; ++level) {
      panels = saturating_multiply(panels, nest_.loops[level].size);
    }
    row_tiles_ = divide_up(whole_.rows.size, method_.tile_rows);
    column_tiles_ = divide_up(whole_.columns.size, method_.tile_columns);
    tiles_ = saturating_multiply(panels, saturating_multiply(row_tiles_, column_tiles_));
    const int64_t tile_elements = method_.tile_rows * method_.tile_columns;
    tiles_per_chunk_ = std::max<int64_t>(chunk_elements_ / tile_elements, 1);
    divide(divide_up(tiles_, tiles_per_chunk_), tiles_ <= kSmallElements / tile_elements);
  }

 private:
  void run(size_t chunk) noexcept override {
    const int64_t first = chunk * tiles_per_chunk_;
    for (int64_t number = first; number < std::min(first + tiles_per_chunk_, tiles_); ++number) {
      const Panel panel = tile(number);
      if (method_.fast(panel) || method_.careful(panel, problem_.wraps_negative)) continue;
      met_bad_index_ = true;
      return cancel();
    }
  }

  Panel tile(int64_t number) const {
    Panel panel = whole_;
    const auto move = [&](const Loop& loop, int64_t steps) {
      panel.self += steps * loop.self * problem_.item_size;
      panel.index += steps * loop.index * problem_.index_size;
      panel.out += steps * loop.out * problem_.item_size;
    };
    const auto narrow = [&](Loop& loop, int64_t tiles, int64_t tile_size) {
      const int64_t start = number % tiles * tile_size;
      move(loop, start);
      loop.size = std::min(tile_size, loop.size - start);
      number /= tiles;
    };
    narrow(panel.columns, column_tiles_, method_.tile_columns);
    narrow(panel.rows, row_tiles_, method_.tile_rows);
    for (size_t level = 2; level < nest_.depth; ++level) {
      move(nest_.loops[level], number % nest_.loops[level].size);
      number /= nest_.loops[level].size;
    }
    return panel;
  }

  int64_t index_at(const Dims& position) const {
    int64_t offset = 0;
    for (size_t axis = 0; axis < position.size(); ++axis) {
      offset += position[axis] * problem_.loops[axis].index;
    }
    return problem_.index_size == 4 ? reinterpret_cast<const int32_t*>(whole_.index)[offset]
                                    : reinterpret_cast<const int64_t*>(whole_.index)[offset];
  }

  bool step(Dims& position) const {
    for (size_t axis = position.size(); axis-- > 0;) {
      const Loop& loop = problem_.loops[axis];
      if (loop.index != 0 && ++position[axis] < loop.size) return true;
      position[axis] = 0;
    }
    return false;
  }

  // Searches again in row-major order, so that the report does not depend on thread timing.
  std::optional<Error> failure() const override {
    if (!met_bad_index_) return std::nullopt;
    return fault(describe_bad_index());
  }

  std::string describe_bad_index() const {
    const int64_t size = problem_.axis_size;
    const int64_t lowest = problem_.wraps_negative ? -size : 0;
    Dims position(problem_.rank, 0);
    do {
      const int64_t value = index_at(position);
      if (value >= lowest && value < size) continue;
      return concat("index", position, " is ", value, ", but axis ", problem_.axis, " has size ",
                    size, ". Device indices must lie in [0, ", size - 1, "]");
    } while (step(position));
    return "an index was out of range, and was overwritten while the operator ran";
  }

  GatherProblem problem_;
  Nest nest_;
  Panel whole_;
  int64_t chunk_elements_;
  Method method_;
  int64_t row_tiles_;
  int64_t column_tiles_;
  int64_t tiles_;
  int64_t tiles_per_chunk_;
  std::atomic<bool> met_bad_index_{false};
};

}  // namespace

std::unique_ptr<Work> new_gather_work(const char* name, const GatherProblem& problem,
                                      const std::byte* self, const std::byte* index,
                                      std::byte* out) {
  return std::make_unique<GatherWork>(name, problem, self, index, out);
}

}  // namespace emu
