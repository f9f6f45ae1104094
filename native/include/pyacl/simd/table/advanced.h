// The rows of the instruction table for the high-level API.
#pragma once

// clang-format off
#define PYACL_ADVANCED(ROW) \
  ROW(Sigmoid, Other, as(Sigmoid, kFloats, kFloats), none, none, none, 0, Pipe::kVector, {0, 0})
// clang-format on
