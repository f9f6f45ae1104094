#include "simd/elementwise/compounds.h"

#include <cmath>

#include "simd/conversion/control.h"

namespace pyacl::simd::element {
namespace {

void step(const Chunk& chunk, Op op, Type type, void* dst, const void* a, const void* b = nullptr) {
  apply({chunk.operation.api, op, type, dst, a, b, nullptr}, chunk.count);
}

// `values` as the type `to`, which holds each of them.
const void* widened(const Chunk& chunk, Type to, ChunkBuffer& buffer, const void* values) {
  const Type from = chunk.operation.type;
  if (from == to) return values;
  convert({to, from, RoundMode::CAST_NONE, Saturation::kOff}, buffer.bytes, values, chunk.count);
  return buffer.bytes;
}

void cast_result(const Chunk& chunk, Type from, const void* values,
                 RoundMode mode = RoundMode::CAST_RINT) {
  const Type to = chunk.operation.result;
  convert({to, from, mode, cast_saturation(from, to, true)}, chunk.dst, values, chunk.count);
}

// The destination becomes second(first(a, b)), computed as the type `type`.
void chain(const Chunk& chunk, Type type, Op first, Op second) {
  ChunkBuffer a, b;
  step(chunk, first, type, a.bytes, widened(chunk, type, a, chunk.a),
       widened(chunk, type, b, chunk.b));
  if (type == chunk.operation.result) return step(chunk, second, type, chunk.dst, a.bytes);
  step(chunk, second, type, a.bytes, a.bytes);
  cast_result(chunk, type, a.bytes);
}

// A sum that is on its way to a narrower integer does not wrap first.
Type type_before_cast(const Chunk& chunk) {
  return chunk.operation.type == kInt16 ? kInt32 : chunk.operation.type;
}

// The destination becomes x * y + z, all of its own type. Only dav-3510 keeps the product exact.
void multiply_add(const Chunk& chunk, const void* x, const void* y, const void* z) {
  const Type type = chunk.operation.result;
  if (this_block().arch == 2201 || type & kIntegers) {
    ChunkBuffer product;
    step(chunk, Op::kMul, type, product.bytes, x, y);
    return step(chunk, Op::kAdd, type, chunk.dst, product.bytes, z);
  }
  if (type == kFloat) {
    const auto at = [](const void* values, size_t i) {
      return static_cast<const float*>(values)[i];
    };
    for (size_t i = 0; i < chunk.count; ++i) {
      static_cast<float*>(chunk.dst)[i] = std::fma(at(x, i), at(y, i), at(z, i));
    }
    return;
  }
  float wide[3][kChunkElements];
  const void* const terms[] = {x, y, z};
  for (size_t k = 0; k < 3; ++k) {
    convert({kFloat, type, RoundMode::CAST_NONE, Saturation::kOff}, wide[k], terms[k], chunk.count);
  }
  for (size_t i = 0; i < chunk.count; ++i) {
    wide[0][i] = narrow::to_float_odd(double(wide[0][i]) * wide[1][i] + wide[2][i]);
  }
  const Saturation saturation = arithmetic_saturates(type) ? Saturation::kOn : Saturation::kOff;
  convert({type, kFloat, RoundMode::CAST_RINT, saturation}, chunk.dst, wide[0], chunk.count);
}

}  // namespace

void AddRelu::run(const Chunk& chunk) { chain(chunk, chunk.operation.type, Op::kAdd, Op::kRelu); }
void SubRelu::run(const Chunk& chunk) { chain(chunk, chunk.operation.type, Op::kSub, Op::kRelu); }
void AbsSub::run(const Chunk& chunk) { chain(chunk, chunk.operation.type, Op::kSub, Op::kAbs); }
void ExpSub::run(const Chunk& chunk) { chain(chunk, kFloat, Op::kSub, Op::kExp); }

void AddReluCast::run(const Chunk& chunk) {
  chain(chunk, type_before_cast(chunk), Op::kAdd, Op::kRelu);
}

void SubReluCast::run(const Chunk& chunk) {
  chain(chunk, type_before_cast(chunk), Op::kSub, Op::kRelu);
}

void MulAddDst::run(const Chunk& chunk) {
  ChunkBuffer a, b;
  const Type type = chunk.operation.result;
  multiply_add(chunk, widened(chunk, type, a, chunk.a), widened(chunk, type, b, chunk.b),
               chunk.dst);
}

void MulDstAdd::run(const Chunk& chunk) { multiply_add(chunk, chunk.a, chunk.dst, chunk.b); }

void MulAddRelu::run(const Chunk& chunk) {
  MulDstAdd::run(chunk);
  step(chunk, Op::kRelu, chunk.operation.type, chunk.dst, chunk.dst);
}

void MulCast::run(const Chunk& chunk) {
  ChunkBuffer product;
  step(chunk, Op::kMul, chunk.operation.type, product.bytes, chunk.a, chunk.b);
  cast_result(chunk, chunk.operation.type, product.bytes);
}

void MulsCast::run(const Chunk& chunk) {
  float product[kChunkElements];
  step(chunk, Op::kMul, kFloat, product, chunk.a, chunk.b);
  cast_result(chunk, kFloat, product, RoundMode::CAST_ROUND);
}

void AddDeqRelu::run(const Chunk& chunk) {
  const float scale = deq_scale(chunk.operation.api);
  int32_t sums[kChunkElements];
  float scaled[kChunkElements];
  step(chunk, Op::kAdd, kInt32, sums, chunk.a, chunk.b);
  for (size_t i = 0; i < chunk.count; ++i)
    scaled[i] = narrow::to_float_odd(sums[i] * double(scale));
  step(chunk, Op::kRelu, kFloat, scaled, scaled);
  cast_result(chunk, kFloat, scaled);
}

void ComplexAbs::run(const Chunk& chunk) {
  ChunkBuffer buffer;
  const auto* values = static_cast<const complex64*>(widened(chunk, kComplex64, buffer, chunk.a));
  float lengths[kChunkElements];
  for (size_t i = 0; i < chunk.count; ++i) lengths[i] = std::hypot(values[i].real, values[i].imag);
  cast_result(chunk, kFloat, lengths);
}

}  // namespace pyacl::simd::element
