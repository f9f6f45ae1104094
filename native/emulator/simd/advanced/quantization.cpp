// Quantisation is x * scale + offset, and its inverses are (x + offset) * scale. Each step is
// rounded as on the device, because one step of a quantised result is no small error.
#include "pyacl/simd/runtime/quantization.h"

#include <algorithm>
#include <cstring>

#include "pyacl/simd/runtime/conversion.h"
#include "simd/advanced/arguments.h"
#include "simd/advanced/quant_sizes.h"

namespace pyacl::simd {
namespace {

constexpr size_t kQuantChunk = 256;

struct QuantPlan {
  // Scales are shared by tiles of elements, and lie in the order of the tiles.
  size_t tiles_across() const { return (columns + tile_width - 1) / tile_width; }
  size_t rows() const { return (count + n - 1) / n; }
  size_t scale_at(size_t row, size_t column) const {
    return row / tile_height * tiles_across() + column / tile_width;
  }

  uint32_t n, count;
  uint32_t tile_height, tile_width;
  uint32_t columns = n, dst_stride = n;
  Type arithmetic = kFloat;
  RoundMode mode = RoundMode::CAST_RINT;
  TmpSize tmp = {};
};

bool narrows(Op op) { return op == Op::kAdvAscendQuant || op == Op::kAdvQuantize; }

// A mode that the type lacks gives way to the type's default.
RoundMode mode_for(Type type, RoundMode mode) {
  if (type == kHiFloat8) return mode == RoundMode::CAST_HYBRID ? mode : RoundMode::CAST_ROUND;
  const bool is_taken = (type & (kInt8 | kFloat4Pairs)) && mode >= RoundMode::CAST_RINT &&
                        mode <= RoundMode::CAST_TRUNC;
  return is_taken ? mode : RoundMode::CAST_RINT;
}

void round_through(Type type, float* values, size_t count) {
  if (type == kFloat) return;
  uint16_t narrow[kQuantChunk];
  convert({type, kFloat, RoundMode::CAST_RINT, Saturation::kOff}, narrow, values, count);
  convert({kFloat, type, RoundMode::CAST_RINT, Saturation::kOff}, values, narrow, count);
}

// The scales or offsets for `count` elements of a row.
void load_factors(float* values, const Argument& x, const QuantPlan& plan, size_t row, size_t first,
                  size_t count) {
  if (x.is_scalar || (plan.tile_width == 1 && x.type != kUint64)) {
    widen(kFloat, values, x, plan.scale_at(row, first), count);
  } else {
    for (size_t done = 0; done < count;) {
      const size_t at = plan.scale_at(row, first + done);
      const size_t run = std::min(count - done, plan.tile_width - (first + done) % plan.tile_width);
      float value;
      if (x.type == kUint64) {
        std::memcpy(&value, element_of(x, at), sizeof value);  // The low half is a float.
      } else {
        widen(kFloat, &value, x, at, 1);
      }
      std::fill_n(values + done, run, value);
      done += run;
    }
  }
  round_through(plan.arithmetic, values, count);
}

void tell_chunk(const QuantCall& call, const QuantPlan& plan, size_t row, size_t first,
                size_t count) {
  const size_t step = (call.dst.type | call.src.type) & k4Bit ? 2 : 1;
  const size_t to = row * plan.dst_stride + first;
  notify(&Observer::on_computed, element_of(call.dst, to), bytes_in(call.dst.type, step),
         element_of(call.src, row * plan.n + first), nullptr, bytes_in(call.src.type, step),
         count / step);
  for (const Argument* factors : {&call.scale, &call.offset}) {
    for (size_t i = 0; is_tensor(*factors) && i < count; i += step) {
      depend(range_of(call.dst, to + i, step),
             range_of(*factors, plan.scale_at(row, first + i), 1));
    }
  }
}

void quantize_chunk(const QuantCall& call, const QuantPlan& plan, size_t row, size_t first,
                    size_t count) {
  float values[kQuantChunk], factors[kQuantChunk];
  widen(kFloat, values, call.src, row * plan.n + first, count);
  round_through(plan.arithmetic, values, count);
  const bool scales_first = narrows(call.op);
  for (const bool is_scale : {scales_first, !scales_first}) {
    const Argument& x = is_scale ? call.scale : call.offset;
    if (!x.type) continue;
    load_factors(factors, x, plan, row, first, count);
    for (size_t i = 0; i < count; ++i) {
      values[i] = is_scale ? values[i] * factors[i] : values[i] + factors[i];
    }
    round_through(plan.arithmetic, values, count);
  }
  convert({call.dst.type, kFloat, mode_for(call.dst.type, plan.mode),
           scales_first ? Saturation::kOn : Saturation::kOff},
          element_of(call.dst, row * plan.dst_stride + first), values, count);
}

void run_plan(const QuantCall& call, QuantPlan plan) {
  if (!plan.count) return;
  const char* api = api_of(call.op);
  const size_t rows = plan.rows(), scales = plan.scale_at(rows - 1, plan.columns - 1) + 1;
  const size_t last_row = plan.count - (rows - 1) * plan.n;
  const size_t written =
      (rows - 1) * plan.dst_stride + (last_row < plan.n ? last_row : plan.dst_stride);
  notify(&Observer::on_instruction, call.op, call.src.type, plan.count);
  const Range src = use_tensor(Access::kRead, api, call.src, plan.count, "source");
  const Range scale = use_tensor(Access::kRead, api, call.scale, scales, "scale");
  const Range offset = use_tensor(Access::kRead, api, call.offset, scales, "offset");
  const Range dst = use_tensor(Access::kWrite, api, call.dst, written, "destination");
  if (call.op != Op::kAdvAscendQuant)
    require_disjoint(api, dst, "the destination", src, "the source");
  require_same_or_disjoint(dst.start, dst.bytes, src.start, src.bytes, api);
  // The host gives dav-3510 the same sizes, but there only fp4 goes through the buffer.
  if (this_block().arch == 3510 && !(call.src.type & kFloat4Pairs)) plan.tmp.min = 0;
  plan.tmp.max = std::max(plan.tmp.min, plan.tmp.max);
  use_tmp(api, call.tmp, plan.tmp, {src, scale, offset, dst});

  for (size_t row = 0; row < rows; ++row) {
    const size_t columns = std::min<size_t>(plan.columns, plan.count - row * plan.n);
    for (size_t first = 0; first < columns; first += kQuantChunk) {
      const size_t count = std::min(kQuantChunk, columns - first);
      quantize_chunk(call, plan, row, first, count);
      if (is_observed()) tell_chunk(call, plan, row, first, count);
    }
    if (columns < plan.columns) break;
    const Range rest =
        range_of(call.dst, row * plan.dst_stride + columns, plan.dst_stride - columns);
    spoil(api, rest.start, rest.bytes);
  }
}

constexpr uint32_t kAllRows = UINT32_MAX;

}  // namespace

void quantize_by_policy(const QuantCall& call, const QuantShape& shape) {
  const char* api = api_of(call.op);
  const Type dst = call.dst.type, scale = call.scale.type;
  const uint32_t n = shape.n, group = shape.group_size;
  if (!n || shape.count % n || shape.count / n > shape.m) {
    fault(
        "%s: m is %u, n %u and calCount %u, but calCount must be a whole number of the m rows, "
        "and n not 0",
        api, shape.m, n, shape.count);
  }
  // Only Dequantize pads its rows, as AscendDequant does.
  const bool pads = call.op == Op::kAdvDequantize && shape.sharing < Sharing::kPerToken;
  require_whole_blocks(api, "n", n, call.src.type);
  if (!pads) require_whole_blocks(api, "n", n, dst);
  QuantPlan plan{n, shape.count, kAllRows, 1};
  if (pads) plan.dst_stride = align_up(n, kBlockBytes / size_of(dst));
  if (shape.sharing == Sharing::kPerToken) {
    plan.tile_height = 1;
    plan.tile_width = n;
  } else if (shape.sharing == Sharing::kPerGroup) {
    if (!group || group % 32) {
      fault("%s: groupSize is %u, but must be a multiple of 32, and not 0", api, group);
    }
    plan.tile_height = shape.k_dim ? 1 : group;
    plan.tile_width = shape.k_dim ? group : 1;
  }
  plan.mode = shape.mode;
  if (call.op == Op::kAdvAscendQuant) {
    if (!(dst & (kE4M3 | kE5M2))) plan.arithmetic = scale;
  } else if (call.op == Op::kAdvQuantize) {
    plan.tmp = quant_tmp_size(shape.count);
  } else if (call.op == Op::kAdvDequantize || call.op == Op::kAdvAscendDequant) {
    plan.tmp = dequant_tmp_size(shape.m, n);
  } else if (call.op == Op::kAdvAscendAntiQuant && (call.src.type & (kInt8 | kHiFloat8))) {
    plan.arithmetic = scale;
  }
  run_plan(call, plan);
}

void ascend_quant(const QuantCall& call, uint32_t channels, uint32_t offsets, uint32_t count) {
  const char* api = "AscendQuant";
  if (call.scale.is_scalar) {
    channels = count;
  } else if (!channels || channels % 32 || count % channels) {
    fault("%s: scaleCount is %u, but must be a multiple of 32 that divides calCount (%u)", api,
          channels, count);
  } else if (is_tensor(call.offset) && offsets != channels) {
    fault("%s: offsetCount is %u, but must equal scaleCount (%u)", api, offsets, channels);
  }
  QuantPlan plan{channels, count, kAllRows, 1};
  plan.arithmetic = call.dst.type & (kE4M3 | kE5M2) ? kFloat : kHalf;
  plan.tmp = quant_tmp_size(count);
  run_plan(call, plan);
}

void ascend_antiquant(const QuantCall& call, uint32_t size, uint32_t k, bool is_transposed,
                      uint32_t height, uint32_t width) {
  const char* api = "AscendAntiQuant";
  if (!k || size % k) {
    fault("%s: k is %u, but must divide the source's %u elements", api, k, size);
  }
  if (is_transposed) require_whole_blocks(api, "k", k, call.src.type);
  const uint32_t channels = size / k, rows = is_transposed ? channels : k;
  QuantPlan plan{size / rows, size, kAllRows, 1};
  const bool from_fp4 = call.src.type & kFloat4Pairs;
  uint32_t scales = 1;
  if (is_tensor(call.scale)) {
    require_whole_blocks(api, "the length of a row", plan.n, call.src.type);
    const uint32_t groups = from_fp4 ? (k + 31) / 32 : is_transposed ? width : height;
    if (!from_fp4 && (!groups || k % groups || (is_transposed ? height : width) != channels)) {
      fault(
          "%s: the scales have the shape [%u, %u], which does not fit a source of [%u, %u]. Give "
          "it in the AntiQuantShapeInfo, or with SetShapeInfo",
          api, height, width, rows, plan.n);
    }
    const uint32_t group = from_fp4 ? 32 : k / groups;
    plan.tile_height = is_transposed ? 1 : group;
    plan.tile_width = is_transposed ? group : 1;
    scales = groups * channels;
  } else {
    require_whole_blocks(api, "the source's size", size, call.src.type);
    plan = {size, size, kAllRows, 1};
  }
  if (call.dst.type == kHalf && (call.src.type & (kInt8 | kInt4 | kHiFloat8)))
    plan.arithmetic = kHalf;
  plan.tmp =
      antiquant_tmp_size(rows, size, scales, is_transposed, from_fp4, call.dst.type == kHalf);
  run_plan(call, plan);
}

void ascend_dequant(const QuantCall& call, uint32_t m, uint32_t n, uint32_t columns,
                    bool splits_row) {
  const char* api = "AscendDequant";
  if (!columns || columns > n) {
    fault("%s: calCount is %u, but must be from 1 to n (%u)", api, columns, n);
  }
  require_whole_blocks(api, "n", n, call.src.type);
  const uint32_t block = kBlockBytes / size_of(call.dst.type), count = m * n;
  if (splits_row && m == 1 && columns % block == 0 && n % columns == 0) n = columns;
  QuantPlan plan{n, count, kAllRows, 1, columns, align_up(n, block)};
  plan.tmp = dequant_tmp_size(count / n, n);
  run_plan(call, plan);
}

void ascend_dequant(const QuantCall& call, uint32_t size, uint32_t scales, uint32_t count) {
  const char* api = "AscendDequant";
  if (!scales || size % scales || count > size) {
    fault(
        "%s: the source has %u elements, which must be a multiple of deqScale's %u, and at least "
        "calCount (%u)",
        api, size, scales, count);
  }
  require_whole_blocks(api, "the size of deqScale", scales, call.src.type);
  QuantPlan plan{scales, count, kAllRows, 1};
  plan.dst_stride = align_up(scales, kBlockBytes / size_of(call.dst.type));
  plan.tmp = dequant_tmp_size(size / scales, scales);
  run_plan(call, plan);
}

}  // namespace pyacl::simd
