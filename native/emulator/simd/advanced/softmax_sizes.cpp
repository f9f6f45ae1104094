#include "simd/advanced/softmax_sizes.h"

#include <algorithm>

#include "pyacl/simd/instructions.h"
#include "pyacl/tiling/softmax.h"
#include "pyacl/tiling/softmax_split.h"
#include "simd/advanced/sizes.h"

namespace pyacl::simd {
namespace {

// The floats of temporary space that one row takes on dav-2201.
uint32_t floats_per_row(const SoftmaxCase& c, bool is_basic_block) {
  const uint32_t k = c.k, block = kBlockBytes / c.statistic_size;
  const bool is_half = c.size == 2;
  switch (c.op) {
    case Op::kAdvSoftmaxFlash:
      return c.is_update ? 4 * block + 2 * k : block + k + 64;
    case Op::kAdvSoftmaxFlashV2:
      if (is_basic_block) return block + (is_half ? k : 0) + (k == 1024 ? 128 : 64);
      return is_half ? 2 * block + k + 64 : block + 64;
    case Op::kAdvSoftmaxFlashV3:
      return 5 * block + 2 * k + 64;
    case Op::kAdvSoftmaxGrad:
      return 2 * block + (is_half ? 3 * k : k) + 64;
    case Op::kAdvSoftmaxGradFront:
      return is_half ? 2 * block + 3 * k + 64 : block + k + 64;
    default:
      return block + k + 64;
  }
}

bool has_basic_shape(const SoftmaxCase& c) {
  return c.is_basic_block && c.k % 64 == 0 && c.m % 8 == 0;
}

TmpSize softmax_floats_on_2201(const SoftmaxCase& c) {
  if (c.op != Op::kAdvSoftmaxFlashV2) {
    return {floats_per_row(c, false), c.m * floats_per_row(c, false)};
  }
  const bool is_basic = c.is_basic_block && c.k % 64 == 0;
  const uint32_t least_rows = c.is_packed ? std::min(kBlockBytes / c.size, c.m) : is_basic ? 8 : 1;
  const uint32_t most_rows = has_basic_shape(c) ? rows_in_repeats(c.m, c.k) : c.m;
  return {least_rows * floats_per_row(c, is_basic),
          most_rows * floats_per_row(c, has_basic_shape(c))};
}

TmpSize softmax_floats_on_3510(const SoftmaxCase& c) {
  const uint32_t m = c.m, k = c.k, block = kBlockBytes / c.statistic_size;
  const TmpSize rows{m * (block + k), m * (block + k + 64)};
  const uint32_t first_pass = m * (8 + k) + 256 + align_up(m, 8);
  const TmpSize plain{std::max(first_pass, rows.min), std::max(first_pass, rows.max)};
  switch (c.op) {
    case Op::kAdvSoftmaxFlash:
      return c.is_update ? rows : plain;
    case Op::kAdvSoftmaxFlashV2: {
      if (!c.is_update) {
        return {std::max(first_pass - (c.is_basic_block ? 4 * m : 0), rows.min), plain.max};
      }
      const bool is_half = c.size == 2;
      const uint32_t halves = is_half ? k + (c.statistic_size == 4 ? block : 0) : 0;
      const uint32_t least = align_up(m, 64) * (is_half ? 2 : 1) + m * (2 * block + halves);
      const uint32_t row = block + 64 + (is_half ? k + (has_basic_shape(c) ? 0 : block) : 0);
      return {least, m <= 2 ? least : m * row};
    }
    case Op::kAdvSoftmaxFlashV3: {
      const uint32_t all = m * (64 + k + (c.is_update ? block : 0));
      return {all, all};
    }
    case Op::kAdvSoftmaxGrad:
      return {2 * align_up(m, 64), m * floats_per_row(c, false)};
    case Op::kAdvSoftmaxGradFront:
      return {align_up(m, 64), m * floats_per_row(c, false)};
    default:
      return plain;
  }
}

}  // namespace

TmpSize softmax_tmp_size(int arch, const SoftmaxCase& call) {
  const TmpSize floats = arch == 3510 ? softmax_floats_on_3510(call) : softmax_floats_on_2201(call);
  return {floats.min * 4, floats.max * 4};
}

}  // namespace pyacl::simd

