#include "ops/families/gather_rows.h"

#include <cstring>

#include "ops/families/cache_lines.h"

namespace emu {
namespace {

// A longer row is worth a call of memmove.
constexpr int64_t kLongRow = 32 * kLineBytes;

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
  for (int64_t at = 0; at < bytes - kLineBytes; at += kLineBytes)
    copy_short<kLineBytes / 2>(to + at, from + at, kLineBytes);
  copy_short<kLineBytes / 2>(to + bytes - kLineBytes, from + bytes - kLineBytes, kLineBytes);
}

void copy_long(std::byte* to, const std::byte* from, int64_t bytes) {
  std::memmove(to, from, bytes);
}

template <class Cpu>
void stream_lines(std::byte* to, const std::byte* from, int64_t bytes) {
  for (int64_t at = 0; at < bytes; at += kLineBytes) Cpu::stream(to + at, from + at);
}

template <class Index, void (*kCopy)(std::byte*, const std::byte*, int64_t)>
bool copy_each(const Panel& panel, int64_t item_size) {
  const int64_t bytes = panel.columns.size * item_size, stride = panel.axis_stride * item_size;
  const int64_t self_step = panel.rows.self * item_size, out_step = panel.rows.out * item_size;
  const int64_t rows = panel.rows.size, index_step = panel.rows.index;
  const uint64_t size = panel.axis_size;
  // The CPU fetches the rest of a long row by itself.
  const int64_t fetched = std::min(bytes, 4 * kLineBytes), ahead = bytes > kLineBytes ? 8 : 24;
  const auto* picks = reinterpret_cast<const Index*>(panel.index);
  const std::byte* self = panel.self;
  std::byte* out = panel.out;
  const auto fetch = [&](int64_t later) {
    const uint64_t at = picks[later * index_step];
    prefetch_run(self, later * self_step + at * stride, fetched);
  };
  for (int64_t row = 1; row < std::min(ahead, rows); ++row) fetch(row);
  for (int64_t row = 0; row < rows;
       ++row, picks += index_step, self += self_step, out += out_step) {
    if (row + ahead < rows) fetch(ahead);
    const int64_t at = *picks;
    if (uint64_t(at) >= size) return false;
    kCopy(out, self + at * stride, bytes);
  }
  return true;
}

template <class Index>
bool copy_by_length(const Panel& panel, int64_t item_size) {
  const int64_t bytes = panel.columns.size * item_size;
  if (bytes > kLongRow) return copy_each<Index, copy_long>(panel, item_size);
  if (bytes > 64) return copy_each<Index, copy_lines>(panel, item_size);
  if (bytes > 32) return copy_each<Index, copy_short<32>>(panel, item_size);
  if (bytes > 16) return copy_each<Index, copy_short<16>>(panel, item_size);
  if (bytes > 8) return copy_each<Index, copy_short<8>>(panel, item_size);
  if (bytes > 4) return copy_each<Index, copy_short<4>>(panel, item_size);
  if (bytes > 2) return copy_each<Index, copy_short<2>>(panel, item_size);
  return copy_each<Index, copy_short<1>>(panel, item_size);
}

template <class Index>
bool stream_each(const Panel& panel, int64_t item_size) {
  return for_cpu(settings().simd, [&](auto cpu) {
    using Cpu = decltype(cpu);
    return Cpu::template run<copy_each<Index, stream_lines<Cpu>>, const Panel&>(panel, item_size);
  });
}

}  // namespace

bool copy_rows(const Panel& panel, size_t item_size, size_t index_size) {
  return (index_size == 4 ? copy_by_length<int32_t> : copy_by_length<int64_t>)(panel, item_size);
}

bool stream_rows(const Panel& panel, size_t item_size, size_t index_size) {
  return (index_size == 4 ? stream_each<int32_t> : stream_each<int64_t>)(panel, item_size);
}

}  // namespace emu
