#include "simd/reduction/reduction_sizes.h"

#include "simd/reorder/host_types.h"

namespace pyacl::simd {
namespace {

// The device first folds an axis onto a power of two. One that is a power already may be halved.
uint32_t folded_length(uint32_t length, bool halves) {
  const uint32_t power = 1u << (31 - __builtin_clz(length | 1));
  return power == length && halves ? power / 2 : power;
}

}  // namespace

uint32_t sum_tmp_bytes(uint32_t length, uint32_t size) {
  return round_up_to_block(divide_up(length * size, kVectorBytes) * size);
}

uint32_t mean_tmp_bytes(uint32_t length, uint32_t size, uint32_t accumulator_size) {
  const uint32_t widened = size < accumulator_size ? 2 * round_up_to_block(length * size) : 0;
  return round_up_to_block(divide_up(length * accumulator_size, kVectorBytes)) + widened;
}

uint32_t xor_sum_tmp_bytes(uint32_t count, bool reuses_source) {
  return (reuses_source ? 2 : 3) * std::max<uint32_t>(count * sizeof(int16_t), kVectorBytes);
}

uint32_t axis_tmp_bytes(Op op, Type type, uint32_t rows, uint32_t columns, bool is_last_axis,
                        bool reuses_source) {
  const bool is_sum = op == Op::kAdvReduceSum || op == Op::kAdvReduceMean;
  // CANN counts one byte for each type that it does not list.
  const uint32_t size = is_sum || type & (kFloat | kInt32) ? 4 : type == kHalf ? 2 : 1;
  const uint32_t row_bytes = columns * size;
  if (!is_last_axis) {
    return reuses_source ? 0 : folded_length(rows, rows > 1) * round_up_to_block(row_bytes);
  }
  const uint32_t folded_bytes = folded_length(columns, rows > 1) * size;
  if (op == Op::kAdvReduceProd) {
    return kVectorBytes +
           (reuses_source ? 0 : std::max(folded_bytes, kBlockBytes) + rows * kBlockBytes);
  }
  if (type == kUint8 && (op == Op::kAdvReduceAny || op == Op::kAdvReduceAll)) {
    return 2 * round_up_to_block(columns) + rows * kBlockBytes;
  }
  if (reuses_source || row_bytes <= (is_sum ? kVectorBytes : kBlockBytes)) return 0;
  return rows * (is_sum ? folded_bytes : row_bytes < kVectorBytes ? kBlockBytes : kVectorBytes);
}

TmpSize cumulative_sum_tmp_size(uint32_t rows, uint32_t columns, uint32_t size, bool is_last_axis) {
  if (!is_last_axis) {
    const uint32_t widened = size == 2 ? rows * columns * sizeof(float) : 0;
    return {widened, widened};
  }
  // Rows are transposed, 16 at a time.
  const uint32_t each = columns * size * (size == 2 ? 3 : 2);
  return {16 * each, uint32_t(round_up(rows, 16) * each)};
}

}  // namespace pyacl::simd

namespace pyacl::host {
namespace {

void give_axis_size(const char* api, simd::Op op, const ge::Shape& shape, ge::DataType data_type,
                    AscendC::ReducePattern pattern, bool is_padded, bool reuses_source,
                    uint32_t& max, uint32_t& min) {
  const bool is_last_axis = pattern == AscendC::ReducePattern::AR;
  if (!takes_type(api, op, arch(), data_type) || !has_exact_rank(api, shape, 2) ||
      !expect(is_last_axis || pattern == AscendC::ReducePattern::RA, api,
              "the pattern must be AR or RA") ||
      !expect(is_padded || (arch() == 3510 && simd::ignores_padding(op)), api,
              "isSrcInnerPad must be true")) {
    return;
  }
  max = min = simd::axis_tmp_bytes(op, element_type(data_type), shape.GetDim(0), shape.GetDim(1),
                                   is_last_axis, reuses_source);
}

}  // namespace

void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool, uint32_t& maxSize,
                         uint32_t& minSize) {
  if (!expect(n > 0, __func__, "n is 0") || !is_float_size(__func__, typeSize)) return;
  maxSize = minSize = simd::sum_tmp_bytes(n, typeSize);
}

void GetMeanMaxMinTmpSize(uint32_t n, uint32_t srcTypeSize, uint32_t accTypeSize, bool,
                          uint32_t& maxSize, uint32_t& minSize) {
  if (!expect(n > 0, __func__, "n is 0") || !is_float_size(__func__, srcTypeSize) ||
      !expect(accTypeSize == srcTypeSize || accTypeSize == 4, __func__,
              "accTypeSize is %u, but must be srcTypeSize or 4", accTypeSize)) {
    return;
  }
  maxSize = minSize = simd::mean_tmp_bytes(n, srcTypeSize, accTypeSize);
}

void GetMeanTmpBufferFactorSize(uint32_t, uint32_t& maxLiveNodeCount, uint32_t& extraBuffer) {
  maxLiveNodeCount = 1;
  extraBuffer = 0;
}

void GetReduceXorSumMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource,
                                  uint32_t& maxValue, uint32_t& minValue) {
  if (!has_elements(__func__, srcShape) ||
      !expect(typeSize == 2, __func__, "typeSize is %u, but must be 2", typeSize)) {
    return;
  }
  maxValue = minValue = simd::xor_sum_tmp_bytes(srcShape.GetShapeSize(), isReuseSource);
}

void GetCumSumMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isLastAxis, bool,
                            uint32_t& maxValue, uint32_t& minValue) {
  if (!has_exact_rank(__func__, srcShape, 2) || !is_float_size(__func__, typeSize) ||
      !expect(srcShape.GetDim(1) * typeSize % simd::kBlockBytes == 0, __func__,
              "a row must be a multiple of 32 bytes")) {
    return;
  }
  give(simd::cumulative_sum_tmp_size(srcShape.GetDim(0), srcShape.GetDim(1), typeSize, isLastAxis),
       maxValue, minValue);
}

#define PYACL_PATTERN_SIZES(name)                                                                \
  void Get##name##MaxMinTmpSize(const ge::Shape& shape, ge::DataType type,                       \
                                AscendC::ReducePattern pattern, bool is_padded, bool reuses,     \
                                uint32_t& max, uint32_t& min) {                                  \
    give_axis_size(__func__, simd::Op::kAdv##name, shape, type, pattern, is_padded, reuses, max, \
                   min);                                                                         \
  }
PYACL_PATTERN_REDUCTIONS(PYACL_PATTERN_SIZES)
#undef PYACL_PATTERN_SIZES

}  // namespace pyacl::host
