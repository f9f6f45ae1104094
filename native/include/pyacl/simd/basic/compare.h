// Comparisons of tensors, and choosing elements by their results.
#pragma once

#include "pyacl/simd/basic/repeat_params.h"
#include "pyacl/simd/basic/tensor.h"
#include "pyacl/simd/runtime/comparison.h"

namespace pyacl::simd {

template <class T>
inline constexpr bool kIsTensorSide = false;
template <class T>
inline constexpr bool kIsTensorSide<AscendC::LocalTensor<T>> = true;

template <class Element, class T>
Side side_of(const T& given, bool is_element) {
  if constexpr (kIsTensorSide<T>) {
    static_assert(std::is_same_v<typename T::PrimType, Element>,
                  "the operands must have one element type: Cast one of them");
    return {given.pyacl_data(), is_element ? Side::kElementInUb : Side::kTensor};
  } else {
    return scalar_side(static_cast<Element>(given));
  }
}

// If both are tensors, the one at `kScalarAt` (0, 1 or neither) stands for its first element.
template <Op kOp, bool kHasMask, int kScalarAt, class A, class B>
Sides sides_of(const char* api, const A& a, const B& b) {
  static_assert(kIsTensorSide<A> || kIsTensorSide<B>, "one of src0 and src1 must be a LocalTensor");
  using Element = typename std::conditional_t<kIsTensorSide<A>, A, B>::PrimType;
  constexpr int kElementAt = kIsTensorSide<A> && kIsTensorSide<B> ? kScalarAt : -1;
  static_assert(__NPU_ARCH__ == 3510 || (kIsTensorSide<A> && kElementAt < 0),
                "on dav-2201 the scalar must be src1, and a value: read it with GetValue");
  if constexpr (kOp == Op::kSelect) {
    PYACL_REQUIRE_TYPE(Select, kTensor, kSelect, Element);
  } else if constexpr (kOp == Op::kCompare) {
    PYACL_REQUIRE_TYPE(Compare, kTensor, kCompare, Element);
  } else {
    PYACL_REQUIRE_TYPE(Compares, kTensor, kCompares, Element);
  }
  static_assert(!kHasMask || !(type_of<Element>() & instruction(kOp).count_only_types),
                "this element type has only the form with a count, and none with a mask");
  return {api, type_of<Element>(), side_of<Element>(a, kElementAt == 0),
          side_of<Element>(b, kElementAt == 1)};
}

template <int kTypes, class U>
void* compared_bits(const AscendC::LocalTensor<U>& dst) {
  static_assert(type_of<AscendC::PrimT<U>>() & kTypes,
                "a comparison writes its bits to a tensor of uint8_t: use ReinterpretCast");
  return dst.pyacl_data();
}

template <class U>
const void* selecting_bits(const AscendC::LocalTensor<U>& bits) {
  // Compare writes int8_t too, and kernels pass its result straight on.
  static_assert(type_of<AscendC::PrimT<U>>() & (kUnsigned | kInt8),
                "Select takes a selMask of int8_t or unsigned integers: use ReinterpretCast");
  return bits.pyacl_data();
}

// Select takes a tensor for a scalar only if the caller names a configuration.
inline constexpr AscendC::BinaryConfig kNoScalarTensor = {-1};

template <bool kHasMask, int kScalarAt, class T, class U, class A, class B>
void select_tensor(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& bits,
                   const A& a, const B& b, SELMODE mode, Extent extent) {
  static_assert(std::is_same_v<typename std::conditional_t<kIsTensorSide<A>, A, B>::PrimType,
                               AscendC::PrimT<T>>,
                "Select: dst must have the element type of the sources");
  select(dst.pyacl_data(), selecting_bits(bits),
         sides_of<Op::kSelect, kHasMask, kScalarAt>("Select", a, b), mode, extent);
}

}  // namespace pyacl::simd

namespace AscendC {

using pyacl::simd::CMPMODE;
using pyacl::simd::SELMODE;

template <class T, class U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
             CMPMODE cmpMode, uint32_t count) {
  namespace simd = pyacl::simd;
  simd::compare(simd::compared_bits<simd::k8Bit>(dst),
                simd::sides_of<simd::Op::kCompare, false, -1>("Compare", src0, src1), cmpMode,
                count);
}

template <class T, class U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
             CMPMODE cmpMode, pyacl::simd::LaneMask mask, uint8_t repeatTime,
             const BinaryRepeatParams& repeatParams) {
  namespace simd = pyacl::simd;
  simd::compare(simd::compared_bits<simd::k8Bit>(dst),
                simd::sides_of<simd::Op::kCompare, true, -1>("Compare", src0, src1), cmpMode,
                simd::repeats_of(simd::mask_if(isSetMask, mask), repeatTime, repeatParams));
}

template <class T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             pyacl::simd::LaneMask mask, const BinaryRepeatParams& repeatParams) {
  namespace simd = pyacl::simd;
  static_assert(simd::type_of<PrimT<T>>() & simd::kFloats,
                "Compare without a dst takes half or float");
  simd::compare_to_cmp_mask(simd::sides_of<simd::Op::kCompare, true, -1>("Compare", src0, src1),
                            cmpMode,
                            simd::repeats_of(simd::mask_if(isSetMask, mask), 1, repeatParams));
}

