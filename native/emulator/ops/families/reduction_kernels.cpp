#include "ops/families/reduction_kernels.h"

#include "ops/framework/promotion.h"
#include "ops/framework/vectors.h"

namespace emu {
namespace {

struct Adding {
  template <class T>
  static T first() {
    return T{};
  }

  // Integers wrap, as on a device.
  template <class T>
  static T next(T total, T value) {
    if constexpr (std::is_integral_v<T>) {
      return uint64_t(total) + uint64_t(value);
    } else {
      return total + value;
    }
  }
};

// NaN beats every number.
template <bool kIsMax>
struct Limiting {
  template <class T>
  static T first() {
    using Limits = std::numeric_limits<T>;
    if constexpr (Limits::has_infinity) return kIsMax ? -Limits::infinity() : Limits::infinity();
    return kIsMax ? Limits::min() : Limits::max();
  }

  template <class T>
  static T next(T total, T value) {
    return (kIsMax ? value > total : value < total) | (value != value) ? value : total;
  }
};

template <class Step, class Total>
void start_totals(void* totals, int64_t count) {
  std::fill_n(static_cast<Total*>(totals), count, Step::template first<Total>());
}

template <class Step, class Input, class Total>
void combine_run(const void* values, int64_t count, void* totals) {
  const Input* __restrict from = static_cast<const Input*>(values);
  Total* __restrict to = static_cast<Total*>(totals);
#pragma GCC unroll 2
  for (int64_t i = 0; i < count; ++i) to[i] = Step::next(to[i], Total(from[i]));
}

template <class Step, class Input, class Total>
void fold_run(const void* values, int64_t count, void* total) {
  constexpr int64_t kLanes = 256 / sizeof(Total);
  const Input* from = static_cast<const Input*>(values);
  Total result = *static_cast<Total*>(total);
  if (count >= kLanes) {
    alignas(64) Total lanes[kLanes];
    std::copy_n(from, kLanes, lanes);
    for (from += kLanes, count -= kLanes; count >= kLanes; from += kLanes, count -= kLanes) {
      combine_run<Step, Input, Total>(from, kLanes, lanes);
    }
    combine_run<Step, Total, Total>(lanes + kLanes / 2, kLanes / 2, lanes);
    combine_run<Step, Total, Total>(lanes + kLanes / 4, kLanes / 4, lanes);
    combine_run<Step, Total, Total>(lanes + kLanes / 8, kLanes / 8, lanes);
    for (int64_t i = 0; i < kLanes / 8; ++i) result = Step::next(result, lanes[i]);
  }
  for (int64_t i = 0; i < count; ++i) result = Step::next(result, Total(from[i]));
  *static_cast<Total*>(total) = result;
}

template <class Total>
void divide_totals(void* totals, int64_t count, int64_t length) {
  using Divisor = std::conditional_t<std::is_integral_v<Total>, int64_t, double>;
  for (int64_t i = 0; i < count; ++i) static_cast<Total*>(totals)[i] /= Divisor(length);
}

template <class Step, class Input, class Total = Input>
ReductionKernels kernels_of(aclDataType input, aclDataType total) {
  return {input,
          total,
          start_totals<Step, Total>,
          vectorised<combine_run<Step, Input, Total>>(),
          vectorised<fold_run<Step, Input, Total>>(),
          vectorised<combine_run<Step, Total, Total>>(),
          divide_totals<Total>};
}

template <bool kIsMax>
ReductionKernels limit_kernels(aclDataType input) {
  if (input == ACL_FLOAT) return kernels_of<Limiting<kIsMax>, float>(input, input);
  if (input == ACL_DOUBLE) return kernels_of<Limiting<kIsMax>, double>(input, input);
  if (input == ACL_INT32) return kernels_of<Limiting<kIsMax>, int32_t>(input, input);
  return kernels_of<Limiting<kIsMax>, int64_t>(input, input);
}

}  // namespace

ReductionKernels reduction_kernels(Reduction which, aclDataType self, aclDataType dtype) {
  const Kind kind = kind_of(dtype);
  const bool is_short = item_size(dtype) <= 4 ||
                        (kind_of(self) <= kind && kind <= Kind::kInteger && item_size(self) <= 4);
  const aclDataType input = kind == Kind::kComplex ? ACL_COMPLEX128
                            : kind == Kind::kFloat ? (is_short ? ACL_FLOAT : ACL_DOUBLE)
                                                   : (is_short ? ACL_INT32 : ACL_INT64);
  if (which == Reduction::kMax) return limit_kernels<true>(input);
  if (which == Reduction::kMin) return limit_kernels<false>(input);
  if (input == ACL_FLOAT) return kernels_of<Adding, float, double>(input, ACL_DOUBLE);
  if (input == ACL_DOUBLE) return kernels_of<Adding, double>(input, input);
  if (input == ACL_INT32) return kernels_of<Adding, int32_t, int64_t>(input, ACL_INT64);
  if (input == ACL_INT64) return kernels_of<Adding, int64_t>(input, input);
  return kernels_of<Adding, std::complex<double>>(input, input);
}

}  // namespace emu
