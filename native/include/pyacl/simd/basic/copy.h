// DataCopy and DataCopyPad.
#pragma once

#include "pyacl/simd/basic/tensor.h"
#include "pyacl/simd/runtime/copies.h"

namespace AscendC {

struct DataCopyParams {
  DataCopyParams() = default;
  DataCopyParams(uint16_t count, uint16_t length, uint16_t src_gap, uint16_t dst_gap)
      : blockCount(count), blockLen(length), srcGap(src_gap), dstGap(dst_gap) {}

  uint16_t blockCount = 1;
  uint16_t blockLen = 0;
  // Older releases call the gaps strides.
  union {
    uint16_t srcGap = 0;
    uint16_t srcStride;
  };
  union {
    uint16_t dstGap = 0;
    uint16_t dstStride;
  };
};

struct DataCopyExtParams {
  using Gap = std::conditional_t<__NPU_ARCH__ == 3510, int64_t, uint32_t>;

  DataCopyExtParams() = default;
  DataCopyExtParams(uint16_t count, uint32_t length, Gap src_gap, Gap dst_gap, uint32_t reserved)
      : blockCount(count),
        blockLen(length),
        srcStride(src_gap),
        dstStride(dst_gap),
        rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  Gap srcStride = 0;
  Gap dstStride = 0;
  uint32_t rsv = 0;
};

template <class T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() = default;
  DataCopyPadExtParams(bool pad, uint8_t left, uint8_t right, T value)
      : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  T paddingValue{};
};

// Its value is a bit pattern, of which an element takes the low bytes.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};

}  // namespace AscendC

namespace pyacl::simd {

template <class T>
Copy between(const char* api, const AscendC::LocalTensor<T>& dst,
             const AscendC::GlobalTensor<T>& src) {
  return {api, Route::kGmToUb, dst.pyacl_data(), src.GetPhyAddr(), sizeof(T)};
}

template <class T>
Copy between(const char* api, const AscendC::GlobalTensor<T>& dst,
             const AscendC::LocalTensor<T>& src) {
  return {api, Route::kUbToGm, dst.GetPhyAddr(0), src.pyacl_data(), sizeof(T)};
}

template <class T>
Copy between(const char* api, const AscendC::LocalTensor<T>& dst,
             const AscendC::LocalTensor<T>& src) {
  return {api, Route::kUbToUb, dst.pyacl_data(), src.pyacl_data(), sizeof(T)};
}

template <class Dst, class Src>
Copy pad_between(const Dst& dst, const Src& src) {
  constexpr size_t size = sizeof(typename Dst::PrimType);
  static_assert(8 % size == 0, "DataCopyPad takes elements of 1, 2, 4 or 8 bytes");
  return between("DataCopyPad", dst, src);
}

inline Bursts bursts_of(const AscendC::DataCopyParams& params) {
  return {params.blockCount, params.blockLen, params.srcGap, params.dstGap};
}

inline Bursts bursts_of(const AscendC::DataCopyExtParams& params) {
  return {params.blockCount, params.blockLen, params.srcStride, params.dstStride};
}

template <class T>
Padding padding_of(const AscendC::DataCopyPadExtParams<T>& params) {
  return {params.leftPadding, params.rightPadding, params.isPad ? &params.paddingValue : nullptr};
}

}  // namespace pyacl::simd

namespace AscendC {

#define PYACL_DATA_COPY(Dst, Src)                                                             \
  template <class T>                                                                          \
  void DataCopy(const Dst<T>& dst, const Src<T>& src, uint32_t count) {                       \
    copy_contiguous(pyacl::simd::between("DataCopy", dst, src), uint64_t{count} * sizeof(T)); \
  }                                                                                           \
  template <class T>                                                                          \
  void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& params) {         \
    copy_blocks(pyacl::simd::between("DataCopy", dst, src), pyacl::simd::bursts_of(params));  \
  }
PYACL_DATA_COPY(LocalTensor, GlobalTensor)
PYACL_DATA_COPY(GlobalTensor, LocalTensor)
PYACL_DATA_COPY(LocalTensor, LocalTensor)
#undef PYACL_DATA_COPY

#define PYACL_DATA_COPY_PAD(Params, PadParams)                                                    \
  template <class T>                                                                              \
  void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params,   \
                   const PadParams& padding) {                                                    \
    copy_bytes(pyacl::simd::pad_between(dst, src), pyacl::simd::bursts_of(params),                \
               pyacl::simd::padding_of(padding));                                                 \
  }                                                                                               \
  template <class T>                                                                              \
  void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Params& params) { \
    copy_bytes(pyacl::simd::pad_between(dst, src), pyacl::simd::bursts_of(params));               \
  }
PYACL_DATA_COPY_PAD(DataCopyExtParams, DataCopyPadExtParams<T>)
PYACL_DATA_COPY_PAD(DataCopyParams, DataCopyPadParams)
#undef PYACL_DATA_COPY_PAD

}  // namespace AscendC
