#include "ops/families/gather_kernels.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>

#include "ops/families/gather_rows.h"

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

  bool strided(IndexRule rule) const {
    for (int64_t row = 0; row < rows.size; ++row) {
      const T* from = self + row * rows.self;
      const Index* picks = index + row * rows.index;
      T* to = out + row * rows.out;
      for (int64_t column = 0; column < columns.size; ++column) {
        int64_t at = picks[column * columns.index];
        if (at < 0 && rule.wraps_negative) at += size;
        if (!is_valid(at) && !rule.gives_zeros) return false;
        to[column * columns.out] = is_valid(at) ? from[column * columns.self + at * stride] : T{};
      }
    }
    return true;
  }

  bool strided_in_range() const { return strided({}); }

  // Columns run along the gathered axis: each row is a lookup in one line of self.
  bool along() const { return stride == 1 ? look_up_rows(1) : look_up_rows(stride); }

  bool look_up_rows(int64_t step) const {
    const T* from = self;
    const Index* picks = index;
    T* to = out;
    for (int64_t row = rows.size; row > 0; --row) {
      if (!look_up<0>(to, from, picks, columns.size, step)) return false;
      from += rows.self, picks += rows.index, to += rows.out;
    }
    return true;
  }

  // The same where most of each line is read. The next line streams in while this one is used.
  bool along_dense() const {
    constexpr int64_t kBatch = 8;
    const int64_t share = (size * kBatch + columns.size - 1) / columns.size;
    for (int64_t row = 0; row < rows.size; ++row) {
      const T* from = self + row * rows.self;
      const Index* picks = index + row * rows.index;
      T* to = out + row * rows.out;
      int64_t done = 0;
      for (int64_t fetched = 0; done + kBatch <= columns.size; done += kBatch, fetched += share) {
        prefetch_run(from, rows.self + fetched, share);
        if (!look_up<0>(to + done, from, picks + done, kBatch, 1)) return false;
      }
      if (!look_up<0>(to + done, from, picks + done, columns.size - done, 1)) return false;
    }
    return true;
  }

  // Columns run across the gathered axis. Where a row's indices agree, it is one plain copy.
  bool across() const {
    constexpr int64_t kAhead = 8;
    const int64_t fetched = std::min(columns.size, 4 * kPerLine);  // The CPU fetches the rest.
    const auto fetch = [&](int64_t row) {
      if (row >= rows.size) return;
      prefetch_run(self + row * rows.self, scaled(index[row * rows.index]), fetched);
    };
    for (int64_t row = 0; row < kAhead; ++row) fetch(row);
    for (int64_t row = 0; row < rows.size; ++row) {
      const T* from = self + row * rows.self;
      const Index* picks = index + row * rows.index;
      T* to = out + row * rows.out;
      const Index first = picks[0];
      if (all_equal(picks, first)) {
        fetch(row + kAhead);
        // That fetch reads a later row's index, which must not have to wait for memory itself.
        prefetch_run(picks, 2 * kAhead * rows.index, std::min<int64_t>(columns.size, 128));
        if (!is_valid(first)) return false;
        copy_row(to, from + first * stride);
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

  // Short rows of whole lines are not worth a call.
  void copy_row(T* to, const T* from) const {
    if (columns.size % kPerLine != 0 || columns.size > 32 * kPerLine) {
      std::memmove(to, from, columns.size * sizeof(T));
      return;
    }
    using Half = char __attribute__((vector_size(kLine / 2), aligned(1), may_alias));
    for (int64_t line = 0; line < columns.size; line += kPerLine) {
      const Half* source = reinterpret_cast<const Half*>(from + line);
      const Half low = source[0], high = source[1];
      reinterpret_cast<Half*>(to + line)[0] = low;
      reinterpret_cast<Half*>(to + line)[1] = high;
    }
  }

  bool all_equal(const Index* picks, Index first) const {
    if (picks[columns.size - 1] != first) return false;
    Index differences = 0;
    for (int64_t i = 0; i < columns.size; ++i) differences |= picks[i] ^ first;
    return differences == 0;
  }

  static constexpr int64_t kStrip = kPerLine;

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

template <class T, class Index, bool kPastCache>
bool whole_rows(const Panel& panel) {
  return copy_rows(panel, sizeof(T), sizeof(Index), kPastCache);
}

template <class T, class Index>
Method choose(const Panel& panel, int64_t tile_elements, bool avx2) {
  using K = Kernels<T, Index>;
  const Loop &rows = panel.rows, &columns = panel.columns;
  Method method;
  method.fast = portable<K, &K::strided_in_range>;
  method.careful = [](const Panel& part, IndexRule rule) { return K(part).strided(rule); };
  method.tile_columns = std::min(columns.size, tile_elements);
  method.tile_rows = std::min(rows.size, tile_elements / method.tile_columns);
  if (columns.out != 1) return method;

  if (columns.self == 0 && columns.index == 1) {
    const bool is_dense = rows.self != 0 && panel.axis_stride == 1 && columns.size >= 32 &&
                          panel.axis_size / K::kPerLine <= method.tile_columns / 2;
    method.fast = is_dense ? portable<K, &K::along_dense> : portable<K, &K::along>;
  }
  if (columns.self == 1 && columns.index == 1) method.fast = compiled<K, &K::across>(avx2);
  if (columns.self == 1 && columns.index == 0) {
    method.fast = overflows_cache(panel, sizeof(T)) ? whole_rows<T, Index, true>
                                                    : whole_rows<T, Index, false>;
  }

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

template <class Index>
auto chooser(size_t item_size) {
  if (item_size == 1) return choose<uint8_t, Index>;
  if (item_size == 2) return choose<uint16_t, Index>;
  if (item_size == 4) return choose<uint32_t, Index>;
  return item_size == 8 ? choose<uint64_t, Index> : choose<std::array<uint64_t, 2>, Index>;
}

}  // namespace

Method choose_method(const Panel& panel, size_t item_size, size_t index_size, int64_t tile_elements,
                     bool avx2) {
  const auto choose = index_size == 4 ? chooser<int32_t>(item_size) : chooser<int64_t>(item_size);
  return choose(panel, tile_elements, avx2);
}

}  // namespace emu
