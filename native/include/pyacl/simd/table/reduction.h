// The rows of the instruction table for reducing, sorting and reordering in UB.
#pragma once

// clang-format off
#define PYACL_REDUCTIONS(ROW) \
  ROW(ReduceMax, Other, \
      as(ReduceMax, kFloats, kFloats), none, \
      none, none, \
      kNumbers, Pipe::kVector, {0, 0}) \
  ROW(ReduceMin, Other, \
      as(ReduceMin, kFloats, kFloats), none, \
      none, none, \
      kNumbers, Pipe::kVector, {0, 0}) \
  ROW(ReduceSum, Other, \
      as(ReduceSum, kFloats, kFloats), none, \
      none, none, \
      kNumbers, Pipe::kVector, {0, 0})
// clang-format on
