// Operators as nests of loops over strided tensors, cut into tiles that threads share.
#pragma once

#include <array>

#include "device/work.h"

namespace emu {

constexpr size_t kMaxRank = 8;
// Work on so few elements is over before another thread could be woken for it.
constexpr int64_t kSmallElements = 4096;
constexpr int64_t kMostChunkElements = 32768;

inline int64_t divide_up(int64_t value, int64_t step) { return (value - 1) / step + 1; }

// How often a loop runs, and how many elements each round moves in each tensor.
struct Loop {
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

// The same positions in as few loops as possible, walking `out` from front to back.
class Nest {
 public:
  void add(const Loop& loop);
  // Call after the last `add`.
  void merge();

  const Loop& columns() const { return loops_[0]; }
  const Loop& rows() const { return loops_[1]; }
  // The runs of the innermost loop, counted through all the others.
  int64_t row_count() const;
  Tile row(int64_t number) const;
  // Enough chunks to keep the threads level, each large enough to be worth handing out.
  int64_t chunk_elements() const;

 private:
  friend class TiledWork;

  std::array<Loop, 2 * kMaxRank>
      loops_;  // Innermost first. An index's axes can join those of self.
  size_t depth_ = 0;
};

class TiledWork : public Work {
 public:
  void trace(check::Footprint& footprint) const override;

 protected:
  using Work::Work;

  // `nest` must live as long as this.
  void cut(const Nest& nest, int64_t tile_rows, int64_t tile_columns);

 private:
  // Returning false cancels the rest.
  virtual bool run_tile(const Tile& tile) noexcept = 0;
  // `row` has one row. Returning false leaves out the rest.
  virtual bool trace_row(const Tile& row, check::Footprint& footprint) const = 0;

  void run(size_t chunk) noexcept final;
  Tile tile(int64_t number) const;

  const Nest* nest_;
  int64_t tile_rows_;
  int64_t tile_columns_;
  int64_t row_tiles_;
  int64_t column_tiles_;
  int64_t tiles_;
  int64_t tiles_per_chunk_;
};

}  // namespace emu
