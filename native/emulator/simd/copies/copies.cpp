// Copies between GM and UB. They finish at once, in program order.
#include "pyacl/simd/runtime/copies.h"

#include <cstring>

#include "simd/state.h"

namespace pyacl::simd {
namespace {

constexpr uint32_t kMaxBursts = 4095;
constexpr uint32_t kMaxBurstBytes = (1 << 21) - 1;
constexpr int64_t kMaxUbGap = 65535;

void require_aligned_ends(const Copy& copy) {
  if (copy.route != Route::kUbToGm) require_aligned(copy.dst, copy.api, "destination");
  if (copy.route != Route::kGmToUb) require_aligned(copy.src, copy.api, "source");
}

void require_whole_gm_elements(const Copy& copy) {
  if (copy.route == Route::kUbToUb) return;
  const void* address = copy.route == Route::kGmToUb ? copy.src : copy.dst;
  if (reinterpret_cast<uintptr_t>(address) % copy.element_bytes) {
    fault("%s: the GM address %p is not aligned to its %u-byte elements. Use DataCopyPad", copy.api,
          address, copy.element_bytes);
  }
}

void require_burst_count(const Copy& copy, const Bursts& bursts) {
  if (bursts.count > kMaxBursts) {
    fault("%s: blockCount is %u, but at most %u. Split the copy", copy.api, bursts.count,
          kMaxBursts);
  }
}

// Announces one burst. It may write more than it reads, for padding.
inline void announce(const Copy& copy, const void* dst, size_t written, const void* src,
                     size_t read) {
  const bool in = copy.route == Route::kGmToUb, out = copy.route == Route::kUbToGm;
  const Pipe pipe = in ? Pipe::kMte2 : out ? Pipe::kMte3 : Pipe::kVector;
  access(in ? Space::kGm : Space::kUb, Access::kRead, pipe, src, read, copy.api);
  access(out ? Space::kGm : Space::kUb, Access::kWrite, pipe, dst, written, copy.api);
  if (is_observed()) {
    notify(&Observer::on_operand_piece, Access::kRead, copy.api, copy.src, src, read);
    notify(&Observer::on_operand_piece, Access::kWrite, copy.api, copy.dst, dst, written);
  }
}

void move(const Copy& copy, size_t count, size_t bytes, int64_t src_step, int64_t dst_step) {
  auto* dst = static_cast<uint8_t*>(copy.dst);
  auto* src = static_cast<const uint8_t*>(copy.src);
  for (size_t i = 0; i < count; ++i, dst += dst_step, src += src_step) {
    announce(copy, dst, bytes, src, bytes);
    if (copy.route == Route::kUbToUb) require_same_or_disjoint(dst, bytes, src, bytes, copy.api);
    std::memmove(dst, src, bytes);
    notify(&Observer::on_copied, dst, src, bytes);
  }
}

void fill(uint8_t* start, size_t bytes, const void* element, size_t size) {
  if (!element) {
    std::memset(start, kUbPoison, bytes);
    return;
  }
  // The size is a power of two.
  for (size_t i = 0; i < bytes; ++i)
    start[i] = static_cast<const uint8_t*>(element)[i & (size - 1)];
}

void move_in_padded(const Copy& copy, const Bursts& bursts, const Padding& padding) {
  const size_t size = copy.element_bytes, left = padding.left * size, right = padding.right * size;
  if (left > kBlockBytes || right > kBlockBytes) {
    fault("%s: the paddings are %zu and %zu bytes, but each may be at most 32", copy.api, left,
          right);
  }
  if (size == 8 && padding.value && *static_cast<const uint64_t*>(padding.value) != 0) {
    fault("%s: 64-bit elements can only be padded with 0", copy.api);
  }
  const size_t end = left + bursts.length, filled = round_up_to_block(end + right);
  auto* dst = static_cast<uint8_t*>(copy.dst);
  auto* src = static_cast<const uint8_t*>(copy.src);
  for (uint32_t i = 0; i < bursts.count; ++i) {
    announce(copy, dst, filled, src, bursts.length);
    std::memcpy(dst + left, src, bursts.length);
    if (is_observed()) {
      if (left || right) {
        notify(&Observer::on_filled, dst, filled, padding.value != nullptr);
      } else {
        notify(&Observer::on_derived, Range{dst, filled}, Range{src, size}, Range{});
      }
      notify(&Observer::on_copied, dst + left, src, bursts.length);
    }
    if (filled != bursts.length) {
      const void* filler = left || right ? padding.value : dst;
      fill(dst, left, filler, size);
      fill(dst + end, filled - end, filler, size);
    }
    src += bursts.length + bursts.src_gap;
    dst += filled + bursts.dst_gap * kBlockBytes;
  }
}

}  // namespace

void check_whole_blocks(const Copy& copy, uint64_t bytes) {
  if (bytes % kBlockBytes) notify(&Observer::on_truncated_copy, copy.api, bytes);
}

void copy_contiguous(const Copy& copy, uint64_t bytes) {
  check_whole_blocks(copy, bytes);
  if (bytes < kBlockBytes) return;
  require_aligned_ends(copy);
  require_whole_gm_elements(copy);
  move(copy, 1, bytes - bytes % kBlockBytes, 0, 0);
}

void copy_blocks(const Copy& copy, const Bursts& bursts) {
  if (bursts.count == 0 || bursts.length == 0) return;
  require_burst_count(copy, bursts);
  require_aligned_ends(copy);
  require_whole_gm_elements(copy);
  move(copy, bursts.count, bursts.length * kBlockBytes,
       (bursts.length + bursts.src_gap) * kBlockBytes,
       (bursts.length + bursts.dst_gap) * kBlockBytes);
}

void copy_bytes(const Copy& copy, const Bursts& bursts, const Padding& padding) {
  if (bursts.count == 0 || bursts.length == 0) return;
  require_burst_count(copy, bursts);
  if (bursts.length > kMaxBurstBytes || bursts.length & (copy.element_bytes - 1)) {
    fault("%s: the length is %u bytes, but must be whole %u-byte elements and at most %u", copy.api,
          bursts.length, copy.element_bytes, kMaxBurstBytes);
  }
  const bool in = copy.route == Route::kGmToUb;
  const int64_t ub_gap = in ? bursts.dst_gap : bursts.src_gap;
  if (bursts.count > 1 && (ub_gap < 0 || ub_gap > kMaxUbGap)) {
    fault("%s: the stride on the UB side is %ld, but counts 32-byte blocks from 0 to %ld", copy.api,
          ub_gap, kMaxUbGap);
  }
  require_aligned_ends(copy);
  if (in) return move_in_padded(copy, bursts, padding);
  move(copy, bursts.count, bursts.length, round_up_to_block(bursts.length) + ub_gap * kBlockBytes,
       bursts.length + bursts.dst_gap);
}

}  // namespace pyacl::simd
