#include "ops/gather_kernels.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>

namespace emu {
namespace {

constexpr int64_t kLine = 64;

// Takes the address as a number, since it may come from an index that is not yet checked.
template <class T>
void prefetch(const T* base, int64_t elements) {
  const auto address = reinterpret_cast<uintptr_t>(base) + uintptr_t(elements) * sizeof(T);
  __builtin_prefetch(reinterpret_cast<const void*>(address));
}

template <class T>
void prefetch_run(const T* base, int64_t first, int64_t count) {
  constexpr int64_t step = kLine / sizeof(T);
  for (int64_t i = 0; i < count; i += step) prefetch(base, uint64_t(first) + i);
}

// A panel with its types. The kernels are its members.
template <class T, class Index>
struct Kernels {
  static constexpr int64_t kPerLine = kLine / sizeof(T);

  explicit Kernels(const Panel& panel)
      : self(reinterpret_cast<const T*>(panel.self)),
        index(reinterpret_cast<const Index*>(panel.index)),
        out(reinterpret_cast<T*>(panel.out)),
        rows(panel.rows),
        columns(panel.columns),
        size(panel.axis_size),
        stride(panel.axis_stride) {}

  bool is_valid(int64_t at) const { return uint64_t(at) < uint64_t(size); }
  int64_t scaled(int64_t at) const { return uint64_t(at) * stride; }

  bool strided(bool wraps_negative) const {
    for (int64_t row = 0; row < rows.size; ++row) {
      const T* from = self + row * rows.self;
      const Index* picks = index + row * rows.index;
      T* to = out + row * rows.out;
      for (int64_t column = 0; column < columns.size; ++column) {
        int64_t at = picks[column * columns.index];
        if (at < 0 && wraps_negative) at += size;
        if (!is_valid(at)) return false;
        to[column * columns.out] = from[column * columns.self + at * stride];
      }
    }
    return true;
  }

  bool strided_in_range() const { return strided(false); }

  // Columns run along the gathered axis: each row is a lookup in one line of self.
  bool along() const {
    // A row that is mostly read streams in ahead. Of any other, only the picks are fetched.
    const bool streams = stride == 1 && columns.size * kPerLine >= 2 * size;
    const int64_t ahead = rows.self == 0 ? 0 : streams ? 1 : (47 + columns.size) / columns.size;
    for (int64_t row = 0; row < rows.size; ++row) {
      const T* from = self + row * rows.self;
      const Index* picks = index + row * rows.index;
      T* to = out + row * rows.out;
      if (!streams && ahead && columns.size <= 64 && row + ahead < rows.size) {
        for (int64_t column = 0; column < columns.size; ++column) {
          prefetch(from, uint64_t(ahead * rows.self) + scaled(picks[ahead * rows.index + column]));
        }
      }
      int64_t column = 0;
      if (streams && ahead) {
        const int64_t share = (size * 8 + columns.size - 1) / columns.size;
        for (int64_t fetched = 0; column + 8 <= columns.size; column += 8, fetched += share) {
          prefetch_run(from, rows.self + fetched, share);
          if (!look_up<0>(to + column, from, picks + column, 8, 1)) return false;
        }
      }
      if (!look_up<0>(to + column, from, picks + column, columns.size - column, stride))
        return false;
    }
    return true;
  }

  // Columns run across the gathered axis. Where a row's indices agree, it is one plain copy.
  bool across() const {
    const int64_t fetched = std::min(columns.size, 16 * kPerLine);
    const int64_t ahead = std::max<int64_t>(32 * kPerLine / std::max(fetched, kPerLine), 2);
    const auto fetch = [&](int64_t row) {
      if (row >= rows.size) return;
      prefetch_run(self + row * rows.self, scaled(index[row * rows.index]), fetched);
    };
    for (int64_t row = 0; row < ahead; ++row) fetch(row);
    for (int64_t row = 0; row < rows.size; ++row) {
      const T* from = self + row * rows.self;
      const Index* picks = index + row * rows.index;
      T* to = out + row * rows.out;
      const Index first = picks[0];
      if (columns.index == 0 || all_equal(picks, first)) {
        fetch(row + ahead);
        if (!is_valid(first)) return false;
        std::memmove(to, from + first * stride, columns.size * sizeof(T));
      } else if (!look_up<1>(to, from, picks, columns.size, stride)) {
        return false;
      }
    }
    return true;
  }

