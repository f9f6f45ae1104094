// Element-wise instructions on tensors. Most take a count, or a mask and a number of repeats.
#pragma once

#include "pyacl/simd/basic/algorithms.h"
#include "pyacl/simd/basic/repeat_params.h"
#include "pyacl/simd/basic/tensor.h"

namespace pyacl::simd {

// What the functions below pass on as `extent`: a count, Repeats, or this for a count that the
// mask register replaces.
struct CountInMask {};

template <bool isSetMask>
auto count_if(int32_t count) {
  if constexpr (isSetMask || __NPU_ARCH__ == 3510) {
    return count;
  } else {
    return CountInMask{};
  }
}

template <class T>
void compute_on_tensors(const Operation& operation, const T& extent) {
  if constexpr (std::is_same_v<T, CountInMask>) {
    compute(operation, Repeats{mask_if(false, 0), 1, {1, 8}, {1, 8}, {}});
  } else {
    compute(operation, extent);
  }
}

template <Op op, class T, class Extent>
inline constexpr bool kHasForm =
    !std::is_same_v<Extent, Repeats> ||
    !(type_of<T>() & (__NPU_ARCH__ == 2201 && (op == Op::kAnd || op == Op::kOr)
                          ? ~kShorts
                          : instruction(op).count_only_types));

// The vector and the scalar among two sources, either of which may be the scalar.
template <class T>
struct VectorAndScalar {
  template <class U, class S>
  VectorAndScalar(const AscendC::LocalTensor<U>& src0, const S& src1, int)
      : vector(src0.pyacl_data()), value(T(src1)) {}
  template <class U, class S>
  VectorAndScalar(const S& src0, const AscendC::LocalTensor<U>& src1, int)
      : vector(src1.pyacl_data()), value(T(src0)), options(kScalarFirst) {}
  template <class U, class S>
  VectorAndScalar(const AscendC::LocalTensor<U>& src0, const AscendC::LocalTensor<S>& src1,
                  int scalar_index)
      : vector(scalar_index ? src0.pyacl_data() : src1.pyacl_data()),
        scalar(scalar_index ? src1.pyacl_data() : src0.pyacl_data()),
        options(scalar_index ? kScalarInUb : kScalarInUb | kScalarFirst) {}

  const T* vector;
  T value{};
  const T* scalar = &value;
  uint32_t options = 0;
};

template <class T>
inline constexpr bool kIsLocalTensor = false;
template <class T>
inline constexpr bool kIsLocalTensor<AscendC::LocalTensor<T>> = true;

}  // namespace pyacl::simd

