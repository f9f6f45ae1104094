// Element-wise arithmetic on plain memory: no checks, and no announcements.
#pragma once

#include "pyacl/simd/runtime/elementwise.h"
#include "simd/elements.h"

namespace pyacl::simd {

// The destination may start where a source does, unless its elements are wider.
void apply(const Operation& operation, size_t count);

// Whether the destination is a source too.
constexpr bool accumulates(Op op) {
  return op == Op::kAxpy || op == Op::kMulAddDst || op == Op::kMulDstAdd || op == Op::kMulAddRelu;
}

// What needs room for intermediate values is computed in chunks of at most this many elements.
constexpr size_t kChunkElements = 256;

struct ChunkBuffer {
  alignas(kBlockBytes) uint8_t bytes[kChunkElements * 8];
};

// One chunk of an operation, with any scalar spread out as `a` or `b`.
struct Chunk {
  const Operation& operation;
  void* dst;
  const void* a;
  const void* b;
  size_t count;
};

}  // namespace pyacl::simd
