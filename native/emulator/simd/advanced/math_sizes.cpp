#include "simd/advanced/math_sizes.h"

#include <algorithm>

#include "pyacl/simd/instructions.h"
#include "pyacl/tiling/elementwise.h"
#include "simd/advanced/sizes.h"

namespace pyacl::simd {
namespace {

// How many buffers of the source's size a function needs. Each has at least 256 bytes.
struct Factors {
  Op op;
  uint8_t of_half, of_float;
};

constexpr Factors kFactors[] = {
    {Op::kAdvAcos, 6, 2},   {Op::kAdvAcosh, 2, 1}, {Op::kAdvAsin, 6, 2},   {Op::kAdvAsinh, 3, 3},
    {Op::kAdvAtan, 12, 5},  {Op::kAdvAtanh, 4, 1}, {Op::kAdvAxpy, 4, 1},   {Op::kAdvCeil, 2, 1},
    {Op::kAdvClamp, 1, 1},  {Op::kAdvCos, 8, 3},   {Op::kAdvCosh, 6, 2},   {Op::kAdvDigamma, 16, 7},
    {Op::kAdvErf, 8, 3},    {Op::kAdvErfc, 16, 7}, {Op::kAdvExp, 8, 3},    {Op::kAdvFloor, 2, 0},
    {Op::kAdvFmod, 8, 1},   {Op::kAdvFrac, 4, 0},  {Op::kAdvGeGLU, 4, 0},  {Op::kAdvLgamma, 26, 8},
    {Op::kAdvLog2, 2, 0},   {Op::kAdvReGlu, 6, 0}, {Op::kAdvRound, 1, 0},  {Op::kAdvSigmoid, 1, 1},
    {Op::kAdvSign, 3, 3},   {Op::kAdvSin, 8, 3},   {Op::kAdvSinCos, 4, 2}, {Op::kAdvSinh, 4, 1},
    {Op::kAdvSwiGLU, 6, 0}, {Op::kAdvTan, 10, 4},  {Op::kAdvTanh, 4, 1},   {Op::kAdvTrunc, 2, 1},
    {Op::kAdvXor, 1, 1},
};

uint32_t factor_of(Op op, int arch, uint32_t size) {
  if (arch == 3510 && op == Op::kAdvDigamma) return size == 4 ? 0 : 4;
  if (arch == 3510 && op == Op::kAdvRound) return 0;
  for (const Factors& row : kFactors) {
    if (row.op == op) return size == 4 ? row.of_float : row.of_half;
  }
  return 0;
}

uint32_t power_factor(int arch, uint32_t size, bool is_integer, bool has_scalar) {
  if (arch == 3510) return is_integer ? 0 : size == 4 ? 3 : 6;
  return is_integer ? 6 + has_scalar : size == 4 ? 4 + has_scalar : 14;
}

TmpSize buffers_of(uint32_t factor, uint32_t bytes, uint32_t least = kVectorBytes) {
  return {factor * least, factor * std::max(bytes, least)};
}

}  // namespace

bool can_reuse_source(Op op) {
  return op == Op::kAdvSin || op == Op::kAdvCos || op == Op::kAdvExp || op == Op::kAdvDigamma ||
         op == Op::kAdvLgamma;
}

TmpSize radian_reduction_tmp_size(uint32_t count) {
  const uint32_t bytes = 8 * align_up(count, 32) + kBlockBytes;
  return {bytes, bytes};
}

TmpSize math_tmp_size(Op op, int arch, uint32_t count, uint32_t size, bool reuses_source) {
  uint32_t factor = factor_of(op, arch, size);
  if (factor && reuses_source && size == 4 && can_reuse_source(op)) --factor;
  const TmpSize usual = buffers_of(factor, count * size);
  switch (op) {
    case Op::kAdvAcosh:
      return {usual.min, std::max(factor * count, kVectorBytes) * size};
    case Op::kAdvAxpy:
      return size == 4 ? TmpSize{} : usual;
    case Op::kAdvClamp:
      return buffers_of(1, count, size == 4 ? 64 : 128);
    case Op::kAdvClampMax:
    case Op::kAdvClampMin:
      return math_tmp_size(Op::kAdvClamp, arch, count, size, false);
    case Op::kAdvDigamma:
      return {arch == 3510 ? usual.max : usual.min, usual.max};
    case Op::kAdvExp:
    case Op::kAdvLog2:  // Their buffers hold floats.
      return buffers_of(size == 4 ? factor : factor / 2, count * 4);
    case Op::kAdvFasterGelu:
    case Op::kAdvFasterGeluV2:
    case Op::kAdvGelu:
      return buffers_of(3, count * 4);
    case Op::kAdvLgamma:
      return arch == 3510 ? TmpSize{count * 4, count * 4} : usual;
    case Op::kAdvReGlu:
      return size == 4 ? TmpSize{kVectorBytes, kVectorBytes} : usual;
    case Op::kAdvSinCos:
      return radian_reduction_tmp_size(count);
    default:
      return usual;
  }
}

TmpSize power_tmp_size(int arch, uint32_t count, uint32_t size, bool is_integer, bool has_scalar) {
  const uint32_t factor = power_factor(arch, size, is_integer, has_scalar);
  if (arch == 3510) return {factor * count * size, factor * count * size};
  const TmpSize tmp = buffers_of(factor, count * size, size == 4 ? 256 : 128);
  const uint32_t extra = is_integer ? 0 : kVectorBytes;
  return {tmp.min + extra, tmp.max + extra};
}

}  // namespace pyacl::simd

