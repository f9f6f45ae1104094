// GatherMask, which packs the elements whose bits are set.
#pragma once

#include "pyacl/simd/basic/tensor.h"
#include "pyacl/simd/runtime/comparison.h"

namespace AscendC {

// Reserved.
enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
constexpr GatherMaskMode defaultGatherMaskMode =
    __NPU_ARCH__ == 2201 ? GatherMaskMode::VERSION_V2 : GatherMaskMode::VERSION_V1;

struct GatherMaskParams {
  GatherMaskParams() {}
  GatherMaskParams(uint8_t src0_block, uint16_t repeats, uint16_t src0_repeat, uint8_t src1_repeat)
      : src0BlockStride(src0_block),
        repeatTimes(repeats),
        src0RepeatStride(src0_repeat),
        src1RepeatStride(src1_repeat) {}

  uint8_t src0BlockStride = 1;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = 8;
  uint8_t src1RepeatStride = 8;
};

}  // namespace AscendC

namespace pyacl::simd {

template <class T>
GatherByMask gather_of(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                       const void* bits, uint8_t pattern, const AscendC::GatherMaskParams& params) {
  PYACL_REQUIRE_TYPE(GatherMask, kTensor, kGatherMask, AscendC::PrimT<T>);
  return {"GatherMask",
          type_of<AscendC::PrimT<T>>(),
          dst.pyacl_data(),
          src.pyacl_data(),
          bits,
          pattern,
          params.repeatTimes,
          {params.src0BlockStride, params.src0RepeatStride},
          params.src1RepeatStride};
}

}  // namespace pyacl::simd

namespace AscendC {

template <class T, class U, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                const LocalTensor<U>& src1Pattern, bool reduceMode, uint32_t mask,
                const GatherMaskParams& gatherMaskParams, uint64_t& rsvdCnt) {
  static_assert(std::is_unsigned_v<PrimT<U>> && sizeof(PrimT<U>) == sizeof(PrimT<T>),
                "GatherMask takes a src1Pattern of unsigned integers as wide as the elements");
  rsvdCnt = gather_by_mask(
      pyacl::simd::gather_of(dst, src0, src1Pattern.pyacl_data(), 0, gatherMaskParams), reduceMode,
      mask);
}

template <class T, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, uint8_t src1Pattern,
                bool reduceMode, uint32_t mask, const GatherMaskParams& gatherMaskParams,
                uint64_t& rsvdCnt) {
  rsvdCnt = gather_by_mask(
      pyacl::simd::gather_of(dst, src0, nullptr, src1Pattern, gatherMaskParams), reduceMode, mask);
}

// The older forms, of dav-2201.

template <class T>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                uint8_t patternMode, const GatherMaskParams& gatherMaskParams) {
  static_assert(__NPU_ARCH__ == 2201 || !sizeof(T), "on dav-3510 GatherMask takes rsvdCnt");
  gather_by_mask(
      pyacl::simd::gather_of(dst, src0, src1.pyacl_data(), patternMode, gatherMaskParams));
}

template <class T>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, uint8_t patternMode,
                const GatherMaskParams& gatherMaskParams) {
  GatherMask(dst, src0, LocalTensor<T>(), patternMode, gatherMaskParams);
}

template <int kArch = __NPU_ARCH__>
int64_t GetGatherMaskRemainCount() {
  static_assert(kArch == 2201, "GetGatherMaskRemainCount needs dav-2201: use GatherMask's rsvdCnt");
  return pyacl::simd::gathered_count();
}

}  // namespace AscendC
