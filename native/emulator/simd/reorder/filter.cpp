// The high-level Select, and DropOut.
#include "simd/reorder/reshape_sizes.h"

namespace pyacl::simd {
namespace {

enum DropOutMode : uint32_t { kInferred, kPaddedBytes, kBytes, kBits, kPaddedBits };

DropOutMode infer_mode(PaddedRows rows) {
  if (rows.length <= rows.pitch) return rows.length < rows.pitch ? kPaddedBytes : kBytes;
  return rows.length == 8ul * rows.pitch ? kBits : kPaddedBits;
}

void require_tensor_size(const char* api, const char* role, uint32_t count, size_t expected) {
  if (count == expected) return;
  fault("%s: the %s has %u elements, but the shape says %zu. Call SetSize on it", api, role, count,
        expected);
}

}  // namespace

void select_by_bytes(const UbCall& call, uint32_t src_count, const void* scalar,
                     bool is_scalar_first, ByteMask mask, TmpBuffer tmp, PaddedRows rows) {
  const char* api = call.api;
  const size_t size = size_of(call.type), count = size_t{rows.count} * rows.length;
  require_whole_blocks(api, "srcLastAxis", rows.length, size);
  require_whole_blocks(api, "maskLastAxis", rows.pitch, mask.size);
  if (rows.pitch % 16 || rows.pitch < rows.length) {
    fault("%s: maskLastAxis is %u, but must be a multiple of 16, and at least srcLastAxis", api,
          rows.pitch);
  }
  require_tensor_size(api, "source", src_count, count);
  require_tensor_size(api, "mask", mask.count, size_t{rows.count} * rows.pitch);
  if (!count) return;
  const Range flags{mask.start, size_t{mask.count} * mask.size};
  const bool is_padded = rows.pitch != rows.length;
  use_operand(Access::kRead, Pipe::kVector, flags.start, flags.bytes, api, "mask");
  begin_call_in_place(call, count, count);
  require_disjoint(api, {call.dst, count * size}, "the destination", flags, "the mask");
  use_tmp(api, tmp, select_tmp_size(count, mask.size, is_padded && !mask.may_change),
          {{call.dst, count * size}, {call.src, count * size}, flags});

  for (size_t row = 0, at = 0; row < rows.count; ++row) {
    const uint8_t* flag = byte_at(mask.start, row * rows.pitch * mask.size);
    for (size_t column = 0; column < rows.length; ++column, at += size, flag += mask.size) {
      const bool is_set = std::any_of(flag, flag + mask.size, [](uint8_t byte) { return byte; });
      uint8_t* dst = byte_at(call.dst, at);
      if (is_set == is_scalar_first) {
        copy_element(dst, byte_at(call.src, at), size);
      } else {
        std::memcpy(dst, scalar, size);
        notify(&Observer::on_filled, dst, size, true);
      }
      notify(&Observer::on_also_derived, Range{dst, size}, Range{flag, mask.size});
    }
  }
  if (is_padded && mask.may_change) spoil(api, flags.start, flags.bytes);
  end_count_form();
}

void drop_out(const UbCall& call, const uint8_t* mask, TmpBuffer tmp, float keep, PaddedRows rows,
              uint32_t mode) {
  const char* api = call.api;
  if (!(keep > 0 && keep < 1)) fault("%s: keepProb is %g, but must lie between 0 and 1", api, keep);
  require_in_range(api, "firstAxis", rows.count, 1, this_block().ub_bytes);
  require_in_range(api, "srcLastAxis", rows.length, 1, this_block().ub_bytes);
  require_in_range(api, "maskLastAxis", rows.pitch, 1, INT32_MAX);
  if (mode == kInferred) mode = infer_mode(rows);
  const bool is_padded = mode == kPaddedBytes || mode == kPaddedBits;
  const size_t size = size_of(call.type), count = size_t{rows.count} * rows.length;
  const size_t each = mode >= kBits ? 8 : 1;  // Elements for each byte of the mask.
  if (is_padded) {
    if (rows.count > 1) require_whole_blocks(api, "maskLastAxis", rows.pitch, 1);
    if (rows.length % (2 * each) || rows.length > rows.pitch * each) {
      fault(
          "%s: srcLastAxis is %u, but must use an even number of the %u bytes in a row of the mask",
          api, rows.length, rows.pitch);
    }
  }
  const size_t pitch = is_padded ? rows.pitch * each : rows.length;
  const Range flags{mask, divide_up((rows.count - 1) * pitch + rows.length, each)};
  use_operand(Access::kRead, Pipe::kVector, mask, flags.bytes, api, "mask");
  begin_call_in_place(call, count, count);
  require_disjoint(api, {call.dst, count * size}, "the destination", flags, "the mask");
  use_tmp(api, tmp, drop_out_tmp_size(count),
          {{call.dst, count * size}, {call.src, count * size}, flags});

  with_type<kFloats | kBFloat16>(call.type, [&](auto zero) {
    using T = decltype(zero);
    const T scale = T(1 / keep);
    auto* dst = static_cast<T*>(call.dst);
    auto* src = static_cast<const T*>(call.src);
    for (size_t row = 0; row < rows.count; ++row) {
      for (size_t at = row * pitch; at < row * pitch + rows.length; ++at, ++dst, ++src) {
        const uint8_t* flag = mask + (each == 8 ? at / 8 : at);
        const bool is_kept = each == 8 ? *flag >> at % 8 & 1 : *flag;
        *dst = is_kept ? *src * scale : zero;
        notify(&Observer::on_computed, dst, size, is_kept ? src : nullptr, nullptr, size, 1);
        notify(&Observer::on_also_derived, Range{dst, size}, Range{flag, 1});
      }
    }
  });
  if (is_padded) spoil(api, flags.start, flags.bytes);
  end_count_form();
}

}  // namespace pyacl::simd
