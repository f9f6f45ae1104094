// The high-level Transpose and its tiling, whose members mean something else for each kind.
#include "simd/reorder/host_types.h"
#include "simd/reorder/reshape_sizes.h"

namespace pyacl::simd {
namespace {

using Tiling = AscendC::tiling::ConfusionTransposeTiling;
using Kind = TransposeType;

bool swaps_heads(Kind kind) {
  return kind == Kind::TRANSPOSE_NZ2ND_0213 || kind == Kind::TRANSPOSE_NZ2NZ_0213;
}
bool splits_heads(Kind kind) {
  return kind == Kind::TRANSPOSE_NZ2NZ_012_WITH_N || kind == Kind::TRANSPOSE_NZ2ND_012_WITH_N;
}
bool is_from_nz(Kind kind) {
  return kind >= Kind::TRANSPOSE_NZ2ND_0213 && kind <= Kind::TRANSPOSE_NZ2NZ_012_WITHOUT_N;
}
bool is_for_3510(Kind kind) {
  return kind >= Kind::TRANSPOSE_ND2ND_021 && kind <= Kind::TRANSPOSE_ND2NZ_WITH_INTLV;
}
bool is_supported(Kind kind, int arch) {
  return is_from_nz(kind) || kind == Kind::TRANSPOSE_ND2ND_ONLY ||
         (is_for_3510(kind) && arch == 3510);
}

// `rows` has been padded to whole fractals.
TmpSize transpose_tmp_size(Kind kind, uint32_t rows, uint32_t size) {
  const uint32_t square = kFractal * kFractal * size;
  if (swaps_heads(kind)) return {square, rows * kFractal * size};
  return is_from_nz(kind) ? TmpSize{2 * square, 2 * square} : TmpSize{};
}

// [B, N, S, D] in NZ, or [B, S, N * D] in NZ for the kinds that split the heads.
void transpose_heads(const UbCall& call, TmpBuffer tmp, Kind kind, const Tiling& tiling) {
  const size_t size = size_of(call.type), batches = tiling.param1, heads = tiling.param2;
  const size_t width = tiling.param3, padded_width = round_up(width, kFractal);
  const size_t rows = swaps_heads(kind)                          ? tiling.param4
                      : kind == Kind::TRANSPOSE_NZ2NZ_012_WITH_N ? tiling.param9
                                                                 : tiling.param6 * kFractal;
  const size_t joined_width = round_up(heads * width, kFractal);
  const size_t apart = heads * padded_width * rows, joined = joined_width * rows;
  const size_t dst_batch = swaps_heads(kind) || splits_heads(kind) ? apart : joined;
  const size_t src_batch = splits_heads(kind) ? joined : apart;
  if (tiling.param0 != kBlockBytes / size || !batches || !apart || rows % kFractal) {
    fault(
        "%s: the tiling is not for this kind and element size. Take it from "
        "GetTransposeTilingInfo",
        call.api);
  }
  const Range dst{call.dst, batches * dst_batch * size}, src{call.src, batches * src_batch * size};
  begin_call(call, dst.bytes / size, src.bytes / size);
  use_tmp(call.api, tmp, transpose_tmp_size(kind, rows, size), {dst, src});
  fill_padding(call.dst, dst.bytes, kUbPoison);

  // Where a column of a matrix in NZ starts. Its elements are kFractal apart.
  const auto in_nz = [](size_t column, size_t height) {
    return column / kFractal * height * kFractal + column % kFractal;
  };
  for (size_t head = 0; head < heads; ++head) {
    for (size_t column = 0; column < width; ++column) {
      const size_t own = head * padded_width * rows + in_nz(column, rows);
      const size_t shared = in_nz(head * width + column, rows);
      size_t to = splits_heads(kind) ? own : shared, step = kFractal;
      if (kind == Kind::TRANSPOSE_NZ2ND_0213 || kind == Kind::TRANSPOSE_NZ2ND_012_WITHOUT_N) {
        to = head * width + column, step = joined_width;
      } else if (kind == Kind::TRANSPOSE_NZ2NZ_0213) {
        to = head * kFractal + in_nz(column, heads), step = joined_width;
      } else if (kind == Kind::TRANSPOSE_NZ2ND_012_WITH_N) {
        to = head * padded_width * rows + column, step = padded_width;
      }
      rearrange(byte_at(call.dst, to * size),
                byte_at(call.src, (splits_heads(kind) ? shared : own) * size), size,
                {{batches, dst_batch, src_batch}, {rows, step, kFractal}});
    }
  }
}

void transpose_axes(const UbCall& call, Kind kind, const Tiling& tiling) {
  const bool is_plain = kind == Kind::TRANSPOSE_ND2ND_ONLY;
  const size_t size = size_of(call.type);
  const size_t n = is_plain ? 1 : tiling.param0, h = tiling.param1, w = tiling.param2;
  require_in_range(call.api, "the number of elements in the tiling", n * h * w, 1, INT32_MAX);
  const bool interleaves = kind == Kind::TRANSPOSE_ND2NZ_WITH_INTLV;
  const size_t h_unit = is_plain ? kFractal : interleaves ? 2 : 1;
  const size_t w_unit = is_plain ? kFractal : interleaves ? kBlockBytes : 1;
  if (h % h_unit || w % w_unit) {
    fault("%s: the shape is %zu x %zu, but must be a multiple of %zu x %zu for this kind", call.api,
          h, w, h_unit, w_unit);
  }
  begin_call(call, n * h * w, n * h * w);
  const auto along = [&](std::initializer_list<Axis> axes) {
    rearrange(call.dst, call.src, size, axes);
  };
  if (kind == Kind::TRANSPOSE_ND2ND_102) return along({{h, n * w, w}, {n, w, h * w}, {w, 1, 1}});
  if (kind == Kind::TRANSPOSE_ND2ND_210) return along({{w, h * n, 1}, {h, n, w}, {n, 1, h * w}});
  if (!interleaves) return along({{n, h * w, h * w}, {w, h, 1}, {h, 1, w}});
  // A block holds 16 columns of two rows, element by element.
  along({{w / kFractal, h * kFractal, kFractal},
         {h / 2, kBlockBytes, 2 * w},
         {2, 1, w},
         {kFractal, 2, 1}});
}

Tiling tiling_of_heads(Kind kind, const ge::Shape& shape, uint32_t buffer_bytes, uint32_t size) {
  constexpr uint32_t k = kFractal;
  const uint32_t block = kBlockBytes / size, b = shape.GetDim(0), n = shape.GetDim(1);
  // In upper case, padded to whole fractals.
  const uint32_t d = shape.GetDim(3), h = n * d;
  const uint32_t S = round_up(shape.GetDim(2), k), D = round_up(d, k), H = round_up(h, k);
  if (swaps_heads(kind)) {
    const uint32_t room = buffer_bytes / size / (k * k) * k * k, whole = S * k / room;
    return {block,
            b,
            n,
            D,
            S,
            D / k,
            room,
            room / k,
            S * k,
            whole,
            S * k % room,
            S * D,
            n * S * D,
            n * D,
            n * k,
            room / k * whole * n * D};
  }
  if (kind == Kind::TRANSPOSE_NZ2NZ_012_WITH_N) {
    return {block, b,     n, d,     k / block, h,         H / k,     S / k, H,
            S,     D / k, D, D - d, S * k,     n * D / k, n * D * S, H * S};
  }
  if (kind == Kind::TRANSPOSE_NZ2ND_012_WITH_N) {
    return {block, b,     n,         d,     h,     H / k,     S / k,     D / k, D,
            D - d, S * k, n * D / k, S * D, D * k, D * block, n * D * S, H * S, k / block};
  }
  return {block, b,     n,     d,         h,         H / k, S / k,    D / k,
          H,     S * k, H * k, H * block, n * D * S, H * S, k / block};
}

bool is_transpose_shape(const char* api, const ge::Shape& shape, uint32_t size, uint32_t number) {
  const Kind kind = Kind(number);
  const bool is_matrix = kind == Kind::TRANSPOSE_ND2ND_ONLY ||
                         kind == Kind::TRANSPOSE_ND2NZ_WITH_INTLV ||
                         (kind == Kind::TRANSPOSE_ND2ND_021 && shape.GetDimNum() == 2);
  return host::expect(number <= UINT8_MAX && is_supported(kind, host::arch()), api,
                      "transposeTypeIn is %u, but must be 1 to 7, or 13 to 16 on dav-3510",
                      number) &&
         host::has_exact_rank(api, shape,
                              is_from_nz(kind) ? 4
                              : is_matrix      ? 2
                                               : 3) &&
         (is_for_3510(kind) || host::is_float_size(api, size));
}

}  // namespace

void transpose_tiled(const UbCall& call, TmpBuffer tmp, Kind kind, const Tiling& tiling) {
  if (!is_supported(kind, this_block().arch)) {
    fault("%s: transposeType is %d, but a tiling goes with 1 to 7, or with 13 to 16 on dav-3510",
          call.api, int(kind));
  }
  const int types = kind == Kind::TRANSPOSE_ND2NZ_WITH_INTLV ? k8Bit
                    : is_for_3510(kind)                      ? kNumbers
                                                             : kMidNumbers;
  if (!(call.type & types)) {
    fault("%s: transposeType %d does not take %s", call.api, int(kind), name_of(call.type));
  }
  is_from_nz(kind) ? transpose_heads(call, tmp, kind, tiling) : transpose_axes(call, kind, tiling);
  end_count_form();
}

}  // namespace pyacl::simd

