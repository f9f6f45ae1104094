#include "ops/families/gather_rows.h"

#include <cstring>

#include "ops/framework/layout.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace emu {
namespace {

constexpr int64_t kLine = 64;
// A longer row is worth a call of memmove.
constexpr int64_t kLongRow = 32 * kLine;

// Copies from kPiece to 2 * kPiece bytes, in two pieces that may overlap.
template <int64_t kPiece>
void copy_short(std::byte* to, const std::byte* from, int64_t bytes) {
  std::byte head[kPiece], tail[kPiece];
  std::memcpy(head, from, kPiece);
  std::memcpy(tail, from + bytes - kPiece, kPiece);
  std::memcpy(to, head, kPiece);
  std::memcpy(to + bytes - kPiece, tail, kPiece);
}

void copy_lines(std::byte* to, const std::byte* from, int64_t bytes) {
  for (int64_t at = 0; at < bytes - kLine; at += kLine)
    copy_short<kLine / 2>(to + at, from + at, kLine);
  copy_short<kLine / 2>(to + bytes - kLine, from + bytes - kLine, kLine);
}

void copy_long(std::byte* to, const std::byte* from, int64_t bytes) {
  std::memmove(to, from, bytes);
}

#ifdef __SSE2__
// Writes whole lines past the cache, which saves reading them first.
void stream_lines(std::byte* to, const std::byte* from, int64_t bytes) {
  for (int64_t line = 0; line < bytes; line += kLine) {
    const auto* source = reinterpret_cast<const __m128i*>(from + line);
    auto* target = reinterpret_cast<__m128i*>(to + line);
    for (int i = 0; i < 4; ++i) _mm_stream_si128(target + i, _mm_loadu_si128(source + i));
  }
}
#endif

template <class Index, void (*kCopy)(std::byte*, const std::byte*, int64_t)>
bool copy_each(const Panel& panel, int64_t item_size) {
  const int64_t bytes = panel.columns.size * item_size, stride = panel.axis_stride * item_size;
  const int64_t self_step = panel.rows.self * item_size, out_step = panel.rows.out * item_size;
  const int64_t rows = panel.rows.size, index_step = panel.rows.index;
  const uint64_t size = panel.axis_size;
  // The CPU fetches the rest of a long row by itself.
  const int64_t fetched = std::min(bytes, 4 * kLine), ahead = bytes > kLine ? 8 : 24;
  const auto* picks = reinterpret_cast<const Index*>(panel.index);
  const std::byte* self = panel.self;
  std::byte* out = panel.out;
  for (int64_t row = 0; row < rows;
       ++row, picks += index_step, self += self_step, out += out_step) {
    if (row + ahead < rows) {
      // Formed as a number, since this index is not yet checked.
      const uintptr_t later = reinterpret_cast<uintptr_t>(self) + ahead * self_step +
                              uintptr_t(picks[ahead * index_step]) * stride;
      for (int64_t at = 0; at < fetched; at += kLine) {
        __builtin_prefetch(reinterpret_cast<const void*>(later + at));
      }
    }
    const int64_t at = *picks;
    if (uint64_t(at) >= size) return false;
    kCopy(out, self + at * stride, bytes);
  }
  return true;
}

template <class Index>
bool copy_by_length(const Panel& panel, int64_t item_size, [[maybe_unused]] bool past_cache) {
  const int64_t bytes = panel.columns.size * item_size;
#ifdef __SSE2__
  const auto edges = reinterpret_cast<intptr_t>(panel.out) | bytes | panel.rows.out * item_size;
  if (past_cache && edges % kLine == 0) {
    const bool done = copy_each<Index, stream_lines>(panel, item_size);
    _mm_sfence();
    return done;
  }
#endif
  if (bytes > kLongRow) return copy_each<Index, copy_long>(panel, item_size);
  if (bytes > 64) return copy_each<Index, copy_lines>(panel, item_size);
  if (bytes > 32) return copy_each<Index, copy_short<32>>(panel, item_size);
  if (bytes > 16) return copy_each<Index, copy_short<16>>(panel, item_size);
  if (bytes > 8) return copy_each<Index, copy_short<8>>(panel, item_size);
  if (bytes > 4) return copy_each<Index, copy_short<4>>(panel, item_size);
  if (bytes > 2) return copy_each<Index, copy_short<2>>(panel, item_size);
  return copy_each<Index, copy_short<1>>(panel, item_size);
}

}  // namespace

bool copy_rows(const Panel& panel, size_t item_size, size_t index_size, bool past_cache) {
  return (index_size == 4 ? copy_by_length<int32_t> : copy_by_length<int64_t>)(panel, item_size,
                                                                               past_cache);
}

bool overflows_cache(const Panel& panel, size_t item_size) {
  // A fixed figure, because virtual machines report the whole host's cache.
  constexpr int64_t kCacheBytes = 8 << 20;
  const int64_t elements = saturating_multiply(panel.rows.size, panel.columns.size);
  return saturating_multiply(elements, 2 * item_size) > kCacheBytes;
}

}  // namespace emu