namespace pyacl::host {
namespace {

using platform_ascendc::PlatformAscendC;
using simd::Op;

int arch_of(const PlatformAscendC& platform) {
  return platform.GetSocVersion() == platform_ascendc::SocVersion::ASCEND950 ? 3510 : 2201;
}

bool give_math_sizes(const char* api, Op op, int chip, PYACL_SIZES) {
  const bool is_angle = op == Op::kAdvSin || op == Op::kAdvCos;
  const bool refuses_reuse = op == Op::kAdvReGlu || (is_angle && typeSize != 4);
  if (!has_elements(api, srcShape) ||
      !expect(!isReuseSource || !refuses_reuse, api, "isReuseSource must be false for this type") ||
      !expect(chip == 3510 || simd::instruction(op).functions[0].types_on_2201 ||
                  op == Op::kAdvClamp || op == Op::kAdvHypot,
              api, "only Ascend 950 has this function")) {
    return false;
  }
  return give(simd::math_tmp_size(op, chip, srcShape.GetShapeSize(), typeSize, isReuseSource),
              maxValue, minValue);
}

void give_math_factors(Op op, int chip, PYACL_FACTORS) {
  maxLiveNodeCount = simd::factor_of(op, chip, typeSize);
  if (op == Op::kAdvLgamma && typeSize != 4) maxLiveNodeCount /= 2;  // CANN counts floats here.
  extraBuf = op == Op::kAdvSinCos && typeSize == 4 ? simd::kBlockBytes : 0;
}

}  // namespace

#define PYACL_GIVE_SIZES(name, chip)                                                           \
  give_math_sizes(__func__, Op::kAdv##name, chip, srcShape, typeSize, isReuseSource, maxValue, \
                  minValue)
#define PYACL_GIVE_FACTORS(name, chip) \
  give_math_factors(Op::kAdv##name, chip, typeSize, maxLiveNodeCount, extraBuf)

#define PYACL_DEFINE_SIZES(name)                                                 \
  void Get##name##MaxMinTmpSize(PYACL_SIZES) { PYACL_GIVE_SIZES(name, arch()); } \
  void Get##name##TmpBufferFactorSize(PYACL_FACTORS) { PYACL_GIVE_FACTORS(name, arch()); }
PYACL_SIZED_BY_SHAPE(PYACL_DEFINE_SIZES)
#undef PYACL_DEFINE_SIZES

#define PYACL_DEFINE_SIZES(name)                                                        \
  void Get##name##MaxMinTmpSize(const PlatformAscendC& platform, PYACL_SIZES) {         \
    PYACL_GIVE_SIZES(name, arch_of(platform));                                          \
  }                                                                                     \
  void Get##name##TmpBufferFactorSize(const PlatformAscendC& platform, PYACL_FACTORS) { \
    PYACL_GIVE_FACTORS(name, arch_of(platform));                                        \
  }
