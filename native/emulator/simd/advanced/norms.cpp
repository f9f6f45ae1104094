// The normalisations. Statistics are summed in double, and the variance in a second pass.
#include <cmath>

#include "pyacl/simd/runtime/normalization.h"
#include "simd/advanced/norm_checks.h"

namespace pyacl::simd {
namespace {

// What is normalised as one: `pieces` runs of `columns` elements, each padded to `length`. Only
// GroupNorm has several, and there a weight belongs to a piece, not to a column.
struct NormRows {
  Op op;
  uint32_t rows, columns, length;
  float factor;  // 1 over the number of elements.
  uint32_t pieces = 1, channels = 0;
  bool gives_rstd = false;
  bool allows_in_place = true;
  Argument gx = {};  // DeepNorm normalises alpha * x + gx.
  float alpha = 1;
  Argument variance = {};  // Normalize is given this and the mean.
  bool has_aligned_statistics = true;
};

Range use_statistics(Access kind, const NormRows& r, const Argument& x, const char* role) {
  if (r.has_aligned_statistics) return use_tensor(kind, api_of(r.op), x, r.rows, role);
  const Range range = range_of(x, 0, r.rows);
  if (range.bytes) access(Space::kUb, kind, Pipe::kVector, range.start, range.bytes, api_of(r.op));
  return range;
}

void normalize_row(const NormCall& call, const NormRows& r, size_t row) {
  const auto for_each = [&](auto visit) {
    for (size_t piece = row * r.pieces; piece < (row + 1) * r.pieces; ++piece) {
      for (size_t j = 0, at = piece * r.length; j < r.columns; ++j, ++at) {
        const double x = get_float(call.x, at);
        visit(r.gx.type ? r.alpha * x + get_float(r.gx, at) : x, at,
              r.channels ? piece % r.channels : j);
      }
    }
  };
  double mean = 0, variance = 0;
  if (r.variance.type) {
    mean = get_float(call.mean, row);
    variance = get_float(r.variance, row);
  } else {
    // A tiling's factor is a rounded 1 / count, unless it was made by hand to be something else.
    const uint32_t count = r.pieces * r.columns;
    const double factor = r.factor == 1.0f / count ? 1.0 / count : r.factor;
    if (call.mean.type) for_each([&](double x, size_t, size_t) { mean += x; });
    mean *= factor;
    for_each([&](double x, size_t, size_t) { variance += (x - mean) * (x - mean); });
    variance *= factor;
    if (call.mean.type) set_float(call.mean, row, mean);
  }
  const double rstd = 1 / std::sqrt(variance + call.epsilon);
  if (call.spread.type) set_float(call.spread, row, r.gives_rstd ? rstd : variance);
  for_each([&](double x, size_t at, size_t weight) {
    double y = (x - mean) * rstd;
    if (call.gamma.type) y *= get_float(call.gamma, weight);
    if (call.beta.type) y += get_float(call.beta, weight);
    set_float(call.y, at, y);
  });
}

void tell_row(const NormCall& call, const NormRows& r, size_t row, Range gamma, Range beta) {
  const auto piece = [&](const Argument& x, size_t index) {
    return range_of(x, (row * r.pieces + index) * r.length, r.columns);
  };
  const Range head = piece(call.y, 0), mean = range_of(call.mean, row, 1);
  const Range variance = range_of(r.variance, row, 1);
  derive(head, {piece(call.x, 0), piece(r.gx, 0), variance, variance.bytes ? mean : Range{}});
  for (size_t i = 1; i < r.pieces; ++i) depend(head, piece(call.x, i));
  if (!variance.bytes) derive(mean, {head});
  derive(range_of(call.spread, row, 1), {variance.bytes ? variance : head});
  depend(head, gamma);
  depend(head, beta);
  for (size_t i = 1; i < r.pieces; ++i) derive(piece(call.y, i), {head});
}

void normalize_rows(const NormCall& call, const NormRows& r, TmpSize tmp) {
  const char* api = api_of(r.op);
  const size_t count = size_t{r.rows} * r.pieces * r.length;
  const size_t weights = r.channels ? r.channels : r.columns;
  const Range x = use_tensor(Access::kRead, api, call.x, count, "source");
  const Range gx = use_tensor(Access::kRead, api, r.gx, count, "second source");
  const Range gamma = use_tensor(Access::kRead, api, call.gamma, weights, "gamma");
  const Range beta = use_tensor(Access::kRead, api, call.beta, weights, "beta");
  const Range variance = use_statistics(Access::kRead, r, r.variance, "variance");
  const Range mean =
      use_statistics(variance.bytes ? Access::kRead : Access::kWrite, r, call.mean, "mean");
  const Range spread = use_statistics(Access::kWrite, r, call.spread, "variance or rstd");
  const Range y = use_tensor(Access::kWrite, api, call.y, count, "destination");
  if (!r.allows_in_place) require_disjoint(api, y, "the destination", x, "the source");
  require_same_or_disjoint(y.start, y.bytes, x.start, x.bytes, api);
  for (const Range& other : {gamma, beta, mean, spread}) {
    require_disjoint(api, y, "the destination", other, "a weight or a statistic");
  }
  for (const Range& other : {x, gamma, beta}) {
    require_disjoint(api, mean, "the mean", other, "a source");
    require_disjoint(api, spread, "the variance or rstd", other, "a source");
  }
  require_disjoint(api, mean, "the mean", spread, "the variance or rstd");
  use_tmp(api, call.tmp, tmp, {x, gx, gamma, beta, variance, mean, spread, y});

  for (size_t row = 0; row < r.rows; ++row) {
    normalize_row(call, r, row);
    if (is_observed()) tell_row(call, r, row, gamma, beta);
  }
  for (size_t piece = 0; r.columns < r.length && piece < r.rows * r.pieces; ++piece) {
    const Range padding = range_of(call.y, piece * r.length + r.columns, r.length - r.columns);
    spoil(api, padding.start, padding.bytes);
  }
  if (call.reuses_source && call.x.type == kFloat) spoil_source(api, x, {y});
}

void require_basic_block(Op op, const NormCall& call, NormShape x) {
  if (call.is_basic_block && !has_basic_block(x)) {
    fault(
        "%s: the shape is [%u, %u], but isBasicBlock needs a multiple of 8 rows, each a multiple "
        "of 64 elements and shorter than 2048",
        api_of(op), x.rows, x.length);
  }
}

template <class Tiling>
TmpSize layer_tmp(const NormCall& call, NormShape x, const Tiling& t) {
  return with_tiling(layer_norm_tmp_size(x, call.reuses_source),
                     t.firstTmpStartPos + norm_buffers(x.size, call.reuses_source) * t.oneTmpSize);
}

template <class Tiling>
NormRows rows_in(Op op, const Tiling& t, float factor) {
  return {op, t.bLength * t.sLength, t.originalHLength, t.hLength, factor};
}

NormShape begin_norm(const NormCall& call, const NormRows& r) {
  const NormShape x = begin_rows(r.op, call.x.type, r.rows, r.columns, r.length);
  require_basic_block(r.op, call, x);
  return x;
}

NormRows rows_in(Op op, const AscendC::LayerNormPara& shape, bool gives_rstd) {
  NormRows r{op, shape.aLength, shape.rLength, shape.rLengthWithPadding, 1.0f / shape.rLength};
  r.gives_rstd = gives_rstd;
  r.allows_in_place = false;
  return r;
}

}  // namespace

void layer_norm(const NormCall& call, const LayerNormTiling& t) {
  const NormRows r = rows_in(Op::kAdvLayerNorm, t, t.lastDimValueBack);
  normalize_rows(call, r, layer_tmp(call, begin_norm(call, r), t));
}

void layer_norm(const NormCall& call, const AscendC::LayerNormPara& shape, bool gives_rstd,
                const LayerNormSeparateTiling& t) {
  const NormRows r = rows_in(Op::kAdvLayerNorm, shape, gives_rstd);
  const NormShape x = begin_norm(call, r);
  const int arch = this_block().arch;
  // The device takes the factor for the mean from the tiling.
  const float factor = arch == 3510 ? t.k2Rec * t.k2RRec : t.rValueBack;
  if (!(std::fabs(factor * shape.rLength - 1) < 1e-5f)) {
    fault(
        "LayerNorm: para.rLength is %u, but the tiling is not for that length. Fill it with "
        "GetLayerNormNDTilingInfo",
        shape.rLength);
  }
  normalize_rows(call, r, separate_norm_tmp_size(arch, x, gives_rstd));
}

void normalize(const NormCall& call, const Argument& variance, const AscendC::LayerNormPara& shape,
               int32_t fixed_rows) {
  if (fixed_rows != -1 && uint32_t(fixed_rows) != shape.aLength) {
    fault("Normalize: config.aLength is %d and para.aLength %u. Make them equal, or the first -1",
          fixed_rows, shape.aLength);
  }
  const int arch = this_block().arch;
  NormRows r = rows_in(Op::kAdvNormalize, shape, true);
  r.variance = variance;
  r.has_aligned_statistics = arch != 3510 || fixed_rows != 1;
  const uint32_t weight_size = size_of(call.gamma.type ? call.gamma.type : call.beta.type);
  normalize_rows(call, r,
                 normalize_tmp_size(arch, begin_norm(call, r), weight_size ? weight_size : 4));
}

void deep_norm(const NormCall& call, const Argument& gx, float alpha, const DeepNormTiling& t) {
  NormRows r = rows_in(Op::kAdvDeepNorm, t, t.lastDimValueBack);
  if (r.length > 2040) fault("DeepNorm: H is %u, but must be at most 2040", r.length);
  r.gx = gx;
  r.alpha = alpha;
  r.allows_in_place = call.reuses_source;
  normalize_rows(call, r, layer_tmp(call, begin_norm(call, r), t));
}

void rms_norm(const NormCall& call, const RmsNormTiling& t) {
  const NormRows r = rows_in(Op::kAdvRmsNorm, t, t.reciprocalOfHLength);
  const NormShape x = begin_norm(call, r);
  const uint32_t floats = t.mainBshLength * (x.size == 2 ? 2 : 1) + t.mainBsLengthAlign;
  normalize_rows(call, r, with_tiling(rms_norm_tmp_size(x), floats));
}

void group_norm(const NormCall& call, const GroupNormTiling& t) {
  const NormRows r{Op::kAdvGroupNorm, t.n * t.g, t.hw, t.hwAlignSize, t.factor, t.d, t.c};
  const NormShape x = begin_rows(r.op, call.x.type, r.rows * t.d, r.columns, r.length);
  normalize_rows(call, r, layer_tmp(call, {r.rows, t.d * r.length, x.size}, t));
}

// Down the columns, with a weight for each row.
void batch_norm(const NormCall& call, const BatchNormTiling& t) {
  const char* api = "BatchNorm";
  const uint32_t rows = t.originalBLength, length = t.meanVarSize;
  const NormShape shape = begin_rows(Op::kAdvBatchNorm, call.x.type, rows, length, length);
  require_basic_block(Op::kAdvBatchNorm, call, shape);
  const Range x = use_tensor(Access::kRead, api, call.x, size_t{rows} * length, "source");
  const Range gamma = use_tensor(Access::kRead, api, call.gamma, rows, "gamma");
  const Range beta = use_tensor(Access::kRead, api, call.beta, rows, "beta");
  const Range means = use_tensor(Access::kWrite, api, call.mean, length, "mean");
  const Range variances = use_tensor(Access::kWrite, api, call.spread, length, "variance");
  const Range y = use_tensor(Access::kWrite, api, call.y, size_t{rows} * length, "destination");
  require_same_or_disjoint(y.start, y.bytes, x.start, x.bytes, api);
  const uint32_t floats = t.firstTmpStartPos + 3 * t.oneTmpSize;
  use_tmp(api, call.tmp, with_tiling(batch_norm_tmp_size(shape, call.is_basic_block), floats),
          {x, gamma, beta, means, variances, y});

  for (size_t j = 0; j < length; ++j) {
    const auto at = [&](size_t i) -> double { return get_float(call.x, i * length + j); };
    double mean = 0, variance = 0;
    for (size_t i = 0; i < rows; ++i) mean += at(i);
    mean *= t.firstDimValueBack;
    for (size_t i = 0; i < rows; ++i) variance += (at(i) - mean) * (at(i) - mean);
    variance *= t.firstDimValueBack;
    const double rstd = 1 / std::sqrt(variance + call.epsilon);
    for (size_t i = 0; i < rows; ++i) {
      set_float(call.y, i * length + j,
                (at(i) - mean) * rstd * get_float(call.gamma, i) + get_float(call.beta, i));
    }
    set_float(call.mean, j, mean);
    set_float(call.spread, j, variance);
  }

  if (!is_observed()) return;
  derive(means, {});
  for (size_t i = 0; i < rows; ++i) depend_each(call.mean, 0, call.x, i * length, length);
  notify(&Observer::on_copied, variances.start, means.start, means.bytes);
  for (size_t i = 0; i < rows; ++i) {
    derive(range_of(call.y, i * length, length),
           {range_of(call.gamma, i, 1), range_of(call.beta, i, 1)});
    depend_each(call.y, i * length, call.mean, 0, length);
  }
}

}  // namespace pyacl::simd
