// Element-wise instructions of AscendC::Reg.
#pragma once

#include "pyacl/simd/basic/algorithms.h"
#include "pyacl/simd/reg/tensor.h"

namespace AscendC::Reg {

#define PYACL_SPECIFIC_MODE(name, precision)           \
  struct name##SpecificMode {                          \
    MaskMergeMode mrgMode = MaskMergeMode::ZEROING;    \
    precision name##Algo algo = name##Algo::INTRINSIC; \
  };
PYACL_SPECIFIC_MODE(Exp, )
PYACL_SPECIFIC_MODE(Ln, )
PYACL_SPECIFIC_MODE(Log, )
PYACL_SPECIFIC_MODE(Log2, )
PYACL_SPECIFIC_MODE(Log10, )
PYACL_SPECIFIC_MODE(Div, bool precisionMode = false;)
PYACL_SPECIFIC_MODE(Sqrt, bool precisionMode = false;)

}  // namespace AscendC::Reg

namespace pyacl::simd {

constexpr bool takes_mode(Op op, AscendC::Reg::MaskMergeMode mode) {
  const bool can_merge = op == Op::kAdd || op == Op::kMax || op == Op::kMin ||
                         op == Op::kDuplicate || op == Op::kDuplicateFirst;
  return mode == AscendC::Reg::MaskMergeMode::ZEROING ||
         (mode == AscendC::Reg::MaskMergeMode::MERGING && can_merge);
}

constexpr bool shifts_by_scalar(Op op) { return op == Op::kShiftLefts || op == Op::kShiftRights; }

// For sources that are the RegTensor U.
template <class U>
constexpr uint32_t register_options(AscendC::Reg::MaskMergeMode mode) {
  return kMerges * (mode == AscendC::Reg::MaskMergeMode::MERGING) |
         kTwoRegisters * (U::REG_NUM == 2);
}

template <class Mode>
constexpr Mode specific_mode(AscendC::Reg::MaskMergeMode mode) {
  return {mode};
}
template <class Mode>
constexpr Mode specific_mode(const Mode* mode) {
  return *mode;
}

template <class Mode>
constexpr Algorithm algorithm_of_mode(Mode mode) {
  Algorithm algorithm = algorithm_of(mode.algo);
  if constexpr (std::is_same_v<Mode, AscendC::Reg::SqrtSpecificMode>) {
    if (mode.precisionMode) algorithm = algorithm_of(AscendC::SqrtAlgo::FAST_INVERSE);
  } else if constexpr (std::is_same_v<Mode, AscendC::Reg::DivSpecificMode>) {
    if (mode.precisionMode) algorithm.types &= kFloat | kComplex64;
  }
  // The reference limits the range only on tensors.
  return {algorithm.options & ~kFastInverse, algorithm.types};
}

}  // namespace pyacl::simd