PYACL_SIZED_BY_PLATFORM(PYACL_DEFINE_SIZES)
#undef PYACL_DEFINE_SIZES

// The reduction of the angle needs what SinCos needs, and the polynomial nothing.
#define PYACL_DEFINE_SIZES(name)                                                                \
  void Get##name##MaxMinTmpSize(const AscendC::name##Config& config, PYACL_SIZES) {             \
    maxValue = minValue = 0;                                                                    \
    if (config.algo == AscendC::name##Algo::RADIAN_REDUCTION) PYACL_GIVE_SIZES(SinCos, 3510);   \
  }                                                                                             \
  void Get##name##TmpBufferFactorSize(const AscendC::name##Config& config, PYACL_FACTORS) {     \
    maxLiveNodeCount = extraBuf = 0;                                                            \
    if (config.algo == AscendC::name##Algo::RADIAN_REDUCTION) PYACL_GIVE_FACTORS(SinCos, 3510); \
  }
PYACL_DEFINE_SIZES(Sin)
PYACL_DEFINE_SIZES(Cos)
#undef PYACL_DEFINE_SIZES

bool GetExpMaxMinTmpSize(PYACL_SIZES) { return PYACL_GIVE_SIZES(Exp, arch()); }
void GetExpTmpBufferFactorSize(PYACL_FACTORS) { PYACL_GIVE_FACTORS(Exp, arch()); }
void GetReGluMaxMinTmpSize(PYACL_SIZES) { PYACL_GIVE_SIZES(ReGlu, arch()); }
void GetSigmoidMaxMinTmpSize(PYACL_SIZES) { PYACL_GIVE_SIZES(Sigmoid, arch()); }
void GetSiluTmpSize(PYACL_SIZES) { PYACL_GIVE_SIZES(Silu, arch()); }
void GetSwishTmpSize(PYACL_SIZES) { PYACL_GIVE_SIZES(Swish, arch()); }
void GetSwiGLUTmpBufferFactorSize(PYACL_FACTORS) { PYACL_GIVE_FACTORS(SwiGLU, arch()); }

void GetSwiGLUMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                            uint32_t& minValue, bool isReuseSource) {
  PYACL_GIVE_SIZES(SwiGLU, arch());
}

void GetGeluMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                          uint32_t& minValue) {
  maxValue = GetGeluMaxTmpSize(srcShape, typeSize);
  minValue = GetGeluMinTmpSize(srcShape, typeSize);
}

uint32_t GetGeluMaxTmpSize(const ge::Shape& srcShape, uint32_t typeSize) {
  return simd::math_tmp_size(Op::kAdvGelu, arch(), srcShape.GetShapeSize(), typeSize, false).max;
}

uint32_t GetGeluMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize) {
  return simd::math_tmp_size(Op::kAdvGelu, arch(), srcShape.GetShapeSize(), typeSize, false).min;
}

#undef PYACL_GIVE_FACTORS
#undef PYACL_GIVE_SIZES

void GetPowerMaxMinTmpSize(const ge::Shape& srcShape1, const ge::Shape& srcShape2, bool typeIsInt,
                           uint32_t typeSize, bool, uint32_t& maxValue, uint32_t& minValue) {
  const auto is_scalar = [](const ge::Shape& x) { return x.GetDimNum() == 1 && x.GetDim(0) == 1; };
  const ge::Shape& shape = is_scalar(srcShape1) ? srcShape2 : srcShape1;
  if (!has_elements(__func__, shape)) return;
  give(simd::power_tmp_size(arch(), shape.GetShapeSize(), typeSize, typeIsInt,
                            is_scalar(srcShape1) || is_scalar(srcShape2)),
       maxValue, minValue);
}

void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool expIsTensor, bool typeIsInt,
                                 PYACL_FACTORS) {
  maxLiveNodeCount = simd::power_factor(arch(), typeSize, typeIsInt, !baseIsTensor || !expIsTensor);
  extraBuf = arch() == 3510 || typeIsInt ? 0 : simd::kVectorBytes;
}

}  // namespace pyacl::host
