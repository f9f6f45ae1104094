#include "ops/loops.h"

#include <utility>

#include "device/settings.h"
#include "ops/layout.h"

namespace emu {
namespace {

bool continues(const Loop& inner, const Loop& outer) {
  return outer.self == saturating_multiply(inner.self, inner.size) &&
         outer.index == saturating_multiply(inner.index, inner.size) &&
         outer.out == saturating_multiply(inner.out, inner.size);
}

}  // namespace

void Nest::add(const Loop& loop) {
  if (loop.size == 1) return;
  size_t place = depth_++;
  for (; place > 0 && loops_[place - 1].out > loop.out; --place) loops_[place] = loops_[place - 1];
  loops_[place] = loop;
}

void Nest::merge() {
  size_t kept = 0;
  for (size_t next = 0; next < depth_; ++next) {
    if (kept > 0 && continues(loops_[kept - 1], loops_[next])) {
      loops_[kept - 1].size = saturating_multiply(loops_[kept - 1].size, loops_[next].size);
    } else {
      loops_[kept++] = loops_[next];
    }
  }
  std::fill(loops_.begin() + kept, loops_.begin() + depth_, Loop{});
  depth_ = kept;
}

int64_t Nest::row_count() const {
  int64_t count = 1;
  for (size_t level = 1; level < depth_; ++level) {
    count = saturating_multiply(count, loops_[level].size);
  }
  return count;
}

Tile Nest::row(int64_t number) const {
  Tile row{Loop{}, columns()};
  for (size_t level = 1; level < depth_; number /= loops_[level++].size) {
    row.advance(loops_[level], number % loops_[level].size);
  }
  return row;
}

int64_t Nest::chunk_elements() const {
  const int64_t elements = saturating_multiply(row_count(), columns().size);
  return std::clamp<int64_t>(elements / (8 * settings().threads), 2048, kMostChunkElements);
}

void TiledWork::cut(const Nest& nest, int64_t tile_rows, int64_t tile_columns) {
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

void TiledWork::run(size_t chunk) noexcept {
  const int64_t first = chunk * tiles_per_chunk_;
  for (int64_t number = first; number < std::min(first + tiles_per_chunk_, tiles_); ++number) {
    if (!run_tile(tile(number))) return cancel();
  }
}

void TiledWork::trace(check::Footprint& footprint) const {
  for (int64_t number = 0; number < tiles_; ++number) {
    Tile row = tile(number);
    for (int64_t left = std::exchange(row.rows.size, 1); left > 0; --left) {
      if (!trace_row(row, footprint)) return;
      row.advance(row.rows, 1);
    }
  }
}

Tile TiledWork::tile(int64_t number) const {
  Tile tile{nest_->rows(), nest_->columns()};
  const auto narrow = [&](Loop& loop, int64_t tiles, int64_t tile_size) {
    const int64_t start = number % tiles * tile_size;
    tile.advance(loop, start);
    loop.size = std::min(tile_size, loop.size - start);
    number /= tiles;
  };
  narrow(tile.columns, column_tiles_, tile_columns_);
  narrow(tile.rows, row_tiles_, tile_rows_);
  for (size_t level = 2; level < nest_->depth_; ++level) {
    const Loop& loop = nest_->loops_[level];
    tile.advance(loop, number % loop.size);
    number /= loop.size;
  }
  return tile;
}

}  // namespace emu