namespace AscendC::Reg {

#define PYACL_MODE MaskMergeMode mode = MaskMergeMode::ZEROING
// For a `dstReg` with elements of type D, and sources that are the RegTensor V of elements E.
#define PYACL_OPERATION(name, op, V, a, b, scalar, options) \
  {#name,                                                   \
   pyacl::simd::Op::op,                                     \
   pyacl::simd::type_of<E>(),                               \
   dstReg.reg,                                              \
   a,                                                       \
   b,                                                       \
   scalar,                                                  \
   pyacl::simd::register_options<V>(mode) | options,        \
   pyacl::simd::type_of<D>()}
#define PYACL_COMPUTE(name, op, ...)                                                      \
  PYACL_REQUIRE_TYPES(name, kReg, op, D, E);                                              \
  static_assert(pyacl::simd::takes_mode(pyacl::simd::Op::op, mode),                       \
                #name " does not take this MaskMergeMode: use ZEROING, and then Select"); \
  pyacl::simd::compute(PYACL_OPERATION(name, op, __VA_ARGS__), mask.bits)
#define PYACL_ONE_TYPE(U)                 \
  using E = pyacl::simd::ElementOf<T, U>; \
  using D = E
#define PYACL_TWO_TYPES(T, S, U, V)       \
  using D = pyacl::simd::ElementOf<T, S>; \
  using E = pyacl::simd::ElementOf<U, V>

#define PYACL_SOURCES_Unary U& srcReg
#define PYACL_SOURCES_Binary U &srcReg0, U &srcReg1
#define PYACL_OPERANDS_Unary srcReg.reg, nullptr, nullptr
#define PYACL_OPERANDS_Binary srcReg0.reg, srcReg1.reg, nullptr

#define PYACL_OF_REGISTERS(name, op, kind)                    \
  template <class T = DefaultType, PYACL_MODE, class U>       \
  void name(U& dstReg, PYACL_SOURCES_##kind, MaskReg& mask) { \
    PYACL_ONE_TYPE(U);                                        \
    PYACL_COMPUTE(name, op, U, PYACL_OPERANDS_##kind, 0);     \
  }
#define PYACL_OF_SCALAR(name, op, converted)                                               \
  template <class T = DefaultType, class U, PYACL_MODE, class S>                           \
  void name(S& dstReg, S& srcReg, U scalarValue, MaskReg& mask) {                          \
    PYACL_ONE_TYPE(S);                                                                     \
    static_assert(                                                                         \
        !pyacl::simd::shifts_by_scalar(pyacl::simd::Op::op) || std::is_same_v<U, int16_t>, \
        #name " takes an int16_t distance");                                               \
    const E value = E(converted);                                                          \
    PYACL_COMPUTE(name, op, S, srcReg.reg, nullptr, &value, 0);                            \
  }
#define PYACL_Unary(name, op) PYACL_OF_REGISTERS(name, op, Unary)
#define PYACL_Binary(name, op) PYACL_OF_REGISTERS(name, op, Binary)
#define PYACL_WithScalar(name, op) PYACL_OF_SCALAR(name, op, scalarValue)
#define PYACL_ROW(name, kind, tensor, pointer, reg, ...) \
  PYACL_IF_NAMED(PYACL_NAME_##reg, PYACL_##kind, k##name)
PYACL_PLAIN_ELEMENTWISE(PYACL_ROW)
#undef PYACL_ROW

PYACL_OF_SCALAR(Axpy, kAxpy, scalarValue)
PYACL_OF_REGISTERS(MulAddDst, kMulAddDst, Binary)
PYACL_OF_REGISTERS(FusedMulDstAdd, kMulDstAdd, Binary)
PYACL_OF_REGISTERS(FusedAbsSub, kAbsSub, Binary)

// `given` is a MaskMergeMode, or points to the instruction's SpecificMode.
#define PYACL_APPROXIMATE(name, kind)                                                        \
  template <class T = DefaultType, auto given = MaskMergeMode::ZEROING, class U>             \
  void name(U& dstReg, PYACL_SOURCES_##kind, MaskReg& mask) {                                \
    PYACL_ONE_TYPE(U);                                                                       \
    constexpr auto kSpecific = pyacl::simd::specific_mode<name##SpecificMode>(given);        \
    constexpr MaskMergeMode mode = kSpecific.mrgMode;                                        \
    constexpr pyacl::simd::Algorithm kAlgorithm = pyacl::simd::algorithm_of_mode(kSpecific); \
    static_assert(kAlgorithm.types & pyacl::simd::type_of<E>(),                              \
                  #name ": this algorithm is not for this element type");                    \
    PYACL_COMPUTE(name, k##name, U, PYACL_OPERANDS_##kind, kAlgorithm.options);              \
  }
#define PYACL_ROW(name, kind, tensor, pointer, reg, ...) \
  PYACL_IF_NAMED(PYACL_NAME_##reg, PYACL_APPROXIMATE, kind)
PYACL_APPROXIMATE_ELEMENTWISE(PYACL_ROW)

#define PYACL_SHIFT(name)                                                                     \
  PYACL_OF_SCALAR(name##s, k##name##s,                                                        \
                  pyacl::simd::shift_distance(#name "s", scalarValue, 8 * sizeof(E)))         \
  template <class T = DefaultType, class U = DefaultType, PYACL_MODE, class S, class V>       \
  void name(S& dstReg, S& srcReg0, V& srcReg1, MaskReg& mask) {                               \
    PYACL_ONE_TYPE(S);                                                                        \
    using Distance = pyacl::simd::ElementOf<U, V>;                                            \
    static_assert(pyacl::simd::type_of<Distance>() & pyacl::simd::kSigned &&                  \
                      sizeof(Distance) == sizeof(E) && S::REG_NUM == V::REG_NUM,              \
                  #name " takes distances that are signed integers as wide as the elements"); \
    PYACL_COMPUTE(name, k##name, S, PYACL_OPERANDS_Binary, 0);                                \
  }
PYACL_SHIFT(ShiftLeft)
PYACL_SHIFT(ShiftRight)

// Those whose destination has another type than their sources

template <class T = DefaultType, class U = DefaultType, PYACL_MODE, class S, class V>
void Abs(S& dstReg, V& srcReg, MaskReg& mask) {
  PYACL_TWO_TYPES(T, S, U, V);
  PYACL_COMPUTE(Abs, kComplexAbs, V, PYACL_OPERANDS_Unary, 0);
}

#define PYACL_WITH_LAYOUT(name, op, ...)                               \
  static_assert(layout == RegLayout::ZERO || layout == RegLayout::ONE, \
                #name " takes RegLayout::ZERO or RegLayout::ONE");     \
  PYACL_COMPUTE(name, op, V, __VA_ARGS__, pyacl::simd::kOddLanes*(layout == RegLayout::ONE))
#define PYACL_MIXED(exp_sub, muls_cast)                                                       \
  template <class T = DefaultType, class U = DefaultType, RegLayout layout = RegLayout::ZERO, \
            PYACL_MODE, class S, class V>                                                     \
  void exp_sub(S& dstReg, V& srcReg0, V& srcReg1, MaskReg& mask) {                            \
    PYACL_TWO_TYPES(T, S, U, V);                                                              \
    PYACL_WITH_LAYOUT(exp_sub, kExpSub, PYACL_OPERANDS_Binary);                               \
  }                                                                                           \
  template <class T = DefaultType, class U = DefaultType, class Factor,                       \
            RegLayout layout = RegLayout::ZERO, class S, class V>                             \
  void muls_cast(S& dstReg, V& srcReg, Factor scalarValue, MaskReg& mask) {                   \
    PYACL_TWO_TYPES(T, S, U, V);                                                              \
    constexpr PYACL_MODE;                                                                     \
    const E value = E(scalarValue);                                                           \
    PYACL_WITH_LAYOUT(muls_cast, kMulsCast, srcReg.reg, nullptr, &value);                     \
  }
PYACL_MIXED(ExpSub, MulsCast)
PYACL_MIXED(FusedExpSub, FusedMulsCast)

// Those with two results

#define PYACL_OF_WORDS(name, op)                                                                 \
  {#name, pyacl::simd::Op::op, pyacl::simd::type_of<pyacl::simd::ElementOf<T, U>>(), dstReg.reg, \
   PYACL_OPERANDS_Binary}

template <class T = DefaultType, class U>
void Mull(U& dstReg, U& dstReg1, U& srcReg0, U& srcReg1, MaskReg& mask) {
  PYACL_REQUIRE_TYPE(Mull, kReg, kMull, typename U::ActualT);
  pyacl::simd::multiply_wide(PYACL_OF_WORDS(Mull, kMull), dstReg1.reg, mask.bits);
}

#define PYACL_WITH_CARRY(name, op, carry_in, ...)                                            \
  template <class T = DefaultType, class U>                                                  \
  void name(MaskReg& carry, U& dstReg, U& srcReg0, U& srcReg1, __VA_ARGS__) {                \
    PYACL_REQUIRE_TYPE(name, kReg, op, typename U::ActualT);                                 \
    carry.bits = pyacl::simd::add_with_carry(PYACL_OF_WORDS(name, op), carry_in, mask.bits); \
  }
#define PYACL_CARRYING(name)                                                              \
  PYACL_WITH_CARRY(name, k##name##C, nullptr, MaskReg& mask)                              \
  PYACL_WITH_CARRY(name##CarryOut, k##name##C, nullptr, MaskReg& mask)                    \
  PYACL_WITH_CARRY(name##C, k##name##C, &carrySrc.bits, MaskReg& carrySrc, MaskReg& mask) \
  PYACL_WITH_CARRY(name##CarryOuts, k##name##C, &carrySrc.bits, MaskReg& carrySrc, MaskReg& mask)
PYACL_CARRYING(Add)
PYACL_CARRYING(Sub)

// Filling

template <class T = DefaultType, PYACL_MODE, class U, class S>
void Duplicate(S& dstReg, U scalarValue, MaskReg& mask) {
  PYACL_ONE_TYPE(S);
  const E value = E(scalarValue);
  PYACL_COMPUTE(Duplicate, kDuplicate, S, nullptr, nullptr, &value, 0);
}

template <class T = DefaultType, class U, class S>
void Duplicate(S& dstReg, U scalarValue) {
  MaskReg all{pyacl::simd::kAllLanes};
  Duplicate<T>(dstReg, scalarValue, all);
}

template <class T = DefaultType, HighLowPart pos = HighLowPart::LOWEST, PYACL_MODE, class S>
void Duplicate(S& dstReg, S& srcReg, MaskReg& mask) {
  static_assert(pos == HighLowPart::LOWEST, "Duplicate takes only HighLowPart::LOWEST");
  PYACL_ONE_TYPE(S);
  PYACL_COMPUTE(Duplicate, kDuplicateFirst, S, PYACL_OPERANDS_Unary, 0);
}

// Logic on masks

#define PYACL_ON_MASKS(name, a, b, ...)                                                         \
  inline void name(MaskReg& dst, __VA_ARGS__, MaskReg& mask) {                                  \
    dst.bits = pyacl::simd::combine_masks(pyacl::simd::Op::k##name, a.bits, b.bits, mask.bits); \
  }
PYACL_ON_MASKS(And, src0, src1, MaskReg& src0, MaskReg& src1)
PYACL_ON_MASKS(Or, src0, src1, MaskReg& src0, MaskReg& src1)
PYACL_ON_MASKS(Xor, src0, src1, MaskReg& src0, MaskReg& src1)
PYACL_ON_MASKS(Not, src, src, MaskReg& src)

#undef PYACL_ON_MASKS
#undef PYACL_CARRYING
#undef PYACL_WITH_CARRY
#undef PYACL_OF_WORDS
#undef PYACL_MIXED
#undef PYACL_WITH_LAYOUT
#undef PYACL_SHIFT
#undef PYACL_ROW
#undef PYACL_APPROXIMATE
#undef PYACL_WithScalar
#undef PYACL_Binary
#undef PYACL_Unary
#undef PYACL_OF_SCALAR
#undef PYACL_OF_REGISTERS
#undef PYACL_OPERANDS_Binary
#undef PYACL_OPERANDS_Unary
#undef PYACL_SOURCES_Binary
#undef PYACL_SOURCES_Unary
#undef PYACL_TWO_TYPES
#undef PYACL_ONE_TYPE
#undef PYACL_COMPUTE
#undef PYACL_OPERATION
#undef PYACL_MODE
#undef PYACL_SPECIFIC_MODE

}  // namespace AscendC::Reg