namespace AscendC {

// The body of a function whose `dst` is a LocalTensor<T>, and whose sources hold an S.
#define PYACL_COMPUTE(name, op, S, a, b, scalar, options, extent)                             \
  PYACL_REQUIRE_TYPES(name, kTensor, op, PrimT<T>, S);                                        \
  static_assert(pyacl::simd::kHasForm<pyacl::simd::Op::op, S, decltype(extent)>,              \
                #name " takes this element type only with a count, not with a mask");         \
  pyacl::simd::compute_on_tensors(                                                            \
      {#name, pyacl::simd::Op::op, pyacl::simd::type_of<S>(), dst.pyacl_data(), a, b, scalar, \
       options, pyacl::simd::type_of<PrimT<T>>()},                                            \
      extent)
#define PYACL_REPEAT_PARAMETERS(Params) \
  pyacl::simd::LaneMask mask, uint8_t repeatTime, const Params##RepeatParams &repeatParams
#define PYACL_REPEATS \
  pyacl::simd::repeats_of(pyacl::simd::mask_if(isSetMask, mask), repeatTime, repeatParams)

// For each kind of sources: the parameters, the operands `a`, `b` and `scalar`, and the strides.
#define PYACL_SOURCES_Unary(U) const LocalTensor<U>& src
#define PYACL_SOURCES_Binary(U) const LocalTensor<U>&src0, const LocalTensor<U>&src1
#define PYACL_SOURCES_WithScalar(U) const LocalTensor<U>&src, PrimT<U> scalarValue
#define PYACL_OPERANDS_Unary src.pyacl_data(), nullptr, nullptr
#define PYACL_OPERANDS_Binary src0.pyacl_data(), src1.pyacl_data(), nullptr
#define PYACL_OPERANDS_WithScalar src.pyacl_data(), nullptr, &scalarValue
#define PYACL_REPEAT_Unary PYACL_REPEAT_PARAMETERS(Unary)
#define PYACL_REPEAT_Binary PYACL_REPEAT_PARAMETERS(Binary)
#define PYACL_REPEAT_WithScalar PYACL_REPEAT_PARAMETERS(Unary)
#define PYACL_EXPANDED(...) PYACL_COMPUTE(__VA_ARGS__)

// The trailing arguments are the template's first parameters, of which U is the sources'.
#define PYACL_COUNT_FORM(name, op, kind, U, ...)                                 \
  template <__VA_ARGS__>                                                         \
  void name(const LocalTensor<T>& dst, PYACL_SOURCES_##kind(U), int32_t count) { \
    PYACL_EXPANDED(name, op, PrimT<U>, PYACL_OPERANDS_##kind, 0, count);         \
  }
#define PYACL_BOTH_FORMS(name, op, kind, U, ...)                                       \
  PYACL_COUNT_FORM(name, op, kind, U, __VA_ARGS__)                                     \
  template <__VA_ARGS__, bool isSetMask = true>                                        \
  void name(const LocalTensor<T>& dst, PYACL_SOURCES_##kind(U), PYACL_REPEAT_##kind) { \
    PYACL_EXPANDED(name, op, PrimT<U>, PYACL_OPERANDS_##kind, 0, PYACL_REPEATS);       \
  }

// For a caller that names the scalar's type too, as with a TensorTrait.
#define PYACL_WITH_SCALAR_TYPE(name)                                                      \
  template <class T, class U, bool isSetMask = true>                                      \
  void name(const LocalTensor<T>& dst, PYACL_SOURCES_WithScalar(T), int32_t count) {      \
    name<T, isSetMask>(dst, src, scalarValue, count);                                     \
  }                                                                                       \
  template <class T, class U, bool isSetMask = true>                                      \
  void name(const LocalTensor<T>& dst, PYACL_SOURCES_WithScalar(T), PYACL_REPEAT_Unary) { \
    name<T, isSetMask>(dst, src, scalarValue, mask, repeatTime, repeatParams);            \
  }

#define PYACL_EITHER_SIDE(name, op, S, extent)                                                  \
  static_assert((__NPU_ARCH__ == 3510 && pyacl::simd::Op::op != pyacl::simd::Op::kLeakyRelu) || \
                    !pyacl::simd::kIsLocalTensor<B>,                                            \
                #name " takes a tensor and then a scalar here: read an element with GetValue"); \
  const pyacl::simd::VectorAndScalar<S> sources(src0, src1, config.scalarTensorIndex);          \
  PYACL_COMPUTE(name, op, S, sources.vector, nullptr, sources.scalar, sources.options, extent)
#define PYACL_SCALAR_FORM(name, op, extent, ...)                                    \
  template <class Named = BinaryDefaultType, bool isSetMask = true,                 \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T, class A,   \
            class B = PrimT<T>>                                                     \
  void name(const LocalTensor<T>& dst, const A& src0, const B& src1, __VA_ARGS__) { \
    PYACL_EITHER_SIDE(name, op, PrimT<T>, extent);                                  \
  }

#define PYACL_Unary(name, op) PYACL_BOTH_FORMS(name, op, Unary, T, class T)
#define PYACL_Binary(name, op) PYACL_BOTH_FORMS(name, op, Binary, T, class T)
#define PYACL_WithScalar(name, op)                                                    \
  PYACL_SCALAR_FORM(name, op, pyacl::simd::count_if<isSetMask>(count), int32_t count) \
  PYACL_SCALAR_FORM(name, op, PYACL_REPEATS, PYACL_REPEAT_Unary)                      \
  PYACL_WITH_SCALAR_TYPE(name)
#define PYACL_ROW(name, kind, tensor, ...) \
  PYACL_IF_NAMED(PYACL_NAME_##tensor, PYACL_##kind, k##name)
PYACL_PLAIN_ELEMENTWISE(PYACL_ROW)
#undef PYACL_ROW

#define PYACL_BY_ALGORITHM(name, kind, extent)                                          \
  constexpr pyacl::simd::Algorithm kAlgorithm = pyacl::simd::algorithm_of(config.algo); \
  static_assert(__NPU_ARCH__ == 3510 || config.algo == name##Algo::INTRINSIC,           \
                #name " takes a config only on dav-3510");                              \
  static_assert(kAlgorithm.types & pyacl::simd::type_of<PrimT<T>>(),                    \
                #name ": this algorithm is not for this element type");                 \
  PYACL_EXPANDED(name, k##name, PrimT<T>, PYACL_OPERANDS_##kind, kAlgorithm.options, extent)
#define PYACL_APPROXIMATE(name, kind)                                                        \
  template <class T, const name##Config& config = pyacl::simd::kDefaultConfig<name##Config>> \
  void name(const LocalTensor<T>& dst, PYACL_SOURCES_##kind(T), int32_t count) {             \
    PYACL_BY_ALGORITHM(name, kind, count);                                                   \
  }                                                                                          \
  template <class T, bool isSetMask = true,                                                  \
            const name##Config& config = pyacl::simd::kDefaultConfig<name##Config>>          \
  void name(const LocalTensor<T>& dst, PYACL_SOURCES_##kind(T), PYACL_REPEAT_##kind) {       \
    PYACL_BY_ALGORITHM(name, kind, PYACL_REPEATS);                                           \
  }
#define PYACL_ROW(name, kind, tensor, ...) \
  PYACL_IF_NAMED(PYACL_NAME_##tensor, PYACL_APPROXIMATE, kind)
PYACL_APPROXIMATE_ELEMENTWISE(PYACL_ROW)
#undef PYACL_ROW

// Those whose destination may have another type than their sources, and older names.
PYACL_BOTH_FORMS(Axpy, kAxpy, WithScalar, U, class T, class U)
PYACL_BOTH_FORMS(MulAddDst, kMulAddDst, Binary, U, class T, class U)
PYACL_BOTH_FORMS(MulCast, kMulCast, Binary, U, class T, class U)
PYACL_BOTH_FORMS(AddReluCast, kAddReluCast, Binary, U, class T, class U)
PYACL_BOTH_FORMS(SubReluCast, kSubReluCast, Binary, U, class T, class U)
PYACL_BOTH_FORMS(AddDeqRelu, kAddDeqRelu, Binary, U, class T, class U)
PYACL_COUNT_FORM(ExpSub, kExpSub, Binary, U, class T, class U)
PYACL_COUNT_FORM(Abs, kComplexAbs, Unary, U, class T, class U)
PYACL_COUNT_FORM(FusedExpSub, kExpSub, Binary, U, class T, class U)
PYACL_COUNT_FORM(FusedAbsSub, kAbsSub, Binary, T, class T)
PYACL_Binary(FusedMulAddRelu, kMulAddRelu)

    template <bool isSetMask>
    void AddDeqRelu(const LocalTensor<half>& dst, PYACL_SOURCES_Binary(int32_t),
                    PYACL_REPEAT_Binary) {
  AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeatTime, repeatParams);
}

#define PYACL_MULS_CAST(name)                                                              \
  template <class T0 = BinaryDefaultType, class T1 = BinaryDefaultType,                    \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T, class A, class B> \
  void name(const LocalTensor<T>& dst, const A& src0, const B& src1, int32_t count) {      \
    using Source = std::conditional_t<true, float, T>;                                     \
    PYACL_EITHER_SIDE(name, kMulsCast, Source, count);                                     \
  }
PYACL_MULS_CAST(MulsCast)
PYACL_MULS_CAST(FusedMulsCast)

template <class T>
void Mull(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, PYACL_SOURCES_Binary(T),
          uint32_t count) {
  PYACL_REQUIRE_TYPE(Mull, kTensor, kMull, PrimT<T>);
  pyacl::simd::multiply_wide({"Mull", pyacl::simd::Op::kMull, pyacl::simd::type_of<PrimT<T>>(),
                              dst0.pyacl_data(), PYACL_OPERANDS_Binary},
                             dst1.pyacl_data(), count);
}

// Shifts

#define PYACL_SHIFT_BY_SCALAR(name, op, extent)                                          \
  scalarValue = pyacl::simd::shift_distance(#name, scalarValue, 8 * sizeof scalarValue); \
  PYACL_EXPANDED(name, op, PrimT<T>, PYACL_OPERANDS_WithScalar, 0, extent)
#define PYACL_SHIFT(name)                                                                      \
  template <class T, class U>                                                                  \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& src1, \
            int32_t count) {                                                                   \
    static_assert(std::is_signed_v<PrimT<U>> && std::is_integral_v<PrimT<U>> &&                \
                      sizeof(PrimT<U>) == sizeof(PrimT<T>),                                    \
                  #name " takes distances that are signed integers as wide as the elements");  \
    PYACL_EXPANDED(name, k##name, PrimT<T>, PYACL_OPERANDS_Binary, 0, count);                  \
  }                                                                                            \
  template <class T, bool isSetMask = true>                                                    \
  void name(const LocalTensor<T>& dst, PYACL_SOURCES_WithScalar(T), int32_t count) {           \
    PYACL_SHIFT_BY_SCALAR(name, k##name##s, pyacl::simd::count_if<isSetMask>(count));          \
  }
PYACL_SHIFT(ShiftLeft)
PYACL_SHIFT(ShiftRight)

template <class T, bool isSetMask = true>
void ShiftLeft(const LocalTensor<T>& dst, PYACL_SOURCES_WithScalar(T), PYACL_REPEAT_Unary) {
  PYACL_SHIFT_BY_SCALAR(ShiftLeft, kShiftLefts, PYACL_REPEATS);
}

template <class T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, PYACL_SOURCES_WithScalar(T), PYACL_REPEAT_Unary,
                bool roundEn = false) {
  if (!roundEn || !std::is_signed_v<PrimT<T>>) {
    PYACL_SHIFT_BY_SCALAR(ShiftRight, kShiftRights, PYACL_REPEATS);
    return;
  }
  if (__NPU_ARCH__ == 3510) pyacl::fault("ShiftRight: roundEn must be false on dav-3510");
  scalarValue = pyacl::simd::shift_distance("ShiftRight", scalarValue, 8 * sizeof scalarValue);
  pyacl::simd::compute(
      {"ShiftRight", pyacl::simd::Op::kShiftRightRound, pyacl::simd::type_of<PrimT<T>>(),
       dst.pyacl_data(), PYACL_OPERANDS_WithScalar},
      PYACL_REPEATS);
}

template <class T, class U, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, PYACL_SOURCES_WithScalar(T), PYACL_REPEAT_Unary,
                bool roundEn) {
  ShiftRight<T, isSetMask>(dst, src, scalarValue, mask, repeatTime, repeatParams, roundEn);
}

PYACL_WITH_SCALAR_TYPE(ShiftLeft)
PYACL_WITH_SCALAR_TYPE(ShiftRight)

// Filling

template <class T>
void Duplicate(const LocalTensor<T>& dst, PrimT<T> scalarValue, int32_t count) {
  PYACL_COMPUTE(Duplicate, kDuplicate, PrimT<T>, nullptr, nullptr, &scalarValue, 0, count);
}

template <class T>
void Duplicate(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count) {
  PYACL_COMPUTE(Duplicate, kDuplicateFirst, PrimT<T>, nullptr, nullptr, src.pyacl_data(),
                pyacl::simd::kScalarInUb, count);
}

template <class T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, PrimT<T> scalarValue, pyacl::simd::LaneMask mask,
               uint8_t repeatTime, uint16_t dstBlockStride, uint8_t dstRepeatStride) {
  pyacl::simd::Repeats repeats{
      pyacl::simd::mask_if(isSetMask, mask), repeatTime, {dstBlockStride, dstRepeatStride}, {}, {}};
  PYACL_COMPUTE(Duplicate, kDuplicate, PrimT<T>, nullptr, nullptr, &scalarValue, 0, repeats);
}

template <class T>
void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                           const LocalTensor<uint32_t>& src0Offset, const LocalTensor<T>& src1,
                           pyacl::simd::LaneMask mask, uint8_t hRepeat, bool repeatMode,
                           uint16_t dstBlkStride, uint16_t vROffset, uint8_t vRepeat,
                           const LocalTensor<uint8_t>& sharedTmpBuffer) {
  PYACL_REQUIRE_TYPE(BilinearInterpolation, kTensor, kBilinearInterpolation, PrimT<T>);
  constexpr bool kHasScratch = __NPU_ARCH__ == 2201;
  pyacl::simd::interpolate({dst.pyacl_data(), src0.pyacl_data(), src0Offset.pyacl_data(),
                            src1.pyacl_data(), mask, hRepeat, repeatMode, dstBlkStride, vROffset,
                            vRepeat, kHasScratch ? sharedTmpBuffer.pyacl_data() : nullptr,
                            kHasScratch ? sharedTmpBuffer.GetSize() : 0});
}

// `dst = src0 + src1` computes the whole of dst.
#define PYACL_OPERATOR(symbol, name)                                               \
  template <class T>                                                               \
  auto operator symbol(const LocalTensor<T>& src0, const LocalTensor<T>& src1) {   \
    return pyacl::simd::TensorExpression{                                          \
        [=](const LocalTensor<T>& dst) { name(dst, src0, src1, dst.GetSize()); }}; \
  }
PYACL_OPERATOR(+, Add)
PYACL_OPERATOR(-, Sub)
PYACL_OPERATOR(*, Mul)
PYACL_OPERATOR(/, Div)
PYACL_OPERATOR(&, And)
PYACL_OPERATOR(|, Or)

#undef PYACL_OPERATOR
#undef PYACL_SHIFT
#undef PYACL_SHIFT_BY_SCALAR
#undef PYACL_MULS_CAST
#undef PYACL_APPROXIMATE
#undef PYACL_BY_ALGORITHM
#undef PYACL_WithScalar
#undef PYACL_Binary
#undef PYACL_Unary
#undef PYACL_SCALAR_FORM
#undef PYACL_EITHER_SIDE
#undef PYACL_WITH_SCALAR_TYPE
#undef PYACL_BOTH_FORMS
#undef PYACL_COUNT_FORM
#undef PYACL_EXPANDED
#undef PYACL_REPEAT_WithScalar
#undef PYACL_REPEAT_Binary
#undef PYACL_REPEAT_Unary
#undef PYACL_OPERANDS_WithScalar
#undef PYACL_OPERANDS_Binary
#undef PYACL_OPERANDS_Unary
#undef PYACL_SOURCES_WithScalar
#undef PYACL_SOURCES_Binary
#undef PYACL_SOURCES_Unary
#undef PYACL_REPEATS
#undef PYACL_REPEAT_PARAMETERS
#undef PYACL_COMPUTE

}  // namespace AscendC