namespace pyacl::host {
namespace {

using simd::Op;
using simd::SoftmaxCase;

// Fills in the rows and columns, or says what is wrong.
bool take_shape(const char* api, const ge::Shape& shape, SoftmaxCase& c) {
  if (!has_elements(api, shape) || !is_float_size(api, c.size) ||
      !is_float_size(api, c.statistic_size)) {
    return false;
  }
  c.k = shape.GetDim(shape.GetDimNum() - 1);
  c.m = shape.GetShapeSize() / shape.GetDim(shape.GetDimNum() - 1);
  return true;
}

simd::TmpSize softmax_sizes(const char* api, const ge::Shape& shape, SoftmaxCase c) {
  return take_shape(api, shape, c) ? simd::softmax_tmp_size(arch(), c) : simd::TmpSize{};
}

template <class Tiling>
void split_softmax(const char* api, const ge::Shape& shape, SoftmaxCase c, uint32_t bytes,
                   Tiling& tiling) {
  if (!take_shape(api, shape, c)) return;
  const bool is_basic = simd::has_basic_shape(c);
  uint32_t rows = std::min(bytes / 4 / simd::floats_per_row(c, is_basic), c.m);
  if (c.op == Op::kAdvSoftmaxFlashV2) {
    if (is_basic) rows = simd::basic_block_rows(rows, c.m, c.k);
    rows = simd::whole_rows(rows, c.m, c.is_packed && c.size == 2 ? 16 : 8);
  } else {
    rows = simd::whole_rows(rows, c.m);
    if (c.op != Op::kAdvSoftmaxFlashV3) rows = simd::basic_block_rows(rows, c.m, c.k);
  }
  tiling = simd::softmax_tiling<Tiling>(c.m, c.k, simd::kBlockBytes / c.statistic_size, rows);
}

SoftmaxCase softmax_case(Op op, uint32_t size, bool is_update = false) {
  return {op, 0, 0, size, size, is_update};
}

SoftmaxCase grad_case(uint32_t size, bool is_front) {
  return softmax_case(is_front ? Op::kAdvSoftmaxGradFront : Op::kAdvSoftmaxGrad, size);
}

}  // namespace

#define PYACL_DEFINE_SIZES(Bound, bound)                                                          \
  uint32_t GetSoftMax##Bound##TmpSize(const ge::Shape& shape, uint32_t size, bool) {              \
    return softmax_sizes(__func__, shape, softmax_case(Op::kAdvSoftMax, size)).bound;             \
  }                                                                                               \
  uint32_t GetLogSoftMax##Bound##TmpSize(const ge::Shape& shape, uint32_t size, bool) {           \
    return softmax_sizes(__func__, shape, softmax_case(Op::kAdvLogSoftMax, size)).bound;          \
  }                                                                                               \
  uint32_t GetSoftMaxGrad##Bound##TmpSize(const ge::Shape& shape, uint32_t size, bool is_front,   \
                                          bool) {                                                 \
    return softmax_sizes(__func__, shape, grad_case(size, is_front)).bound;                       \
  }                                                                                               \
  uint32_t GetSoftMaxFlash##Bound##TmpSize(const ge::Shape& shape, uint32_t size, bool is_update, \
                                           bool) {                                                \
    return softmax_sizes(__func__, shape, softmax_case(Op::kAdvSoftmaxFlash, size, is_update))    \
        .bound;                                                                                   \
  }                                                                                               \
  uint32_t GetSoftMaxFlashV2##Bound##TmpSize(const ge::Shape& shape, uint32_t size1,              \
                                             uint32_t size2, bool is_update, bool is_basic,       \
                                             bool is_packed) {                                    \
    const SoftmaxCase c{                                                                          \
        Op::kAdvSoftmaxFlashV2, 0, 0, size1, size2, is_update, is_basic, is_packed};              \
    return softmax_sizes(__func__, shape, c).bound;                                               \
  }
PYACL_DEFINE_SIZES(Max, max)
PYACL_DEFINE_SIZES(Min, min)
#undef PYACL_DEFINE_SIZES

void GetSoftMaxFlashV3MaxMinTmpSize(const ge::Shape& shape, uint32_t size1, uint32_t size2,
                                    uint32_t& max, uint32_t& min, bool is_update, bool) {
  give(softmax_sizes(__func__, shape, {Op::kAdvSoftmaxFlashV3, 0, 0, size1, size2, is_update}), max,
       min);
}

void SoftMaxTilingFunc(const ge::Shape& shape, uint32_t size, uint32_t bytes,
                       SoftMaxTiling& tiling) {
  split_softmax(__func__, shape, softmax_case(Op::kAdvSoftMax, size), bytes, tiling);
}

void LogSoftMaxTilingFunc(const ge::Shape& shape, uint32_t size, uint32_t bytes,
                          LogSoftMaxTiling& tiling) {
  split_softmax(__func__, shape, softmax_case(Op::kAdvLogSoftMax, size), bytes, tiling);
}

void SoftMaxGradTilingFunc(const ge::Shape& shape, uint32_t size, uint32_t bytes,
                           SoftMaxTiling& tiling, bool is_front) {
  split_softmax(__func__, shape, grad_case(size, is_front), bytes, tiling);
}

void SoftMaxFlashTilingFunc(const ge::Shape& shape, uint32_t size, uint32_t bytes,
                            SoftMaxTiling& tiling, bool is_update) {
  split_softmax(__func__, shape, softmax_case(Op::kAdvSoftmaxFlash, size, is_update), bytes,
                tiling);
}

void SoftMaxFlashV2TilingFunc(const ge::Shape& shape, uint32_t size1, uint32_t size2,
                              uint32_t bytes, SoftMaxTiling& tiling, bool is_update, bool is_basic,
                              bool is_packed) {
  split_softmax(__func__, shape,
                {Op::kAdvSoftmaxFlashV2, 0, 0, size1, size2, is_update, is_basic, is_packed}, bytes,
                tiling);
}

void SoftMaxFlashV3TilingFunc(const ge::Shape& shape, uint32_t size1, uint32_t size2,
                              uint32_t bytes, SoftMaxTiling& tiling, bool, bool) {
  split_softmax(__func__, shape, {Op::kAdvSoftmaxFlashV3, 0, 0, size1, size2}, bytes, tiling);
}

bool IsBasicBlockInSoftMax(const SoftMaxTiling& tiling, uint32_t size) {
  return tiling.tailM == 0 && simd::has_basic_rows(tiling.srcK, size);
}

}  // namespace pyacl::host
