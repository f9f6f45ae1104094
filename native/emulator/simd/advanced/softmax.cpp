// The SoftMax family. A row is read in full before any of it is written, so it may be in place.
#include <cmath>
#include <cstring>

#include "simd/advanced/softmax_rows.h"
#include "simd/advanced/softmax_sizes.h"

namespace pyacl::simd {
namespace {

constexpr int kMeanPieces = 8;

// SoftmaxFlashV3 moves each eighth of a row towards the row's mean before it does the usual.
struct MeanShift {
  float of_piece[kMeanPieces] = {};
  float mean = 0;
  float current = 0, previous = 0;  // Added to this row's maximum, and to the one so far.
};

void require_mean_shape(const SoftmaxRows& x, const AscendC::SoftMaxParams& params,
                        bool is_update) {
  if (x.k < 512 || x.k % 64 || x.m % 8 || x.rows != x.m || x.columns != x.k) {
    fault(
        "%s: the shape is [%u, %u], but needs a multiple of 8 rows without padding, each a "
        "multiple of 64 elements and at least 512",
        x.api, x.rows, x.columns);
  }
  if (params.splitMeanCnt != kMeanPieces || (is_update && !params.loopCnt)) {
    fault("%s: splitMeanCnt is %u and loopCnt %u, but they must be 8 and at least 1", x.api,
          params.splitMeanCnt, params.loopCnt);
  }
}

MeanShift mean_shift(const SoftmaxRows& x, const Argument& src, const SoftmaxStatistics& s,
                     size_t row) {
  // As the reference has it, a piece's mean is not that of its own elements beyond 512 columns.
  double means[kMeanPieces] = {}, mean = 0;
  for (size_t j = 0; j < x.k; ++j) {
    means[j < 512 ? j / 64 : j % 64 / 8] += get_float(src, x.index(row, j));
  }
  for (double& each : means) mean += (each /= x.k / kMeanPieces) / kMeanPieces;
  const double scale = s.params->alpha / (1.0 - s.params->alpha), calls = s.params->loopCnt;
  MeanShift shift;
  for (int i = 0; i < kMeanPieces; ++i) shift.of_piece[i] = (mean - means[i]) * scale;
  shift.mean = mean;
  if (s.is_update) {
    const double before = x.get(s.in_mean, row), after = (mean + before * (calls - 1)) / calls;
    shift.mean = after;
    shift.current = (mean - after) * scale;
    shift.previous = (before - after) * scale;
  }
  return shift;
}

// NaN wins, as in the vector unit.
float larger(float a, float b) { return a > b || std::isnan(a) ? a : b; }

void softmax_row(const SoftmaxRows& x, const SoftmaxMatrix& matrix, const SoftmaxStatistics& s,
                 size_t row) {
  const Op op = matrix.op;
  const MeanShift shift = s.params ? mean_shift(x, matrix.src, s, row) : MeanShift{};
  const auto source = [&](size_t j) {
    const float value = get_float(matrix.src, x.index(row, j));
    return s.params ? value - shift.of_piece[j / (x.k / kMeanPieces)] : value;
  };
  if (op == Op::kAdvSimpleSoftMax) {
    const float max = x.get(s.in_max, row), sum = x.get(s.in_sum, row);
    for (size_t j = 0; j < x.columns; ++j) {
      set_float(matrix.dst, x.index(row, j), std::exp(source(j) - max) / sum);
    }
    return;
  }

  float row_max = -INFINITY;
  for (size_t j = 0; j < x.columns; ++j) row_max = larger(row_max, source(j));
  float max = row_max + shift.current, exp_max = 0;
  double earlier_sum = 0;
  if (s.is_update) {
    const float earlier_max = x.get(s.in_max, row) + shift.previous;
    max = larger(max, earlier_max);
    exp_max = std::exp(earlier_max - max);
    earlier_sum = double{exp_max} * x.get(s.in_sum, row);
  }
  const float offset = max - shift.current;
  const bool divides = op != Op::kAdvSoftmaxFlashV2 && op != Op::kAdvSoftmaxFlashV3;
  double sum = earlier_sum;
  for (size_t j = 0; j < x.columns; ++j) {
    const float power = std::exp(source(j) - offset);
    sum += power;
    if (!divides) set_float(matrix.dst, x.index(row, j), power);
  }
  for (size_t j = 0; divides && j < x.columns; ++j) {
    const float share = std::exp(source(j) - offset) / sum;
    set_float(matrix.dst, x.index(row, j), op == Op::kAdvLogSoftMax ? std::log10(share) : share);
  }
  x.set(s.sum, row, sum);
  x.set(s.max, row, max);
  x.set(s.mean, row, shift.mean);
  x.set(s.row_max, row, row_max);
  x.set(s.exp_max, row, divides ? earlier_sum / sum : exp_max);
}

TmpSize softmax_tmp(const SoftmaxRows& x, const SoftmaxMatrix& matrix, Op op, Type statistic,
                    bool is_update) {
  const uint32_t size = size_of(matrix.dst.type);
  SoftmaxCase c{op,
                x.m,
                x.k,
                size,
                statistic ? uint32_t(size_of(statistic)) : size,
                is_update,
                matrix.is_basic_block,
                x.is_packed};
  TmpSize tmp = softmax_tmp_size(this_block().arch, c);
  if (op == Op::kAdvSoftmaxFlashV2 && !is_update) {
    // Kernels size one buffer for a row's first call and for the updates that follow.
    c.is_update = true;
    tmp.min = std::min(tmp.min, softmax_tmp_size(this_block().arch, c).min);
  }
  return tmp;
}

}  // namespace

void softmax(const SoftmaxMatrix& matrix, const SoftmaxStatistics& statistics) {
  const SoftmaxRows x(matrix);
  SoftmaxStatistics s = statistics;
  if (s.params) require_mean_shape(x, *s.params, s.is_update);
  if (!s.is_update && matrix.op != Op::kAdvSimpleSoftMax) {
    s.in_sum = s.in_max = s.in_mean = s.exp_max = s.row_max = Argument();
  }
  const Range src = x.use_matrix(Access::kRead, matrix.src, "source");
  const Range in_sum = x.use_statistic(Access::kRead, s.in_sum, "sum so far");
  const Range in_max = x.use_statistic(Access::kRead, s.in_max, "maximum so far");
  const Range in_mean = x.use_statistic(Access::kRead, s.in_mean, "mean so far");
  const Range dst = x.use_matrix(Access::kWrite, matrix.dst, "destination");
  const Range sum = x.use_statistic(Access::kWrite, s.sum, "sum");
  const Range max = x.use_statistic(Access::kWrite, s.max, "maximum");
  const Range mean = x.use_statistic(Access::kWrite, s.mean, "mean");
  const Range exp_max = x.use_statistic(Access::kWrite, s.exp_max, "expMax");
  const Range row_max = x.use_statistic(Access::kWrite, s.row_max, "outReduceMax");
  if (matrix.op == Op::kAdvLogSoftMax) {
    require_disjoint(x.api, dst, "the destination", src, "the source");
  }
  require_same_or_disjoint(dst.start, dst.bytes, src.start, src.bytes, x.api);
  require_disjoint(x.api, sum, "the sum", max, "the maximum");
  for (const Range& statistic : {sum, max, mean, exp_max, row_max, in_sum, in_max, in_mean}) {
    require_disjoint(x.api, statistic, "a sum or maximum", dst, "the destination");
  }
  use_tmp(x.api, matrix.tmp,
          softmax_tmp(x, matrix, matrix.op, s.sum.type ? s.sum.type : s.in_sum.type, s.is_update),
          {src, in_sum, in_max, in_mean, dst, sum, max, mean, exp_max, row_max});

  for (size_t row = 0; row < x.rows; ++row) {
    softmax_row(x, matrix, s, row);
    if (!is_observed()) continue;
    const Range result =
        x.derive_row(matrix.dst, row, matrix.src, {},
                     {x.statistic_range(s.in_sum, row), x.statistic_range(s.in_max, row),
                      x.statistic_range(s.in_mean, row)});
    for (const Argument* each : {&s.sum, &s.max, &s.mean, &s.exp_max, &s.row_max}) {
      derive(x.statistic_range(*each, row), {result});
    }
  }
  x.spoil_padding(matrix.dst);
}

void softmax_grad(const SoftmaxMatrix& matrix, const Argument& grad, bool is_front) {
  const SoftmaxRows x(matrix);
  const Range src = x.use_matrix(Access::kRead, matrix.src, "source");
  const Range gradient = x.use_matrix(Access::kRead, grad, "gradient");
  const Range dst = is_front ? x.use_statistic(Access::kWrite, matrix.dst, "destination")
                             : x.use_matrix(Access::kWrite, matrix.dst, "destination");
  for (const Range& source : {src, gradient}) {
    require_same_or_disjoint(dst.start, dst.bytes, source.start, source.bytes, x.api);
  }
  const Op op = is_front ? Op::kAdvSoftmaxGradFront : Op::kAdvSoftmaxGrad;
  use_tmp(x.api, matrix.tmp, softmax_tmp(x, matrix, op, kOther, false), {src, gradient, dst});

  for (size_t row = 0; row < x.rows; ++row) {
    double sum = 0;
    for (size_t j = 0; j < x.columns; ++j) {
      sum += double{get_float(grad, x.index(row, j))} * get_float(matrix.src, x.index(row, j));
    }
    if (is_front) {
      x.set(matrix.dst, row, sum);
      const Range result = x.statistic_range(matrix.dst, row);
      derive(result,
             {range_of(matrix.src, x.index(row, 0), 1), range_of(grad, x.index(row, 0), 1)});
      for (const Argument* source : {&matrix.src, &grad}) {
        x.for_each_piece(*source, row, 0, x.columns, [&](Range piece) { depend(result, piece); });
      }
      continue;
    }
    for (size_t j = 0; j < x.columns; ++j) {
      const size_t at = x.index(row, j);
      set_float(matrix.dst, at, (get_float(grad, at) - sum) * get_float(matrix.src, at));
    }
    if (is_observed()) x.derive_row(matrix.dst, row, matrix.src, grad, {});
  }
  if (!is_front) x.spoil_padding(matrix.dst);
}

bool adjust_softmax(const SoftmaxMatrix& matrix, const Argument& max, bool is_packed, uint32_t from,
                    const Argument& to) {
  SoftmaxMatrix padded = matrix;
  padded.shape.oriSrcM = matrix.shape.srcM;
  padded.shape.oriSrcK = matrix.shape.srcK;
  SoftmaxRows x(padded);
  x.is_packed = is_packed;
  x.use_statistic(Access::kRead, max, "maximum");
  x.use_matrix(Access::kWrite, matrix.dst, "destination");
  use_tmp(x.api, matrix.tmp, {}, {});
  float value;
  widen(kFloat, &value, to, 0, 1);
  bool found = false;
  for (size_t row = 0; row < x.m; ++row) {
    if (std::memcmp(x.statistic_range(max, row).start, &from, size_of(max.type))) continue;
    found = true;
    for (size_t j = 0; j < x.k; ++j) set_float(matrix.dst, x.index(row, j), value);
    x.for_each_piece(matrix.dst, row, 0, x.k, [](Range piece) { derive(piece, {}); });
  }
  return found;
}

}  // namespace pyacl::simd