#define PYACL_OPERATOR(symbol, mode)                                                        \
  template <class T>                                                                        \
  auto operator symbol(const LocalTensor<T>& src0, const LocalTensor<T>& src1) {            \
    return pyacl::simd::TensorExpression{                                                   \
        [=](const auto& dst) { Compare(dst, src0, src1, CMPMODE::mode, src0.GetSize()); }}; \
  }
PYACL_OPERATOR(<, LT)
PYACL_OPERATOR(>, GT)
PYACL_OPERATOR(==, EQ)
PYACL_OPERATOR(<=, LE)
PYACL_OPERATOR(>=, GE)
PYACL_OPERATOR(!=, NE)
#undef PYACL_OPERATOR

// These and Select have the signatures of dav-3510, where either source may be the scalar. They
// also take every call of the forms that have it last.
#define PYACL_WITH_SCALAR(name)                                                                \
  template <class T0 = BinaryDefaultType, class T1 = BinaryDefaultType, bool isSetMask = true, \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class U, class A, class B>     \
  void name(const LocalTensor<U>& dst, const A& src0, const B& src1, CMPMODE cmpMode,          \
            uint32_t count) {                                                                  \
    namespace simd = pyacl::simd;                                                              \
    simd::compare(simd::compared_bits<simd::kUint8>(dst),                                      \
                  simd::sides_of<simd::Op::kCompares, false, config.scalarTensorIndex != 0>(   \
                      #name, src0, src1),                                                      \
                  cmpMode, count);                                                             \
  }                                                                                            \
  template <class T0 = BinaryDefaultType, class T1 = BinaryDefaultType, bool isSetMask = true, \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class U, class A, class B>     \
  void name(const LocalTensor<U>& dst, const A& src0, const B& src1, CMPMODE cmpMode,          \
            pyacl::simd::LaneMask mask, uint8_t repeatTime,                                    \
            const UnaryRepeatParams& repeatParams) {                                           \
    namespace simd = pyacl::simd;                                                              \
    simd::Repeats repeats =                                                                    \
        simd::repeats_of(simd::mask_if(isSetMask, mask), repeatTime, repeatParams);            \
    repeats.b = repeats.a;                                                                     \
    simd::compare(simd::compared_bits<simd::kUint8>(dst),                                      \
                  simd::sides_of<simd::Op::kCompares, true, config.scalarTensorIndex != 0>(    \
                      #name, src0, src1),                                                      \
                  cmpMode, repeats);                                                           \
  }
PYACL_WITH_SCALAR(Compares)
PYACL_WITH_SCALAR(CompareScalar)
#undef PYACL_WITH_SCALAR

template <class T>
void GetCmpMask(const LocalTensor<T>& dst) {
  pyacl::simd::get_cmp_mask("GetCmpMask", dst.pyacl_data());
}

template <class T>
void SetCmpMask(const LocalTensor<T>& src) {
  pyacl::simd::set_cmp_mask("SetCmpMask", src.pyacl_data());
}

template <class T0 = BinaryDefaultType, class T1 = BinaryDefaultType,
          const BinaryConfig& config = pyacl::simd::kNoScalarTensor, class T, class U, class A,
          class B>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const A& src0, const B& src1,
            SELMODE selMode, uint32_t count) {
  pyacl::simd::select_tensor<false, config.scalarTensorIndex>(dst, selMask, src0, src1, selMode,
                                                              count);
}

// isSetMask is reserved: the mask argument applies whatever it says.
template <class T0 = BinaryDefaultType, class T1 = BinaryDefaultType, bool isSetMask = true,
          const BinaryConfig& config = pyacl::simd::kNoScalarTensor, class T, class U, class A,
          class B>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const A& src0, const B& src1,
            SELMODE selMode, pyacl::simd::LaneMask mask, uint8_t repeatTime,
            const BinaryRepeatParams& repeatParams) {
  pyacl::simd::select_tensor<true, config.scalarTensorIndex>(
      dst, selMask, src0, src1, selMode, repeats_of(mask, repeatTime, repeatParams));
}

// These two go with SetVectorMask and SetCmpMask.

template <class T, SELMODE selMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  namespace simd = pyacl::simd;
  static_assert(selMode != SELMODE::VSEL_TENSOR_SCALAR_MODE,
                "for VSEL_TENSOR_SCALAR_MODE call Select(dst, selMask, src0, repeatTime, params)");
  simd::select_by_cmp_mask(
      dst.pyacl_data(), nullptr, simd::sides_of<simd::Op::kSelect, true, -1>("Select", src0, src1),
      selMode, simd::repeats_of(simd::mask_if(false, 0), repeatTime, repeatParams));
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  namespace simd = pyacl::simd;
  simd::select_by_cmp_mask(dst.pyacl_data(), simd::selecting_bits(selMask),
                           simd::sides_of<simd::Op::kSelect, true, -1>("Select", src0, 0),
                           SELMODE::VSEL_TENSOR_SCALAR_MODE,
                           simd::repeats_of(simd::mask_if(false, 0), repeatTime, repeatParams));
}

}  // namespace AscendC
