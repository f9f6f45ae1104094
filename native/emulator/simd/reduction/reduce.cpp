// Reductions on UB.
#include <cstring>

#include "pyacl/simd/instructions.h"
#include "pyacl/simd/runtime/reduction.h"
#include "simd/elements.h"
#include "simd/state.h"

namespace pyacl::simd {
namespace {

template <class T>
struct Reduced {
  T value;
  size_t position;
};

// The first NaN, or else the first extreme.
template <bool kIsLargest>
struct Extreme {
  template <class T>
  static Reduced<T> of(const T* values, size_t count) {
    size_t position = 0;
    float best = values[0];
    for (size_t i = 0; i < count; ++i) {
      const float value = values[i];
      if (value != value) return {values[i], i};
      if (kIsLargest ? value > best : value < best) {
        best = value;
        position = i;
      }
    }
    return {values[position], position};
  }
};

using ReduceMax = Extreme<true>;
using ReduceMin = Extreme<false>;

struct ReduceSum {
  template <class T>
  static Reduced<T> of(const T* values, size_t count) {
    return {tree_sum(values, count), 0};
  }

  // Neighbours are added first, level by level, and each sum is rounded to the element type.
  template <class T>
  static T tree_sum(const T* values, size_t count) {
    if (count == 1) return values[0];
    const size_t left = size_t{1} << (63 - __builtin_clzll(count - 1));
    return tree_sum(values, left) + tree_sum(values + left, count - left);
  }
};

template <class Function, class T>
void reduce_as(Op op, void* dst, const T* src, void* scratch, size_t count, bool with_index) {
  using Index = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
  const Instruction& row = instruction(op);
  const char* api = row.name;
  use_operand(Access::kRead, row.pipe, src, count * sizeof(T), api, "source");
  if (with_index && Index(count - 1) != count - 1) {
    fault("%s: the index of one of %zu elements does not fit in a half. Reduce at most 65536", api,
          count);
  }
  const auto reduced = Function::of(src, count);
  const struct {
    T value;
    Index index;
  } result{reduced.value, Index(reduced.position)};

  size_t scratch_bytes = 0;
  if (this_block().arch == 2201) {
    const size_t repeats = (count * sizeof(T) + kVectorBytes - 1) / kVectorBytes;
    scratch_bytes = round_up_to_block(repeats * (op == Op::kReduceSum ? 1 : 2) * sizeof(T));
    use_operand(Access::kWrite, row.pipe, scratch, scratch_bytes, api, "work buffer");
    std::memset(scratch, kUbPoison, scratch_bytes);
  }
  const size_t bytes = with_index ? sizeof result : sizeof(T);
  use_operand(Access::kWrite, row.pipe, dst, bytes, api, "destination");
  std::memcpy(dst, &result, bytes);
  notify(&Observer::on_derived, Range{dst, bytes}, Range{src, count * sizeof(T)},
         Range{scratch, scratch_bytes});
}

}  // namespace

void reduce(Op op, Type type, void* dst, const void* src, void* scratch, int64_t count,
            bool with_index) {
  if (!has_elements(count, instruction(op).name)) return;
  notify(&Observer::on_instruction, op, type, count);
  with_type<kFloats>(type, [&](auto element) {
    using T = decltype(element);
    const auto function = op == Op::kReduceMax   ? reduce_as<ReduceMax, T>
                          : op == Op::kReduceMin ? reduce_as<ReduceMin, T>
                                                 : reduce_as<ReduceSum, T>;
    function(op, dst, static_cast<const T*>(src), scratch, count, with_index);
  });
}

}  // namespace pyacl::simd
