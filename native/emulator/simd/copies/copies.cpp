// Copies in bursts: DataCopy, DataCopyPad and their counterparts in the C API.
#include <cstring>

#include "simd/copies/transfer.h"

namespace pyacl::simd {
namespace {

constexpr uint32_t kMaxBursts = 4095;
constexpr uint32_t kMaxBurstBytes = (1 << 21) - 1;
constexpr int64_t kMaxUbGap = 65535;
constexpr int64_t kMaxGmGap = (int64_t{1} << 40) - 1;

void require_whole_gm_elements(const Copy& copy) {
  if (copy.route == Route::kUbToUb) return;
  const void* address = copy.route == Route::kGmToUb ? copy.src : copy.dst;
  if (reinterpret_cast<uintptr_t>(address) & (copy.element_bytes - 1)) {
    fault("%s: the GM address %p is not aligned to its %u-byte elements. Use DataCopyPad", copy.api,
          address, copy.element_bytes);
  }
}

bool is_empty(uint64_t bytes) {
  if (bytes == 0) notify(&Observer::on_empty_instruction);
  return bytes == 0;
}

void require_burst_count(const Copy& copy, uint32_t count) {
  if (count > kMaxBursts) {
    fault("%s: blockCount is %u, but at most %u. Split the copy", copy.api, count, kMaxBursts);
  }
}

void move_whole_blocks(const Copy& copy, const Rows& rows) {
  require_aligned_ends(copy);
  require_whole_gm_elements(copy);
  const Op op = copy.route == Route::kGmToUb   ? Op::kCopyIn
                : copy.route == Route::kUbToGm ? Op::kCopyOut
                                               : Op::kCopyWithinUb;
  announce_copy(op, copy, uint64_t{rows.count} * rows.bytes);
  transfer(copy, rows);
}

// Checks and announces a copy of any length. False if it is empty.
bool start_bytes(const Copy& copy, uint32_t count, uint32_t length) {
  if (is_empty(uint64_t{count} * length)) return false;
  require_burst_count(copy, count);
  if (length > kMaxBurstBytes || length & (copy.element_bytes - 1)) {
    fault("%s: the length is %u bytes, but must be whole %u-byte elements and at most %u", copy.api,
          length, copy.element_bytes, kMaxBurstBytes);
  }
  require_aligned_ends(copy);
  announce_copy(copy.route == Route::kGmToUb ? Op::kCopyInPadded : Op::kCopyOutPadded, copy,
                uint64_t{count} * length);
  return true;
}

// Only a read may step back, and no further than to the start of its burst.
int64_t step_in_gm(const Copy& copy, const Bursts& bursts) {
  const bool in = copy.route == Route::kGmToUb;
  const int64_t gap = in ? bursts.src_gap : bursts.dst_gap, length = bursts.length;
  if (bursts.count == 1) return 0;
  require_in_range(copy.api, "the stride on the GM side", gap, in ? -length : 0, kMaxGmGap);
  return length + gap;
}

// With the value of set_pad_value, which is garbage until that is called.
Filler padding_by_register(const Copy& copy, uint32_t left, uint32_t right) {
  const CopyModes& modes = per_block<CopyModes>();
  const size_t size = copy.element_bytes;
  const Filler filler{modes.has_pad_value ? Filler::kValue : Filler::kGarbage, modes.pad_value,
                      left * size, right * size};
  if (filler.left > kBlockBytes || filler.right > kBlockBytes) {
    fault("%s: the paddings are %zu and %zu bytes, but each may be at most 32", copy.api,
          filler.left, filler.right);
  }
  return filler;
}

Filler filler_for(const Copy& copy, const Padding& padding) {
  Filler filler = padding_by_register(copy, padding.left, padding.right);
  if (!padding.value) return filler;
  filler.kind = Filler::kValue;
  filler.value = 0;
  std::memcpy(&filler.value, padding.value, copy.element_bytes);
  if (copy.element_bytes == 8 && filler.value != 0) {
    fault("%s: 64-bit elements can only be padded with 0", copy.api);
  }
  // A device passes the value through the same register.
  per_block<CopyModes>().pad_value = filler.value;
  return filler;
}

}  // namespace

void check_whole_blocks(const Copy& copy, uint64_t bytes) {
  if (bytes % kBlockBytes) notify(&Observer::on_truncated_copy, copy.api, bytes);
}

void copy_contiguous(const Copy& copy, uint64_t bytes) {
  check_whole_blocks(copy, bytes);
  if (is_empty(bytes - bytes % kBlockBytes)) return;
  if (bytes > UINT32_MAX) fault("%s: %lu bytes do not fit in UB. Check the count", copy.api, bytes);
  move_whole_blocks(copy, {1, uint32_t(bytes - bytes % kBlockBytes), 0, 0});
}

void copy_blocks(const Copy& copy, const Bursts& bursts) {
  if (is_empty(uint64_t{bursts.count} * bursts.length)) return;
  require_burst_count(copy, bursts.count);
  move_whole_blocks(copy, {bursts.count, bursts.length * kBlockBytes,
                           (bursts.length + bursts.src_gap) * kBlockBytes,
                           (bursts.length + bursts.dst_gap) * kBlockBytes});
}

[[gnu::flatten, gnu::noinline]] static void copy_any_bytes(const Copy& copy, const Bursts& bursts,
                                                           const Padding& padding) {
  if (!start_bytes(copy, bursts.count, bursts.length)) return;
  const bool in = copy.route == Route::kGmToUb;
  const int64_t ub_gap = bursts.count == 1 ? 0 : in ? bursts.dst_gap : bursts.src_gap;
  if (ub_gap < 0 || ub_gap > kMaxUbGap) {
    fault("%s: the stride on the UB side is %ld, but counts 32-byte blocks from 0 to %ld", copy.api,
          ub_gap, kMaxUbGap);
  }
  const int64_t gm_step = step_in_gm(copy, bursts);
  const auto ub_step = [&](size_t bytes) -> int64_t {
    return round_up_to_block(bytes) + ub_gap * kBlockBytes;
  };
  if (!in) return transfer(copy, {bursts.count, bursts.length, ub_step(bursts.length), gm_step});
  Filler filler = filler_for(copy, padding);
  // Where no padding is asked for, only dav-3510 can fill the last block with a value.
  if (!padding.left && !padding.right && !(padding.value && this_block().arch == 3510)) {
    filler.kind = Filler::kFirstElement;
  }
  const int64_t step = ub_step(filler.left + bursts.length + filler.right);
  transfer(copy, {bursts.count, bursts.length, gm_step, step}, &filler);
}

[[gnu::flatten]] void copy_bytes(const Copy& copy, const Bursts& bursts, const Padding& padding) {
  const bool is_one_row = copy.route == Route::kGmToUb && bursts.count == 1 && bursts.length;
  const bool is_bare = !padding.left && !padding.right && !padding.value;
  if (is_one_row && is_bare && fetch_plainly(copy, bursts.length)) return;
  copy_any_bytes(copy, bursts, padding);
}

void copy_compactly(const Copy& copy, const Bursts& bursts, const Padding& padding) {
  if (!start_bytes(copy, bursts.count, bursts.length)) return;
  const int64_t gm_step = step_in_gm(copy, bursts);
  if (copy.route == Route::kUbToGm) {
    return transfer(copy, {bursts.count, bursts.length, bursts.length, gm_step});
  }
  transfer_compactly(copy, {bursts.count, bursts.length, gm_step, bursts.length},
                     filler_for(copy, {0, 0, padding.value}));
}

void copy_rows(const Copy& copy, const Rows& rows, uint32_t left, uint32_t right,
               bool pads_with_value) {
  if (!start_bytes(copy, rows.count, rows.bytes)) return;
  const bool in = copy.route == Route::kGmToUb;
  const int64_t ub_step = in ? rows.dst_step : rows.src_step;
  const bool is_compact = ub_step == rows.bytes && !left && !right;
  if (rows.count > 1) {
    require_in_range(copy.api, "the stride in GM", in ? rows.src_step : rows.dst_step, 0,
                     kMaxGmGap);
    if (!is_compact && ub_step % kBlockBytes) {
      fault("%s: the stride in UB is %ld bytes, but must be a multiple of 32, or the length of %u",
            copy.api, ub_step, rows.bytes);
    }
  }
  if (!in) return transfer(copy, rows);
  Filler filler = padding_by_register(copy, left, right);
  if (!pads_with_value) filler.kind = Filler::kFirstElement;
  is_compact ? transfer_compactly(copy, rows, filler) : transfer(copy, rows, &filler);
}

}  // namespace pyacl::simd
