// The instructions that are made of several element functions.
#pragma once

#include "simd/elementwise/apply.h"

namespace pyacl::simd::element {

#define PYACL_COMPOUND(name)             \
  struct name {                          \
    static void run(const Chunk& chunk); \
  };
PYACL_COMPOUND(AddRelu)
PYACL_COMPOUND(SubRelu)
PYACL_COMPOUND(AbsSub)
PYACL_COMPOUND(ExpSub)
PYACL_COMPOUND(MulAddDst)
PYACL_COMPOUND(MulDstAdd)
PYACL_COMPOUND(MulAddRelu)
PYACL_COMPOUND(AddReluCast)
PYACL_COMPOUND(SubReluCast)
PYACL_COMPOUND(MulCast)
PYACL_COMPOUND(MulsCast)
PYACL_COMPOUND(AddDeqRelu)
PYACL_COMPOUND(ComplexAbs)
#undef PYACL_COMPOUND

using Axpy = MulAddDst;

// Copies the scalar.
struct Duplicate {};
using DuplicateFirst = Duplicate;

}  // namespace pyacl::simd::element
