// Operators as nests of loops over strided tensors, cut into tiles that threads share.
#pragma once

#include <array>
#include <utility>

#include "device/settings.h"
#include "device/work.h"
#include "ops/framework/layout.h"

namespace emu {

constexpr size_t kMaxRank = 8;
// Work on so few elements is over before another thread could be woken for it.
constexpr int64_t kSmallElements = 4096;
constexpr int64_t kMostChunkElements = 32768;

inline int64_t divide_up(int64_t value, int64_t step) { return (value - 1) / step + 1; }

// How often a loop runs, and how many elements each round moves in each tensor.
struct Loop {
  int64_t output_step() const { return out; }
  // Whether the two can run as one.
  bool is_continued_by(const Loop& outer) const {
    return outer.self == saturating_multiply(self, size) &&
           outer.index == saturating_multiply(index, size) &&
           outer.out == saturating_multiply(out, size);
  }

  int64_t size = 1;
  int64_t self = 0;
  int64_t index = 0;  // The third tensor, whatever the operator calls it.
  int64_t out = 0;
};

// A piece of the inner two loops, and the element at which it starts in each tensor.
struct Tile {
  void advance(const Loop& loop, int64_t steps) {
    self += steps * loop.self;
    index += steps * loop.index;
    out += steps * loop.out;
  }

  Loop rows;
  Loop columns;
  int64_t self = 0;
  int64_t index = 0;
  int64_t out = 0;
};

// The same two for any number of tensors, which go by number. The last is an output.
template <size_t kTensors>
struct LoopOver {
  int64_t output_step() const { return steps.back(); }
  bool is_continued_by(const LoopOver& outer) const {
    for (size_t i = 0; i < kTensors; ++i) {
      if (outer.steps[i] != saturating_multiply(steps[i], size)) return false;
    }
    return true;
  }

  int64_t size = 1;
  std::array<int64_t, kTensors> steps{};
};

template <size_t kTensors>
struct TileOver {
  void advance(const LoopOver<kTensors>& loop, int64_t steps) {
    for (size_t i = 0; i < kTensors; ++i) first[i] += steps * loop.steps[i];
  }

  LoopOver<kTensors> rows;
  LoopOver<kTensors> columns;
  std::array<int64_t, kTensors> first{};
};

// The same positions in as few loops as possible, walking the output from front to back.
template <class Tile>
class NestOf {
 public:
  using Loop = decltype(Tile::rows);

  void add(const Loop& loop);
  // Call after the last `add`.
  void merge();

  const Loop& columns() const { return loops_[0]; }
  const Loop& rows() const { return loops_[1]; }
  // The runs of the innermost loop, counted through all the others.
  int64_t row_count() const;
  Tile row(int64_t number) const;
  int64_t size() const { return saturating_multiply(row_count(), columns().size); }
  // Calls `visit` with each piece of a row that lies in a range of positions.
  template <class Visit>
  void for_runs(int64_t first, int64_t end, Visit visit) const {
    while (first < end) {
      Tile run = row(first / columns().size);
      const int64_t column = first % columns().size;
      run.advance(columns(), column);
      first += run.columns.size = std::min(columns().size - column, end - first);
      visit(run);
    }
  }
  // The same with each position.
  template <class Visit>
  void for_each(int64_t first, int64_t end, Visit visit) const {
    for_runs(first, end, [&](Tile at) {
      for (int64_t left = at.columns.size; left > 0; --left, at.advance(at.columns, 1)) visit(at);
    });
  }
  // Enough chunks to keep the threads level, each large enough to be worth handing out.
  int64_t chunk_elements() const;

 private:
  template <class>
  friend class TiledWorkOf;

  std::array<Loop, 2 * kMaxRank>
      loops_;  // Innermost first. An index's axes can join those of self.
  size_t depth_ = 0;
};

template <class Tile>
class TiledWorkOf : public Work {
 public:
  void trace(check::Footprint& footprint) const override;

 protected:
  using Work::Work;

  // `nest` must live as long as this.
  void cut(const NestOf<Tile>& nest, int64_t tile_rows, int64_t tile_columns);

 private:
  // Returning false cancels the rest.
  virtual bool run_tile(const Tile& tile) noexcept = 0;
  // `row` has one row. Returning false leaves out the rest.
  virtual bool trace_row(const Tile& row, check::Footprint& footprint) const = 0;

