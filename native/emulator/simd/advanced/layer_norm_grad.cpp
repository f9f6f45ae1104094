// The gradients of LayerNorm.
#include <cmath>

#include "pyacl/simd/runtime/normalization.h"
#include "simd/advanced/norm_checks.h"

namespace pyacl::simd {

void layer_norm_grad(const NormCall& call, const Argument& dx, const Argument& for_gamma,
                     const LayerNormGradTiling& t, bool is_nd) {
  const char* api = "LayerNormGrad";
  if (!is_nd) fault("%s: shapeInfo.dataFormat must be DataFormat::ND", api);
  const uint32_t rows = t.bLength * t.sLength, columns = t.originalHLength, length = t.hLength;
  const NormShape shape = begin_rows(Op::kAdvLayerNormGrad, dx.type, rows, columns, length);
  const size_t count = size_t{rows} * length;
  const Range dy = use_tensor(Access::kRead, api, call.y, count, "gradient");
  const Range x = use_tensor(Access::kRead, api, call.x, count, "source");
  const Range means = use_tensor(Access::kRead, api, call.mean, rows, "mean");
  const Range variances = use_tensor(Access::kRead, api, call.spread, rows, "variance");
  const Range gamma = use_tensor(Access::kRead, api, call.gamma, columns, "gamma");
  const Range result = use_tensor(Access::kWrite, api, dx, count, "destination");
  const Range normalized = use_tensor(Access::kWrite, api, for_gamma, count, "resForGamma");
  require_disjoint(api, result, "outputPdX", normalized, "resForGamma");
  for (const Range& dst : {result, normalized}) {
    for (const Range& src : {dy, x}) {
      require_same_or_disjoint(dst.start, dst.bytes, src.start, src.bytes, api);
    }
  }
  use_tmp(api, call.tmp, grad_tmp_size(this_block().arch, shape, call.reuses_source),
          {dy, x, means, variances, gamma, result, normalized});

  const double factor = __builtin_bit_cast(float, t.lastDimValueBack);
  for (size_t row = 0, first = 0; row < rows; ++row, first += length) {
    const double mean = get_float(call.mean, row);
    const double rstd = 1 / std::sqrt(double{get_float(call.spread, row)} + call.epsilon);
    const auto scaled = [&](size_t j) {
      return double{get_float(call.y, first + j)} * get_float(call.gamma, j);
    };
    const auto centred = [&](size_t j) { return get_float(call.x, first + j) - mean; };
    double by_variance = 0, by_mean = 0, drift = 0;
    for (size_t j = 0; j < columns; ++j) {
      by_variance -= 0.5 * scaled(j) * centred(j) * rstd * rstd * rstd;
      by_mean -= scaled(j) * rstd;
      drift += centred(j);
    }
    by_mean -= 2 * by_variance * factor * drift;
    for (size_t j = 0; j < columns; ++j) {
      const double offset = centred(j);
      set_float(dx, first + j, scaled(j) * rstd + (2 * by_variance * offset + by_mean) * factor);
      set_float(for_gamma, first + j, offset * rstd);
    }
    const Range dx_row = range_of(dx, first, columns);
    derive(dx_row, {range_of(call.y, first, columns), range_of(call.x, first, columns), gamma,
                    range_of(call.mean, row, 1), range_of(call.spread, row, 1)});
    derive(range_of(for_gamma, first, columns), {dx_row});
    for (const Argument* dst : {&dx, &for_gamma}) {
      const Range padding = range_of(*dst, first + columns, length - columns);
      spoil(api, padding.start, padding.bytes);
    }
  }
  if (call.reuses_source && dx.type == kFloat) {
    for (const Range& source : {dy, x}) spoil_source(api, source, {result, normalized});
  }
}

void layer_norm_grad_beta(TmpBuffer tmp, const Argument& dgamma, const Argument& dbeta,
                          const Argument& for_gamma, const Argument& dy, bool reuses_source,
                          const LayerNormGradBetaTiling& t) {
  const char* api = "LayerNormGradBeta";
  const uint32_t rows = t.bLength * t.sLength, length = t.hLength;
  const NormShape shape = begin_rows(Op::kAdvLayerNormGradBeta, dy.type, rows, length, length);
  const size_t count = size_t{rows} * length;
  const Range gradient = use_tensor(Access::kRead, api, dy, count, "gradient");
  const Range normalized = use_tensor(Access::kRead, api, for_gamma, count, "resForGamma");
  const Range gamma = use_tensor(Access::kWrite, api, dgamma, length, "outputPdGamma");
  const Range beta = use_tensor(Access::kWrite, api, dbeta, length, "outputPdBeta");
  require_disjoint(api, gamma, "outputPdGamma", beta, "outputPdBeta");
  use_tmp(api, tmp, grad_beta_tmp_size(shape), {gradient, normalized, gamma, beta});

  for (size_t j = 0; j < length; ++j) {
    double weighted = 0, plain = 0;
    for (size_t at = j; at < count; at += length) {
      plain += get_float(dy, at);
      weighted += double{get_float(dy, at)} * get_float(for_gamma, at);
    }
    set_float(dgamma, j, weighted);
    set_float(dbeta, j, plain);
  }
  derive(gamma, {});
  derive(beta, {});
  for (size_t first = 0; first < count; first += length) {
    depend_each(dbeta, 0, dy, first, length);
    depend_each(dgamma, 0, for_gamma, first, length);
  }
  depend_each(dgamma, 0, dbeta, 0, length);
  if (reuses_source && dy.type == kFloat) spoil_source(api, gradient, {gamma, beta});
}

}  // namespace pyacl::simd
