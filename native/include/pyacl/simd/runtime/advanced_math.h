// The element-wise functions of the high-level API, and its random numbers.
#pragma once

#include "pyacl/simd/runtime/advanced.h"

namespace pyacl::simd {

struct MathCall {
  Op op;
  TmpBuffer tmp;
  uint32_t count;
  Argument dst;
  Argument sources[3];
  bool reuses_source = false;
  int option = 0;  // The algorithm of Sin and Cos, or the number of terms of Exp's series.
  Argument second_dst = {};
};

void compute(const MathCall& call);

// The first element of a tensor, as a scalar.
Argument first_element(Op op, const Argument& tensor);

// Writes `rows` times `columns` numbers. In the generator's sequence, the rows lie `stride` apart.
void philox(const Argument& dst, int rounds, const uint32_t* key, const uint32_t* counter,
            uint32_t rows, uint32_t columns, uint32_t stride, bool is_strided);

}  // namespace pyacl::simd
