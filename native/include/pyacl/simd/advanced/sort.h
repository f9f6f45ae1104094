// Sort, TopK and their helpers.
#pragma once

#include "pyacl/simd/basic/sort.h"
#include "pyacl/simd/runtime/advanced_reorder.h"

namespace AscendC {

// On records of a score and an index

// These two count in elements of T.
template <class T>
constexpr uint32_t GetSortLen(uint32_t elemCount) {
  PYACL_REQUIRE_TYPE(GetSortLen, kTensor, kSort32, T);
  return elemCount * (pyacl::simd::kRecordBytes / sizeof(PrimT<T>));
}

template <class T>
constexpr uint32_t GetSortOffset(uint32_t elemOffset) {
  return GetSortLen<T>(elemOffset);
}

// From A2 on, Sort takes the scores as they are.
template <class T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& /*tmp*/,
            int32_t repeatTime) {
  PYACL_REQUIRE_TYPE(Concat, kTensor, kAdvConcat, T);
  pyacl::simd::require_repeats("Concat", repeatTime, 0);
  concat = src;
}

template <class T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat,
          const LocalTensor<uint32_t>& index, const LocalTensor<T>& tmp, int32_t repeatTime) {
  PYACL_TENSOR_CALL(Sort, kSort32, dst, concat);
  if (!isFullSort) return pyacl::simd::sort_records(call, index.pyacl_data(), repeatTime, false);
  pyacl::simd::sort_all_records(call, index.pyacl_data(), pyacl::simd::tmp_of(tmp), repeatTime);
}

template <class T>
void Extract(const LocalTensor<T>& dstValue, const LocalTensor<uint32_t>& dstIndex,
             const LocalTensor<T>& sorted, int32_t repeatTime) {
  PYACL_TENSOR_CALL(Extract, kAdvExtract, dstValue, sorted);
  pyacl::simd::extract_records(call, dstIndex.pyacl_data(), repeatTime);
}

template <class T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& sortList,
             const uint16_t elementCountList[4], uint32_t sortedNum[4], uint16_t validBit,
             int32_t repeatTime) {
  pyacl::simd::require_repeats("MrgSort", repeatTime, 1);
  MrgSort(dst, sortList,
          MrgSort4Info(elementCountList, isExhaustedSuspension, validBit, repeatTime));
  if (!isExhaustedSuspension) return;
  const uint16_t* counts = pyacl::simd::merged_counts("MrgSort");
  sortedNum[0] = counts[0], sortedNum[1] = counts[1];
  sortedNum[2] = counts[2], sortedNum[3] = counts[3];
}

// On plain values

#if __NPU_ARCH__ == 3510

inline constexpr SortConfig DEFAULT_SORT_CONFIG{};

#define PYACL_SORT(tmp, Index, dst_index, src_index, has_dst, has_src)                            \
  PYACL_TENSOR_CALL(Sort, kAdvSort, dst, src);                                                    \
  static_assert(config.type == SortType::RADIX_SORT                                               \
                    ? std::is_integral_v<Index> && sizeof(Index) >= 4                             \
                    : std::is_same_v<Index, uint32_t> &&                                          \
                          (pyacl::simd::type_of<T>() & pyacl::simd::kFloats) != 0,                \
                "Sort takes indices of 32 or 64 bits. MERGE_SORT takes only half or float, with " \
                "uint32_t indices");                                                              \
  pyacl::simd::sort_values(call, {dst_index, src_index, sizeof(Index)}, tmp, calCount,            \
                           {config.type, config.isDescend, has_src, has_dst}, isReuseSource)
#define PYACL_SORTS(TMP, tmp, ...)                                                                \
  template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>  \
  void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() uint32_t calCount) {      \
    PYACL_SORT(tmp, uint32_t, nullptr, nullptr, false, false);                                    \
  }                                                                                               \
  template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>  \
  void Sort(const LocalTensor<T>& dst, const LocalTensor<uint32_t>& dstIndex,                     \
            const LocalTensor<T>& src, TMP() uint32_t calCount) {                                 \
    PYACL_SORT(tmp, uint32_t, dstIndex.pyacl_data(), nullptr, true, false);                       \
  }                                                                                               \
  template <class T, class U, bool isReuseSource = false,                                         \
            const SortConfig& config = DEFAULT_SORT_CONFIG>                                       \
  void Sort(const LocalTensor<T>& dst, const LocalTensor<U>& dstIndex, const LocalTensor<T>& src, \
            const LocalTensor<U>& srcIndex, TMP() uint32_t calCount) {                            \
    PYACL_SORT(tmp, U, dstIndex.pyacl_data(), srcIndex.pyacl_data(), true, true);                 \
  }
PYACL_EITHER_TMP(PYACL_SORTS, )
#undef PYACL_SORTS
#undef PYACL_SORT

#endif

struct TopKInfo {
  int32_t outter = 1;
  int32_t inner;
  int32_t n;
};

inline constexpr TopKConfig defaultTopKConfig{};

#define PYACL_TOP_K(TMP, tmp, ...)                                                                \
  template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false, \
            TopKMode topkMode = TopKMode::TOPK_NORMAL,                                            \
            const TopKConfig& config = defaultTopKConfig>                                         \
  void TopK(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex,                 \
            const LocalTensor<T>& src, const LocalTensor<int32_t>& srcIndex,                      \
            const LocalTensor<bool>& finish, TMP() int32_t k, const TopkTiling& tiling,           \
            const TopKInfo& info, bool isLargest = true) {                                        \
    constexpr bool kIsRadix = config.algo == TopKAlgo::RADIX_SELECT;                              \
    static_assert(                                                                                \
        kIsRadix ? __NPU_ARCH__ == 3510 : config.order == TopKOrder::UNSET && config.sorted,      \
        "a TopKConfig needs TopKAlgo::RADIX_SELECT and dav-3510");                                \
    static_assert(kIsRadix || (pyacl::simd::type_of<T>() & pyacl::simd::kFloats) != 0,            \
                  "TopK by MERGE_SORT takes half or float");                                      \
    PYACL_TENSOR_CALL(TopK, kAdvTopK, dstValue, src);                                             \
    pyacl::simd::top_k(call,                                                                      \
                       {dstIndex.pyacl_data(), isInitIndex ? srcIndex.pyacl_data() : nullptr, 4}, \
                       isHasfinish ? finish.pyacl_data() : nullptr, tmp,                          \
                       {info.outter, info.inner, info.n, k, topkMode, config, isLargest,          \
                        isInitIndex, isHasfinish, isReuseSrc},                                    \
                       tiling);                                                                   \
  }
PYACL_EITHER_TMP(PYACL_TOP_K, )
#undef PYACL_TOP_K

}  // namespace AscendC
