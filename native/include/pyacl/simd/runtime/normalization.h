// The normalisations of the high-level API.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "pyacl/simd/runtime/advanced.h"

namespace AscendC {

struct LayerNormPara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};

struct WelfordUpdateParam {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t abComputeLength;
  float nRec;
};

}  // namespace AscendC

namespace pyacl::simd {

struct NormCall {
  TmpBuffer tmp;
  Argument y, mean, spread;  // The last is the variance, or 1 over the standard deviation.
  Argument x, gamma, beta;
  float epsilon;
  bool reuses_source = false;
  bool is_basic_block = false;
};

void batch_norm(const NormCall& call, const BatchNormTiling& tiling);
void deep_norm(const NormCall& call, const Argument& gx, float alpha, const DeepNormTiling& tiling);
void group_norm(const NormCall& call, const GroupNormTiling& tiling);
void layer_norm(const NormCall& call, const LayerNormTiling& tiling);
void layer_norm(const NormCall& call, const AscendC::LayerNormPara& shape, bool gives_rstd,
                const LayerNormSeparateTiling& tiling);
void rms_norm(const NormCall& call, const RmsNormTiling& tiling);
// Here `mean` is a source. `fixed_rows` is the config's aLength.
void normalize(const NormCall& call, const Argument& variance, const AscendC::LayerNormPara& shape,
               int32_t fixed_rows);

// Here `y`, `mean` and `spread` are sources, and `y` is the gradient.
void layer_norm_grad(const NormCall& call, const Argument& dx, const Argument& for_gamma,
                     const LayerNormGradTiling& tiling, bool is_nd);
void layer_norm_grad_beta(TmpBuffer tmp, const Argument& dgamma, const Argument& dbeta,
                          const Argument& for_gamma, const Argument& dy, bool reuses_source,
                          const LayerNormGradBetaTiling& tiling);

struct WelfordCall {
  TmpBuffer tmp;
  Argument mean, variance, in_mean, in_variance;
  Argument samples;  // The new values for an update, and the counts, if any, at the end.
};

// WelfordFinalizePara, with the one factor that the variance takes.
struct WelfordTotals {
  uint32_t rounds, length, head_count, head_length, tail_count, tail_length;
  float per_column, per_sample, variance_factor;
};

void welford_update(const WelfordCall& call, const AscendC::WelfordUpdateParam& para,
                    bool reuses_source, bool is_inplace);
void welford_finalize(const WelfordCall& call, const WelfordTotals& totals);

}  // namespace pyacl::simd
