// The SoftMax family of the high-level API.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "pyacl/simd/runtime/advanced.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
  constexpr SoftmaxConfig(bool checks) : isCheckTiling(checks) {}
  constexpr SoftmaxConfig(bool checks, uint32_t m, uint32_t k,
                          SoftmaxMode output = SoftmaxMode::SOFTMAX_NORMAL)
      : isCheckTiling(checks), oriSrcM(m), oriSrcK(k), mode(output) {}

  bool isCheckTiling = true;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG{true};

struct SoftMaxShapeInfo {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

struct SoftMaxParams {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  uint32_t loopCnt = 1;
  uint32_t splitMeanCnt = 8;
  float alpha = 0.9375;
};

}  // namespace AscendC

namespace pyacl::simd {

// The shapes of a ShapeInfo, each as its rank and its sizes.
AscendC::SoftMaxShapeInfo rows_and_columns(Op op, uint32_t rank, const uint32_t* shape,
                                           uint32_t original_rank, const uint32_t* original_shape);

struct SoftmaxMatrix {
  Op op;
  TmpBuffer tmp;
  Argument dst, src;
  AscendC::SoftMaxShapeInfo shape;
  bool is_nz = false;
  bool is_basic_block = false;
  const SoftMaxTiling* tiling = nullptr;
  AscendC::SoftmaxConfig config = {true};
};

// Each has a value for each row. A function passes those that it has.
struct SoftmaxStatistics {
  Argument sum = {}, max = {};
  Argument in_sum = {}, in_max = {};
  bool is_update = false;
  Argument exp_max = {}, row_max = {};
  Argument mean = {}, in_mean = {};
  const AscendC::SoftMaxParams* params = nullptr;
};

void softmax(const SoftmaxMatrix& matrix, const SoftmaxStatistics& statistics);
void softmax_grad(const SoftmaxMatrix& matrix, const Argument& grad, bool is_front);
bool adjust_softmax(const SoftmaxMatrix& matrix, const Argument& max, bool is_packed, uint32_t from,
                    const Argument& to);

}  // namespace pyacl::simd
