#include "simd/advanced/softmax_rows.h"

#include "simd/advanced/softmax_sizes.h"

namespace pyacl::simd {

AscendC::SoftMaxShapeInfo rows_and_columns(Op op, uint32_t rank, const uint32_t* shape,
                                           uint32_t original_rank, const uint32_t* original_shape) {
  if (!rank || !original_rank) {
    fault("%s: the source has no shape. Pass a SoftMaxShapeInfo, or call its SetShapeInfo",
          api_of(op));
  }
  AscendC::SoftMaxShapeInfo result{1, shape[rank - 1], 1, original_shape[original_rank - 1]};
  for (uint32_t i = 0; i + 1 < rank; ++i) result.srcM *= shape[i];
  for (uint32_t i = 0; i + 1 < original_rank; ++i) result.oriSrcM *= original_shape[i];
  return result;
}

SoftmaxRows::SoftmaxRows(const SoftmaxMatrix& matrix)
    : api(api_of(matrix.op)),
      m(matrix.shape.srcM),
      k(matrix.shape.srcK),
      rows(matrix.shape.oriSrcM),
      columns(matrix.shape.oriSrcK),
      is_packed(matrix.op == Op::kAdvSoftmaxFlashV2 &&
                matrix.config.mode == AscendC::SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC),
      is_nz_(matrix.is_nz) {
  const Type type = matrix.dst.type;
  const AscendC::SoftmaxConfig& config = matrix.config;
  if (!rows || !columns || rows > m || columns > k) {
    fault(
        "%s: the original shape is [%u, %u], but must not be empty nor exceed the padded shape "
        "[%u, %u]",
        api, rows, columns, m, k);
  }
  require_whole_blocks(api, "srcK", k, type);
  if (is_nz_ && k % kFractal) fault("%s: srcK is %u, but NZ needs a multiple of 16", api, k);
  const bool is_constant = config.oriSrcM && config.oriSrcK;
  if (is_constant && (config.oriSrcM != rows || config.oriSrcK != columns)) {
    fault("%s: the SoftmaxConfig fixes the shape as [%u, %u], but the call's is [%u, %u]", api,
          config.oriSrcM, config.oriSrcK, rows, columns);
  }
  const SoftMaxTiling* tiling = matrix.tiling;
  const bool tiling_fits = tiling && tiling->srcM == m && tiling->srcK == k;
  if (matrix.is_basic_block && !is_constant && !is_nz_ &&
      !(has_basic_rows(k, size_of(type)) && (m % 8 == 0 || (tiling && !tiling->tailM)))) {
    fault(
        "%s: the shape is [%u, %u], but isBasicBlock needs a multiple of 8 rows, each a multiple "
        "of 64 elements, of at least 256 bytes, and shorter than 2048",
        api, m, k);
  }
  // Otherwise the device works out a new tiling.
  const bool trusts_tiling = matrix.op == Op::kAdvSoftmaxFlashV2 && !config.isCheckTiling;
  if (tiling && this_block().arch == 2201 && !is_nz_ && !is_constant) {
    if (trusts_tiling && !tiling_fits) {
      fault("%s: the tiling is for [%u, %u] and the shape is [%u, %u], with isCheckTiling off", api,
            tiling->srcM, tiling->srcK, m, k);
    }
    if (tiling_fits && !tiling->splitM && tiling->srcSize) {
      fault(
          "%s: the tiling takes 0 rows at a time. Give its TilingFunc a larger localWorkSpaceSize",
          api);
    }
  }
  notify(&Observer::on_instruction, matrix.op, type, size_t{m} * k);
}

void SoftmaxRows::set(const Argument& statistic, size_t row, float value) const {
  if (!statistic.type) return;
  const size_t width = width_of(statistic);
  for (size_t i = 0; i < width; ++i) set_float(statistic, row * width + i, value);
}

Range SoftmaxRows::derive_row(const Argument& dst, size_t row, const Argument& a, const Argument& b,
                              std::initializer_list<Range> statistics) const {
  const size_t first = index(row, 0);
  const size_t count = is_nz_ ? std::min<size_t>(kFractal, columns) : columns;
  const Range head = range_of(dst, first, count);
  derive(head, {range_of(a, first, count), range_of(b, first, count)});
  for (const Argument* source : {&a, &b}) {
    for_each_piece(*source, row, count, columns, [&](Range piece) { depend(head, piece); });
  }
  for (const Range& statistic : statistics) depend(head, statistic);
  for_each_piece(dst, row, count, columns, [&](Range piece) { derive(piece, {head}); });
  return head;
}

void SoftmaxRows::spoil_padding(const Argument& dst) const {
  for (size_t row = 0; row < m; ++row) {
    for_each_piece(dst, row, row < rows ? columns : 0, k,
                   [&](Range piece) { spoil(api, piece.start, piece.bytes); });
  }
}

}  // namespace pyacl::simd
