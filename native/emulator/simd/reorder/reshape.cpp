// Broadcast, Pad, UnPad and TransData.
#include "simd/reorder/reshape_sizes.h"

namespace pyacl::simd {
namespace {

void fill_elements(void* dst, size_t count, const void* value, size_t size) {
  for (size_t i = 0; i < count; ++i) std::memcpy(byte_at(dst, i * size), value, size);
  if (count) notify(&Observer::on_filled, dst, count * size, true);
}

void require_tiled(const char* api, uint32_t height, uint32_t width) {
  if (height && width) return;
  fault("%s: the tiling is for %u x %u elements. Take it from %sTilingFunc", api, height, width,
        api);
}

}  // namespace

void broadcast(const UbCall& call, TmpBuffer tmp, uint32_t rank, int axis,
               const uint32_t* dst_shape, const uint32_t* src_shape) {
  const char* api = call.api;
  require_in_range(api, "the rank", rank, 1, kMostBroadcastAxes);
  Axis axes[kMostBroadcastAxes];
  size_t dst_count = 1, src_count = 1;
  for (size_t i = rank; i-- > 0;) {
    if (src_shape[i] != dst_shape[i] && src_shape[i] != 1) {
      fault("%s: srcShape[%zu] is %u, but must be 1 or, like dstShape[%zu], %u", api, i,
            src_shape[i], i, dst_shape[i]);
    }
    axes[i] = {dst_shape[i], dst_count, src_shape[i] == 1 ? 0 : src_count};
    dst_count *= dst_shape[i];
    src_count *= src_shape[i];
    require_in_range(api, "the number of results", dst_count, 0, this_block().ub_bytes);
  }
  if (!dst_count) return;
  const int arch = this_block().arch;
  const size_t size = size_of(call.type), columns = dst_shape[rank - 1];
  if (axis >= 0 && src_count != 1 && src_count != dst_count) {
    if (src_shape[axis] != 1) {
      fault("%s: the axis is %d, but the shapes differ along axis %d", api, axis, 1 - axis);
    }
    if (axis == 0 && arch == 2201) {
      require_whole_blocks(api, "srcShape[1]", columns, std::max<size_t>(size, 2));
    }
  }
  begin_call(call, dst_count, src_count);
  if (arch == 2201) {
    TmpSize needed = broadcast_tmp_size(arch, src_count, dst_count / columns, columns, size, axis);
    needed.max = std::max(needed.min, needed.max);
    use_tmp(api, tmp, needed, {{call.dst, dst_count * size}, {call.src, src_count * size}});
  }
  rearrange(call.dst, call.src, size, axes, rank);
  end_count_form();
}

void pad_rows(const UbCall& call, TmpBuffer tmp, uint32_t left, uint32_t right, const void* value,
              const AscendC::tiling::PadTiling& tiling) {
  const char* api = call.api;
  require_tiled(api, tiling.srcHeight, tiling.srcWidth);
  const size_t size = size_of(call.type), height = tiling.srcHeight, width = tiling.srcWidth;
  const size_t valid = tiling.srcOriWidth, aligned = round_up_to_block(width * size) / size;
  const size_t pitch = aligned == width ? width : left + width + right;
  if (aligned == width) {
    require_in_range(api, "leftPad, for rows of whole blocks,", left, 0, 0);
    require_in_range(api, "the original width", valid, 1, width - 1);
    require_in_range(api, "rightPad", right, 0, width - valid);
    begin_call_in_place(call, height * pitch, height * width);
  } else {
    const bool is_2201 = this_block().arch == 2201;
    require_in_range(api, "the original width", valid, width, width);
    require_in_range(api, "the padded width", pitch, is_2201 ? aligned : width, aligned);
    require_whole_blocks(api, "the source's size", height * width, size);
    begin_call(call, height * pitch, height * width);
    if (is_2201) {
      require_in_range(api, "the tiling's stackBufferSize in KB", tiling.tmpBuffer1BlockNum, 1,
                       INT32_MAX / kPadUnitBytes);
      use_tmp(api, tmp, {kPadUnitBytes, tiling.tmpBuffer1BlockNum * kPadUnitBytes},
              {{call.dst, height * pitch * size}, {call.src, height * width * size}});
    }
  }
  for (size_t row = 0; row < height; ++row) {
    uint8_t* dst = byte_at(call.dst, row * pitch * size);
    copy_element(dst + left * size, byte_at(call.src, row * width * size), width * size);
    fill_elements(dst, left, value, size);
    fill_elements(dst + (left + valid) * size, right, value, size);
  }
  end_count_form();
}

void unpad_rows(const UbCall& call, uint32_t right, const AscendC::tiling::UnPadTiling& tiling) {
  require_tiled(call.api, tiling.srcHeight, tiling.srcWidth);
  const size_t size = size_of(call.type), height = tiling.srcHeight, width = tiling.srcWidth;
  require_whole_blocks(call.api, "the source's width", width, size);
  require_in_range(call.api, "rightPad", right, 1, kBlockBytes / size - 1);
  const size_t kept = width - right;
  begin_call_in_place(call, height * kept, height * width);
  rearrange(call.dst, call.src, size, {{height, kept, width}, {kept, 1, 1}});
  end_count_form();
}

void change_format(const UbCall& call, TmpBuffer tmp, AscendC::TransDataConfig config,
                   const Dimensions& dst, const Dimensions& src) {
  FormatChange plan{};
  if (const char* problem = plan_format_change(config, dst, src, plan)) {
    fault("%s: %s", call.api, problem);
  }
  constexpr size_t kSize = 2;
  // In NCDHW, each plane of H x W is padded to whole blocks.
  const size_t plane = round_up(plan.pixels, kFractal), c1 = divide_up(plan.c, kFractal);
  const size_t pixel = kFractal * (plan.is_fractal_z ? round_up(plan.n, kFractal) : 1);
  const size_t depth = c1 * plan.pixels * pixel;
  const size_t image = plan.is_fractal_z ? kFractal : plan.d * depth;
  const size_t plain_count = plan.n * plan.c * plan.d * plane;
  const size_t split_count = (plan.is_fractal_z ? 1 : plan.n) * plan.d * depth;
  const size_t dst_count = plan.is_from_ncdhw ? split_count : plain_count;
  const size_t src_count = plain_count + split_count - dst_count;
  begin_call(call, dst_count, src_count);
  use_tmp(call.api, tmp, {plan.tmp_bytes, plan.tmp_bytes},
          {{call.dst, dst_count * kSize}, {call.src, src_count * kSize}});
  fill_padding(call.dst, dst_count * kSize, plan.is_from_ncdhw ? 0 : kUbPoison);
  for (size_t c = 0; c < plan.c; ++c) {
    size_t to = c / kFractal * plan.pixels * pixel + c % kFractal, from = c * plan.d * plane;
    Axis axes[] = {
        {plan.n, image, plan.c * plan.d * plane}, {plan.d, depth, plane}, {plan.pixels, pixel, 1}};
    if (!plan.is_from_ncdhw) {
      std::swap(to, from);
      for (Axis& axis : axes) std::swap(axis.dst_step, axis.src_step);
    }
    rearrange(byte_at(call.dst, to * kSize), byte_at(call.src, from * kSize), kSize, axes, 3);
  }
  end_count_form();
}

}  // namespace pyacl::simd
