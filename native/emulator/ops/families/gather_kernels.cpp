#include "ops/families/gather_kernels.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>
#include <type_traits>

#include "ops/families/cache_lines.h"
#include "ops/families/gather_rows.h"

namespace emu {
namespace {

// Fixed figures, because virtual machines report the whole host's cache.
constexpr int64_t kCacheBytes = 512 << 10;
constexpr int64_t kMostCachedResult = 4 << 20;

// In place of a CPU's struct: the result stays in the cache.
struct Cached {};

// A panel with its types. The kernels are its members. Those with a `Writer` stream their lines
// with that CPU's instructions, unless it is `Cached`.
template <class T, class Index>
struct Kernels {
  static constexpr int64_t kPerLine = kLineBytes / sizeof(T);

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

  // The same for a few picks from each line of a large table, where each is a miss of the cache.
  bool along_sparse() const {
    const int64_t ahead = divide_up(128, columns.size);
    const T* from = self;
    const Index* picks = index;
    T* to = out;
    for (int64_t left = rows.size; left > 0; --left) {
      const int64_t lead = left > ahead ? ahead : 0;
      const T* later_from = from + lead * rows.self;
      const Index* later_picks = picks + lead * rows.index;
      const auto pick = [&](int64_t i) {
        prefetch(later_from, later_picks[i]);
        return look_up<0>(to + i, from, picks + i, 1, 1);
      };
      int64_t done = 0;
      for (; done + 4 <= columns.size; done += 4) {
        if (!(pick(done) && pick(done + 1) && pick(done + 2) && pick(done + 3))) return false;
      }
      for (; done < columns.size; ++done) {
        if (!pick(done)) return false;
      }
      from += rows.self, picks += rows.index, to += rows.out;
    }
    return true;
  }

  // The same where most of each line is read. The next line streams in while this one is used.
  template <class Writer>
  bool along_dense() const {
    constexpr int64_t kBatch = std::is_same_v<Writer, Cached> ? 8 : kPerLine;
    const int64_t share = divide_up(size * kBatch, columns.size);
    for (int64_t row = 0; row < rows.size; ++row) {
      const T* from = self + row * rows.self;
      const Index* picks = index + row * rows.index;
      T* to = out + row * rows.out;
      int64_t done = 0;
      for (int64_t fetched = 0; done + kBatch <= columns.size; done += kBatch, fetched += share) {
        prefetch_run(from, rows.self + fetched, share);
        if (!look_up_batch<Writer, 0, kBatch>(to + done, from, picks + done, 1)) return false;
      }
      if (!look_up<0>(to + done, from, picks + done, columns.size - done, 1)) return false;
    }
    return true;
  }

  // Columns run across the gathered axis. Where a row's indices agree, it is one plain copy.
  template <class Writer>
  bool across() const {
    constexpr int64_t kAhead = 8;
    const int64_t fetched = std::min(columns.size, 8 * kPerLine);  // The CPU fetches the rest.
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
        copy_row<Writer>(to, from + first * stride);
      } else if (!look_up<1>(to, from, picks, columns.size, stride)) {
        return false;
      }
    }
    return true;
  }

  // The same for a narrow strip of a table too large for the cache. In the table the strip's lines
  // are far apart and evict each other, so they are packed together first.
  template <class Writer>
  bool across_packed() const {
    constexpr int64_t kAhead = 16;
    struct alignas(kLineBytes) Line {
      T items[kPerLine];
    };
    const int64_t lines = columns.size / kPerLine, width = lines * kPerLine;
    const std::unique_ptr<Line[]> packed(new (std::nothrow) Line[lines * size]);
    if (!packed || width != columns.size) return across<Cached>();
    for (int64_t at = 0; at < size; ++at) {
      for (int64_t line = 0; line < lines; ++line) {
        prefetch(self, (at + kAhead) * stride + line * kPerLine);
        std::memcpy(&packed[line * size + at], self + at * stride + line * kPerLine, kLineBytes);
      }
    }
    for (int64_t row = 0; row < rows.size; ++row) {
      for (int64_t line = 0; line < lines; ++line) {
        const Index* picks = index + row * rows.index + line * kPerLine;
        T* to = out + row * rows.out + line * kPerLine;
        prefetch_run(picks, kAhead * rows.index, kPerLine);
        if (std::is_same_v<Writer, Cached>) prefetch(to, kAhead * rows.out);
        const T* from = reinterpret_cast<const T*>(&packed[line * size]);
        if (!look_up_batch<Writer, 1, kPerLine>(to, from, picks, kPerLine)) return false;
      }
    }
    return true;
  }

  // A batch that is streamed is one line.
  template <class Writer, int kColumnStep, int64_t kCount>
  bool look_up_batch(T* to, const T* from, const Index* picks, int64_t step) const {
    if constexpr (std::is_same_v<Writer, Cached>) {
      return look_up<kColumnStep>(to, from, picks, kCount, step);
    } else {
      alignas(kLineBytes) T line[kCount];
      if (!look_up<kColumnStep>(line, from, picks, kCount, step)) return false;
      Writer::stream(to, line);
      return true;
    }
  }

  template <int kColumnStep>
  bool look_up(T* to, const T* from, const Index* picks, int64_t count, int64_t step) const {
#pragma GCC unroll 16
    for (int64_t i = 0; i < count; ++i) {
      const int64_t at = picks[i];
      if (!is_valid(at)) return false;
      to[i] = from[at * step + i * kColumnStep];
    }
    return true;
  }