  void run(size_t chunk) noexcept final;
  Tile tile(int64_t number) const;

  const NestOf<Tile>* nest_;
  int64_t tile_rows_;
  int64_t tile_columns_;
  int64_t row_tiles_;
  int64_t column_tiles_;
  int64_t tiles_;
  int64_t tiles_per_chunk_;
};

using Nest = NestOf<Tile>;
using TiledWork = TiledWorkOf<Tile>;

template <class Tile>
void NestOf<Tile>::add(const Loop& loop) {
  if (loop.size == 1) return;
  size_t place = depth_++;
  for (; place > 0 && loops_[place - 1].output_step() > loop.output_step(); --place) {
    loops_[place] = loops_[place - 1];
  }
  loops_[place] = loop;
}

template <class Tile>
void NestOf<Tile>::merge() {
  size_t kept = 0;
  for (size_t next = 0; next < depth_; ++next) {
    if (kept > 0 && loops_[kept - 1].is_continued_by(loops_[next])) {
      loops_[kept - 1].size = saturating_multiply(loops_[kept - 1].size, loops_[next].size);
    } else {
      loops_[kept++] = loops_[next];
    }
  }
  std::fill(loops_.begin() + kept, loops_.begin() + depth_, Loop{});
  depth_ = kept;
}

template <class Tile>
int64_t NestOf<Tile>::row_count() const {
  int64_t count = 1;
  for (size_t level = 1; level < depth_; ++level) {
    count = saturating_multiply(count, loops_[level].size);
  }
  return count;
}

template <class Tile>
Tile NestOf<Tile>::row(int64_t number) const {
  Tile row{Loop{}, columns()};
  for (size_t level = 1; level < depth_; number /= loops_[level++].size) {
    row.advance(loops_[level], number % loops_[level].size);
  }
  return row;
}

template <class Tile>
int64_t NestOf<Tile>::chunk_elements() const {
  return std::clamp<int64_t>(size() / (8 * settings().threads), 2048, kMostChunkElements);
}

template <class Tile>
void TiledWorkOf<Tile>::cut(const NestOf<Tile>& nest, int64_t tile_rows, int64_t tile_columns) {
  nest_ = &nest;
  tile_rows_ = tile_rows;
  tile_columns_ = tile_columns;
  row_tiles_ = divide_up(nest.rows().size, tile_rows);
  column_tiles_ = divide_up(nest.columns().size, tile_columns);
  tiles_ = saturating_multiply(row_tiles_, column_tiles_);
  for (size_t level = 2; level < nest.depth_; ++level) {
    tiles_ = saturating_multiply(tiles_, nest.loops_[level].size);
  }
  const int64_t tile_elements = tile_rows * tile_columns;
  tiles_per_chunk_ = std::max<int64_t>(nest.chunk_elements() / tile_elements, 1);
  divide(divide_up(tiles_, tiles_per_chunk_), tiles_ <= kSmallElements / tile_elements);
}

template <class Tile>
void TiledWorkOf<Tile>::run(size_t chunk) noexcept {
  const int64_t first = chunk * tiles_per_chunk_;
  for (int64_t number = first; number < std::min(first + tiles_per_chunk_, tiles_); ++number) {
    if (!run_tile(tile(number))) return cancel();
  }
}

template <class Tile>
void TiledWorkOf<Tile>::trace(check::Footprint& footprint) const {
  for (int64_t number = 0; number < tiles_; ++number) {
    Tile row = tile(number);
    for (int64_t left = std::exchange(row.rows.size, 1); left > 0; --left) {
      if (!trace_row(row, footprint)) return;
      row.advance(row.rows, 1);
    }
  }
}

template <class Tile>
Tile TiledWorkOf<Tile>::tile(int64_t number) const {
  Tile tile{nest_->rows(), nest_->columns()};
  const auto narrow = [&](auto& loop, int64_t tiles, int64_t tile_size) {
    const int64_t start = number % tiles * tile_size;
    tile.advance(loop, start);
    loop.size = std::min(tile_size, loop.size - start);
    number /= tiles;
  };
  narrow(tile.columns, column_tiles_, tile_columns_);
  narrow(tile.rows, row_tiles_, tile_rows_);
  for (size_t level = 2; level < nest_->depth_; ++level) {
    const auto& loop = nest_->loops_[level];
    tile.advance(loop, number % loop.size);
    number /= loop.size;
  }
  return tile;
}

}  // namespace emu
