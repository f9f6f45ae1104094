// The rows of the instruction table for copies and atomics.
#pragma once

#include "pyacl/simd/types.h"

namespace pyacl::simd {

constexpr int kUpTo32Bits = kNumbers & ~k64Bit;
constexpr int k16Or32Bits = kUpTo32Bits & ~k8Bit;
constexpr int kCopiedOn2201 = kNumbers | kDouble | kBool | kInt4 | kInt4Pair;
constexpr int kCopiedOn3510 = kCopiedOn2201 | kFloat8s | kFloat4Pairs | kComplex;
constexpr int kAlignedOn3510 = kUpTo32Bits | kHiFloat8 | kE4M3 | kE5M2;
constexpr int kSlicedOn3510 = kCopiedOn3510 & ~k4Bit;
constexpr int kAtomicInCopies = kInt8 | kInt16 | kInt32 | kFloats | kBFloat16;
constexpr int kAtomicScalars = kInt32 | kUint32 | k64Bit | kFloat;

}  // namespace pyacl::simd

// clang-format off
#define PYACL_COPIES(ROW) \
  ROW(CopyIn, Other, \
      as(DataCopy, kCopiedOn2201, kCopiedOn3510), as(asc_copy_gm2ub, kCopiedOn2201, kCopiedOn3510), \
      none, none, 0, Pipe::kMte2, {0, 0}) \
  ROW(CopyOut, Other, \
      as(DataCopy, kCopiedOn2201, kCopiedOn3510), as(asc_copy_ub2gm, kCopiedOn2201, kCopiedOn3510), \
      none, none, 0, Pipe::kMte3, {0, 0}) \
  ROW(CopyWithinUb, Other, \
      as(DataCopy, kCopiedOn2201, kCopiedOn3510), as(asc_copy_ub2ub, kCopiedOn2201, kCopiedOn3510), \
      none, none, 0, Pipe::kVector, {0, 0}) \
  ROW(CopyInPadded, Other, \
      as(DataCopyPad, kCopiedOn2201, kCopiedOn3510), \
      as(asc_copy_gm2ub_align, kUpTo32Bits, kAlignedOn3510), \
      none, none, 0, Pipe::kMte2, {0, 0}) \
  ROW(CopyOutPadded, Other, \
      as(DataCopyPad, kCopiedOn2201, kCopiedOn3510), \
      as(asc_copy_ub2gm_align, kNumbers | kDouble, kAlignedOn3510), \
      none, none, 0, Pipe::kMte3, {0, 0}) \
  ROW(CopySlicesIn, Other, \
      as(DataCopy, kUpTo32Bits, kSlicedOn3510), none, \
      none, none, 0, Pipe::kMte2, {0, 0}) \
  ROW(CopySlicesOut, Other, \
      as(DataCopy, kUpTo32Bits, kSlicedOn3510), none, \
      none, none, 0, Pipe::kMte3, {0, 0}) \
  ROW(CopyNdToNz, Other, \
      as(DataCopy, kUpTo32Bits, kUpTo32Bits | kBool | kFloat8s | kComplex32), none, \
      none, none, 0, Pipe::kMte2, {0, 0}) \
  ROW(CopyNzToNd, Other, \
      as(DataCopy, k16Or32Bits, kSlicedOn3510), none, \
      none, none, 0, Pipe::kMte3, {0, 0}) \
  ROW(CopyDimensions, Other, \
      as(DataCopy, 0, kSlicedOn3510 | kFloat4Pairs), \
      as(asc_ndim_copy_gm2ub, 0, kUpTo32Bits | kFloat8s | kFloat4Pairs), \
      none, none, 0, Pipe::kMte2, {0, 0}) \
  ROW(CopyRepeats, Other, \
      as(Copy, k16Or32Bits, kNumbers | kFloat8s | kFloat4Pairs), none, \
      none, none, k8Bit | k64Bit | kFloat8s | kFloat4Pairs, Pipe::kVector, {0, 0}) \
  ROW(FillGm, Other, \
      as(InitOutput, k16Or32Bits, kNumbers), none, \
      none, none, 0, Pipe::kMte3, {0, 0}) \
  ROW(CopyAtomicAdd, Other, \
      as(SetAtomicAdd, kAtomicInCopies, kAtomicInCopies), \
      as(asc_set_atomic_add, kAtomicInCopies, kAtomicInCopies), \
      none, none, 0, Pipe::kMte3, {0, 0}) \
  ROW(CopyAtomicMax, Other, \
      as(SetAtomicMax, kAtomicInCopies, kAtomicInCopies), \
      as(asc_set_atomic_max, kAtomicInCopies, kAtomicInCopies), \
      none, none, 0, Pipe::kMte3, {0, 0}) \
  ROW(CopyAtomicMin, Other, \
      as(SetAtomicMin, kAtomicInCopies, kAtomicInCopies), \
      as(asc_set_atomic_min, kAtomicInCopies, kAtomicInCopies), \
      none, none, 0, Pipe::kMte3, {0, 0}) \
  ROW(AtomicAdd, Other, \
      as(AtomicAdd, 0, kAtomicScalars), as(asc_atomic_add, 0, kAtomicScalars), \
      none, none, 0, Pipe::kScalar, {0, 0}) \
  ROW(AtomicMax, Other, \
      as(AtomicMax, 0, kAtomicScalars), as(asc_atomic_max, 0, kAtomicScalars), \
      none, none, 0, Pipe::kScalar, {0, 0}) \
  ROW(AtomicMin, Other, \
      as(AtomicMin, 0, kAtomicScalars), as(asc_atomic_min, 0, kAtomicScalars), \
      none, none, 0, Pipe::kScalar, {0, 0}) \
  ROW(AtomicCas, Other, \
      as(AtomicCas, 0, kUint32 | kUint64), as(asc_atomic_cas, 0, kAtomicScalars), \
      none, none, 0, Pipe::kScalar, {0, 0}) \
  ROW(AtomicExch, Other, \
      as(AtomicExch, 0, kUint32 | kUint64), as(asc_atomic_exch, 0, kAtomicScalars), \
      none, none, 0, Pipe::kScalar, {0, 0}) \
  ROW(ReadPastCache, Other, \
      as(ReadGmByPassDCache, kIntegers, kIntegers), none, \
      none, none, 0, Pipe::kScalar, {0, 0}) \
  ROW(WritePastCache, Other, \
      as(WriteGmByPassDCache, kIntegers, kIntegers), as(asc_store_dev, kIntegers, kIntegers), \
      none, none, 0, Pipe::kScalar, {0, 0})
// clang-format on
