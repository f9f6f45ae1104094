#include "ops/gather_kernels.h"

#include <algorithm>
#include <cstring>

namespace emu {
namespace {

template <class T, class Index>
bool gather_strided(const Panel& panel, bool wraps_negative) {
  const auto [rows, columns] = std::pair(panel.rows, panel.columns);
  const int64_t size = panel.axis_size, stride = panel.axis_stride;
  for (int64_t row = 0; row < rows.size; ++row) {
    const T* self = reinterpret_cast<const T*>(panel.self) + row * rows.self;
    const Index* index = reinterpret_cast<const Index*>(panel.index) + row * rows.index;
    T* out = reinterpret_cast<T*>(panel.out) + row * rows.out;
    for (int64_t column = 0; column < columns.size; ++column) {
      int64_t at = index[column * columns.index];
      if (at < 0 && wraps_negative) at += size;
      if (at < 0 || at >= size) return false;
      out[column * columns.out] = self[column * columns.self + at * stride];
    }
  }
  return true;
}

template <class T, class Index>
Method choose(const Panel& panel, bool) {
  const int64_t columns = std::min(panel.columns.size, kChunkElements);
  return {[](const Panel& p) { return gather_strided<T, Index>(p, false); },
          gather_strided<T, Index>, std::min(panel.rows.size, kChunkElements / columns), columns};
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
