// Element-wise operations and reductions on UB.
#include <algorithm>
#include <cstring>

#include "simd/elements.h"
#include "simd/state.h"

namespace pyacl::simd {
namespace {

// Calls visit(offset in UB, offset in the repeat, bytes) for each run of enabled lanes.
template <class Visit>
void for_each_run(const LaneMask& mask, size_t size, Strides strides, size_t repeat, Visit visit) {
  const auto enabled = [&](size_t lane) {
    return mask.bits ? (mask.bits[lane / 64] >> lane % 64 & 1) != 0 : lane < mask.lanes;
  };
  const size_t block_lanes = kBlockBytes / size;
  for (size_t block = 0; block < kVectorBytes / kBlockBytes; ++block) {
    const size_t first = block * block_lanes;
    const size_t start = (repeat * strides.repeat + block * strides.block) * kBlockBytes;
    for (size_t lane = 0; lane < block_lanes; ++lane) {
      const size_t run = lane;
      while (lane < block_lanes && enabled(first + lane)) ++lane;
      if (lane > run) visit(start + run * size, (first + run) * size, (lane - run) * size);
    }
  }
}

// Where the byte `at` of a repeat lies in an operand, which may be null.
const void* lane_of(const void* operand, Strides strides, size_t repeat, size_t at) {
  const size_t block = repeat * strides.repeat + at / kBlockBytes * strides.block;
  return operand ? static_cast<const uint8_t*>(operand) + block * kBlockBytes + at % kBlockBytes
                 : nullptr;
}

// Neighbours are added first, level by level, and each sum is rounded to the element type.
template <class T>
T tree_sum(const T* values, size_t count) {
  if (count == 1) return values[0];
  const size_t left = size_t{1} << (63 - __builtin_clzll(count - 1));
  return tree_sum(values, left) + tree_sum(values + left, count - left);
}

// The position of the first NaN, or else of the first extreme.
template <class T>
size_t find_extreme(const T* values, size_t count, bool largest) {
  size_t position = 0;
  float best = values[0];
  for (size_t i = 0; i < count; ++i) {
    const float value = values[i];
    if (value != value) return i;
    if (largest ? value > best : value < best) {
      best = value;
      position = i;
    }
  }
  return position;
}

template <class T, class Index>
void reduce_as(const char* api, Op op, void* dst, const T* src, void* scratch, size_t count,
               bool with_index) {
  use_operand(Access::kRead, src, count * sizeof(T), api, "source");
  if (with_index && Index(count - 1) != count - 1) {
    fault("%s: the index of one of %zu elements does not fit in a half. Reduce at most 65536", api,
          count);
  }
  const bool is_written = watcher() && watcher()->is_written(src, count * sizeof(T));
  const size_t position = op == Op::kAdd ? 0 : find_extreme(src, count, op == Op::kMax);
  const struct {
    T value;
    Index index;
  } result{op == Op::kAdd ? tree_sum(src, count) : src[position], Index(position)};

  if (this_block().arch == 2201) {
    const size_t repeats = (count * sizeof(T) + kVectorBytes - 1) / kVectorBytes;
    const size_t bytes = round_up_to_block(repeats * (op == Op::kAdd ? 1 : 2) * sizeof(T));
    use_operand(Access::kWrite, scratch, bytes, api, "work buffer");
    std::memset(scratch, kUbPoison, bytes);
    if (auto* check = watcher()) check->filled(scratch, bytes, false);
  }
  const size_t bytes = with_index ? sizeof result : sizeof(T);
  use_operand(Access::kWrite, dst, bytes, api, "destination");
  std::memcpy(dst, &result, bytes);
  if (auto* check = watcher()) check->filled(dst, bytes, is_written);
}

// A null source would otherwise pass for one that the operation does not have.
void require_operands(const Operation& operation) {
  const Op op = operation.op;
  if (op != Op::kDuplicate) require_aligned(operation.a, operation.api, "source");
  if (is_binary(op) && !operation.scalar) {
    require_aligned(operation.b, operation.api, "second source");
  }
  require_aligned(operation.dst, operation.api, "destination");
}

}  // namespace

void compute(const Operation& operation, int64_t count) {
  const char* api = operation.api;
  if (!has_elements(count, api)) return;
  require_operands(operation);
  const size_t bytes = count * size_of(operation.type);
  for (const void* source : {operation.a, operation.b}) {
    if (!source) continue;
    access(Space::kUb, Access::kRead, Pipe::kVector, source, bytes, api);
    require_same_or_disjoint(operation.dst, bytes, source, bytes, api);
  }
  access(Space::kUb, Access::kWrite, Pipe::kVector, operation.dst, bytes, api);
  apply(operation, count);
  if (auto* check = watcher()) {
    const size_t size = size_of(operation.type);
    check->computed(operation.dst, size, operation.a, operation.b, size, count);
  }
}

void compute(const Operation& operation, const Repeats& repeats) {
  const char* api = operation.api;
  const size_t size = size_of(operation.type), lanes = kVectorBytes / size;
  if (repeats.mask.lanes > lanes) {
    fault("%s: the mask is %ld, but a repeat has %zu lanes of %s", api, int64_t(repeats.mask.lanes),
          lanes, name_of(operation.type));
  }
  if (repeats.times == 0) return;
  require_operands(operation);

  alignas(kBlockBytes) uint8_t a[kVectorBytes] = {}, b[kVectorBytes] = {}, result[kVectorBytes];
  for (size_t repeat = 0; repeat < repeats.times; ++repeat) {
    const auto load = [&](uint8_t* values, const void* source, Strides strides) -> const void* {
      if (!source) return nullptr;
      for_each_run(repeats.mask, size, strides, repeat, [&](size_t ub, size_t at, size_t bytes) {
        const uint8_t* from = static_cast<const uint8_t*>(source) + ub;
        access(Space::kUb, Access::kRead, Pipe::kVector, from, bytes, api);
        if (watcher()) watcher()->require_one_buffer(Access::kRead, api, source, from, bytes);
        std::memcpy(values + at, from, bytes);
      });
      return values;
    };
    apply({api, operation.op, operation.type, result, load(a, operation.a, repeats.a),
           load(b, operation.b, repeats.b), operation.scalar},
          lanes);
    for_each_run(repeats.mask, size, repeats.dst, repeat, [&](size_t ub, size_t at, size_t bytes) {
      uint8_t* to = static_cast<uint8_t*>(operation.dst) + ub;
      access(Space::kUb, Access::kWrite, Pipe::kVector, to, bytes, api);
      std::memcpy(to, result + at, bytes);
      if (auto* check = watcher()) {
        check->require_one_buffer(Access::kWrite, api, operation.dst, to, bytes);
        check->computed(to, size, lane_of(operation.a, repeats.a, repeat, at),
                        lane_of(operation.b, repeats.b, repeat, at), size, bytes / size);
      }
    });
  }
}

void reduce(const char* api, Op op, Type type, void* dst, const void* src, void* scratch,
            int64_t count, bool with_index) {
  if (!has_elements(count, api)) return;
  if (type == kHalf) {
    reduce_as<half, uint16_t>(api, op, dst, static_cast<const half*>(src), scratch, count,
                              with_index);
  } else {
    reduce_as<float, uint32_t>(api, op, dst, static_cast<const float*>(src), scratch, count,
                               with_index);
  }
}

}  // namespace pyacl::simd