  template <class Writer>
  void copy_row(T* to, const T* from) const {
    if constexpr (!std::is_same_v<Writer, Cached>) {
      for (int64_t at = 0; at < columns.size; at += kPerLine) Writer::stream(to + at, from + at);
      return;
    }
    // Short rows of whole lines are not worth a call.
    if (columns.size % kPerLine != 0 || columns.size > 32 * kPerLine) {
      std::memmove(to, from, columns.size * sizeof(T));
      return;
    }
    using Half = char __attribute__((vector_size(kLineBytes / 2), aligned(1), may_alias));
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

  const T* const self;
  const Index* const index;
  T* const out;
  const Loop rows;
  const Loop columns;
  const int64_t size;
  const int64_t stride;
};

using Kernel = bool (*)(const Panel&);

template <class K, bool (K::*kKernel)() const>
bool call(const Panel& panel) {
  return (K(panel).*kKernel)();
}

template <class K, bool (K::*kKernel)() const, class Cpu = BaselineCpu>
constexpr Kernel compiled = Cpu::template run<call<K, kKernel>, const Panel&>;

template <class T, class Index, bool (*kRows)(const Panel&, size_t, size_t)>
bool whole_rows(const Panel& panel) {
  return kRows(panel, sizeof(T), sizeof(Index));
}

template <class T, class Index>
void choose_along(const Panel& panel, Method& method, Simd simd) {
  using K = Kernels<T, Index>;
  const Loop &rows = panel.rows, &columns = panel.columns;
  method.fast = compiled<K, &K::along>;
  if (rows.self == 0 || panel.axis_stride != 1) return;
  if (columns.size >= 32 && panel.axis_size / K::kPerLine <= method.tile_columns / 2) {
    method.fast = compiled<K, &K::template along_dense<Cached>>;
    if constexpr (sizeof(T) >= 4) {
      method.streamed = for_cpu(simd, [](auto cpu) {
        return compiled<K, &K::template along_dense<decltype(cpu)>, decltype(cpu)>;
      });
    }
  } else if (columns.size <= 256 &&
             saturating_multiply(rows.size, rows.self) > kCacheBytes / int64_t{sizeof(T)}) {
    method.fast = compiled<K, &K::along_sparse>;
  }
}

template <class T, class Index>
void choose_across(const Panel& panel, Method& method, Simd simd) {
  using K = Kernels<T, Index>;
  const Loop &rows = panel.rows, &columns = panel.columns;
  constexpr int64_t kMostPackedLines = (8 << 20) / kLineBytes;
  const bool packing_pays = rows.self == 0 && columns.size >= 2 * K::kPerLine &&
                            panel.axis_size <= kMostPackedLines &&
                            2 * rows.size >= panel.axis_size &&
                            columns.size > kCacheBytes / int64_t{sizeof(T)} / panel.axis_size;
  if (!packing_pays) {
    for_cpu(simd, [&](auto cpu) {
      using Cpu = decltype(cpu);
      method.fast = compiled<K, &K::template across<Cached>, Cpu>;
      method.streamed = compiled<K, &K::template across<Cpu>, Cpu>;
    });
    return;
  }
  method.fast = compiled<K, &K::template across_packed<Cached>>;
  if constexpr (sizeof(T) >= 4) {
    method.streamed = for_cpu(simd, [](auto cpu) {
      return compiled<K, &K::template across_packed<decltype(cpu)>, decltype(cpu)>;
    });
  }
  // A CPU fetches neighbouring lines together. So strips are wider if there are enough for the
  // threads, and if one still fits the cache.
  const int64_t lines = std::min<int64_t>(columns.size / K::kPerLine / (2 * settings().threads),
                                          2 * kCacheBytes / kLineBytes / panel.axis_size);
  method.tile_columns = K::kPerLine * std::clamp<int64_t>(lines, 1, 4);
  method.tile_rows = std::min(rows.size, 8 * panel.axis_size);
}

template <class T, class Index>
Method choose(const Panel& panel, int64_t tile_elements, Simd simd) {
  using K = Kernels<T, Index>;
  const Loop &rows = panel.rows, &columns = panel.columns;
  Method method;
  method.fast = compiled<K, &K::strided_in_range>;
  method.careful = [](const Panel& part, IndexRule rule) { return K(part).strided(rule); };
  method.tile_columns = std::min(columns.size, tile_elements);
  method.tile_rows = std::min(rows.size, tile_elements / method.tile_columns);
  if (columns.out != 1) return method;

  if (columns.self == 0 && columns.index == 1) choose_along<T, Index>(panel, method, simd);
  if (columns.self == 1 && columns.index == 1) choose_across<T, Index>(panel, method, simd);
  if (columns.self == 1 && columns.index == 0) {
    method.fast = whole_rows<T, Index, copy_rows>;
    method.streamed = whole_rows<T, Index, stream_rows>;
  }
  const int64_t elements = saturating_multiply(rows.size, columns.size);
  if (elements <= kMostCachedResult / int64_t{sizeof(T)}) method.streamed = nullptr;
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
                     Simd simd) {
  const auto choose = index_size == 4 ? chooser<int32_t>(item_size) : chooser<int64_t>(item_size);
  return choose(panel, tile_elements, simd);
}

}  // namespace emu
