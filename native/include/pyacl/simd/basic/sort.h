// Sorting and merging of tensors.
#pragma once

#include "pyacl/simd/basic/reorder.h"
#include "pyacl/simd/runtime/sorting.h"

namespace AscendC {

constexpr uint8_t MRG_SORT_ELEMENT_LEN = pyacl::simd::kMergedLists;

struct MrgSort4Info {
  MrgSort4Info() = default;
  MrgSort4Info(const uint16_t lengths[], bool suspends, uint16_t validBits, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(suspends),
        validBit(validBits),
        repeatTimes(uint8_t(repeats)) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint8_t repeatTimes = 1;
};

template <class T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second,
                 const LocalTensor<T>& third, const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1, src2, src3, src4;
};

template <class T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
            const LocalTensor<uint32_t>& src1, int32_t repeatTime) {
  PYACL_TENSOR_CALL(Sort32, kSort32, dst, src0);
  pyacl::simd::sort_records(call, src1.pyacl_data(), repeatTime, false);
}

template <class T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params) {
  PYACL_TENSOR_CALL(MrgSort, kMrgSort, dst, src.src1);
  pyacl::simd::merge_records(call, {{call.src, src.src2.pyacl_data(),
                                     params.validBit & 4 ? src.src3.pyacl_data() : nullptr,
                                     params.validBit & 8 ? src.src4.pyacl_data() : nullptr},
                                    params.elementLengths,
                                    params.ifExhaustedSuspension,
                                    params.validBit,
                                    params.repeatTimes});
}

inline void GetMrgSortResult(uint16_t& mrgSortList1, uint16_t& mrgSortList2, uint16_t& mrgSortList3,
                             uint16_t& mrgSortList4) {
  const uint16_t* counts = pyacl::simd::merged_counts("GetMrgSortResult");
  mrgSortList1 = counts[0], mrgSortList2 = counts[1];
  mrgSortList3 = counts[2], mrgSortList4 = counts[3];
}

// CANN declares these on every chip, so a template that is never used may name them.
#define PYACL_OLDER_CHIPS(name)                                            \
  template <class T, class... Arguments>                                   \
  void name(const LocalTensor<T>&, const Arguments&...) {                  \
    static_assert(!sizeof(T), #name                                        \
                  " exists only on chips before A2: use Sort32, MrgSort, " \
                  "Concat and Extract");                                   \
  }
PYACL_OLDER_CHIPS(ProposalConcat)
PYACL_OLDER_CHIPS(ProposalExtract)
PYACL_OLDER_CHIPS(RpSort16)
PYACL_OLDER_CHIPS(MrgSort4)
#undef PYACL_OLDER_CHIPS

}  // namespace AscendC