namespace pyacl::host {

void GetTransposeMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize,
                               uint32_t transposeTypeIn, uint32_t& maxValue, uint32_t& minValue) {
  if (!simd::is_transpose_shape(__func__, srcShape, typeSize, transposeTypeIn)) return;
  const uint32_t rows = simd::round_up(srcShape.GetDim(2), simd::kFractal);
  give(simd::transpose_tmp_size(simd::Kind(transposeTypeIn), rows, typeSize), maxValue, minValue);
}

void GetTransposeTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                            uint32_t transposeTypeIn, simd::Tiling& tiling) {
  if (!simd::is_transpose_shape(__func__, srcShape, typeSize, transposeTypeIn)) return;
  const auto kind = simd::Kind(transposeTypeIn);
  const size_t rank = srcShape.GetDimNum();
  const uint32_t h = srcShape.GetDim(rank - 2), w = srcShape.GetDim(rank - 1);
  if (simd::is_for_3510(kind)) {
    tiling = {uint32_t(rank == 3 ? srcShape.GetDim(0) : 1), h, w};
  } else if (!simd::is_from_nz(kind)) {
    const uint32_t block = simd::kBlockBytes / typeSize;
    tiling = {block, h, w, h / simd::kFractal, h, w / block};
  } else if (const uint32_t least = simd::transpose_tmp_size(kind, 0, typeSize).min;
             !simd::swaps_heads(kind) ||
             expect(stackBufferSize >= least, __func__,
                    "stackBufferSize is %u, but must be at least %u", stackBufferSize, least)) {
    tiling = simd::tiling_of_heads(kind, srcShape, stackBufferSize, typeSize);
  }
}

void GetConfusionTransposeMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t kind,
                                        uint32_t& max, uint32_t& min) {
  GetTransposeMaxMinTmpSize(shape, size, kind, max, min);
}

void GetConfusionTransposeTilingInfo(const ge::Shape& shape, uint32_t buffer_bytes, uint32_t size,
                                     uint32_t kind, simd::Tiling& tiling) {
  GetTransposeTilingInfo(shape, buffer_bytes, size, kind, tiling);
}

void GetConfusionTransposeOnlyTilingInfo(const ge::Shape& shape, uint32_t buffer_bytes,
                                         uint32_t size, simd::Tiling& tiling) {
  GetTransposeTilingInfo(shape, buffer_bytes, size, uint32_t(simd::Kind::TRANSPOSE_ND2ND_ONLY),
                         tiling);
}

}  // namespace pyacl::host