  // The same for a narrow strip of a table too large for the cache. In the table the strip's lines
  // are far apart and evict each other, so they are packed together first.
  bool across_packed() const {
    constexpr int64_t kAhead = 16;
    const std::unique_ptr<T[]> packed(new (std::nothrow) T[size * kStrip]);
    if (!packed || columns.size != kStrip) return across();
    for (int64_t at = 0; at < size; ++at) {
      prefetch_run(self, (at + kAhead) * stride, kStrip);
      std::memcpy(&packed[at * kStrip], self + at * stride, kStrip * sizeof(T));
    }
    for (int64_t row = 0; row < rows.size; ++row) {
      prefetch_run(index, (row + kAhead) * rows.index, kStrip);
      prefetch_run(out, (row + kAhead) * rows.out, kStrip);
      if (!look_up<1>(out + row * rows.out, packed.get(), index + row * rows.index, kStrip,
                      kStrip)) {
        return false;
      }
    }
    return true;
  }

  template <int kColumnStep>
  bool look_up(T* to, const T* from, const Index* picks, int64_t count, int64_t step) const {
#pragma GCC unroll 8
    for (int64_t i = 0; i < count; ++i) {
      const int64_t at = picks[i];
      if (!is_valid(at)) return false;
      to[i] = from[at * step + i * kColumnStep];
    }
    return true;
  }

  bool all_equal(const Index* picks, Index first) const {
    if (picks[columns.size - 1] != first) return false;
    Index differences = 0;
    for (int64_t i = 0; i < columns.size; ++i) differences |= picks[i] ^ first;
    return differences == 0;
  }

  static constexpr int64_t kStrip = 1 * kPerLine;

  const T* const self;
  const Index* const index;
  T* const out;
  const Loop rows;
  const Loop columns;
  const int64_t size;
  const int64_t stride;
};

// Each kernel is compiled twice, with all that it calls inlined.
template <class K, bool (K::*kKernel)() const>
[[gnu::flatten]] bool portable(const Panel& panel) {
  return (K(panel).*kKernel)();
}

template <class K, bool (K::*kKernel)() const>
#ifdef __x86_64__
[[gnu::target("avx2")]]
#endif
[[gnu::flatten]] bool with_avx2(const Panel& panel) {
  return (K(panel).*kKernel)();
}

template <class K, bool (K::*kKernel)() const>
auto compiled(bool avx2) {
  return avx2 ? with_avx2<K, kKernel> : portable<K, kKernel>;
}

template <class T, class Index>
Method choose(const Panel& panel, bool avx2) {
  using K = Kernels<T, Index>;
  const Loop &rows = panel.rows, &columns = panel.columns;
  Method method;
  method.fast = portable<K, &K::strided_in_range>;
  method.careful = [](const Panel& part, bool wraps) { return K(part).strided(wraps); };
  method.tile_columns = std::min(columns.size, kChunkElements);
  method.tile_rows = std::min(rows.size, kChunkElements / method.tile_columns);
  if (columns.out != 1) return method;

  if (columns.self == 0 && columns.index == 1) method.fast = compiled<K, &K::along>(avx2);
  if (columns.self == 1 && columns.index <= 1) method.fast = compiled<K, &K::across>(avx2);

  constexpr int64_t kMostPackedLines = (8 << 20) / kLine, kCacheElements = (512 << 10) / sizeof(T);
  const bool packing_pays = columns.self == 1 && columns.index == 1 && rows.self == 0 &&
                            columns.size >= 2 * K::kStrip && panel.axis_size <= kMostPackedLines &&
                            2 * rows.size >= panel.axis_size &&
                            columns.size > kCacheElements / panel.axis_size;
  if (packing_pays) {
    method.fast = compiled<K, &K::across_packed>(avx2);
    method.tile_columns = K::kStrip;
    method.tile_rows = std::min(rows.size, 8 * panel.axis_size);
  }
  return method;
}

template <class T>
Method choose_for_item(const Panel& panel, size_t index_size, bool avx2) {
  return index_size == 4 ? choose<T, int32_t>(panel, avx2) : choose<T, int64_t>(panel, avx2);
}

}  // namespace

Method choose_method(const Panel& panel, size_t item_size, size_t index_size, bool avx2) {
  switch (item_size) {
    case 1:
      return choose_for_item<uint8_t>(panel, index_size, avx2);
    case 2:
      return choose_for_item<uint16_t>(panel, index_size, avx2);
    case 4:
      return choose_for_item<uint32_t>(panel, index_size, avx2);
    default:
      return choose_for_item<uint64_t>(panel, index_size, avx2);
  }
}

}  // namespace emu
