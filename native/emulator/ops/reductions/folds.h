// What the reductions share that walk each line themselves.
#pragma once

#include "ops/families/reductions.h"
#include "ops/framework/dtype_sets.h"
#include "ops/framework/lines.h"
#include "ops/framework/promotion.h"

namespace emu {

// Self is tensor 0, and the outputs follow.
inline LinePlanner plan_fold(const Chip& chip, const Argument& self, const ReducedAxes& axes,
                             std::initializer_list<const Argument*> outputs) {
  LinePlanner planner(chip, self.layout().shape, axes.is_reduced);
  planner.reads(self);
  for (const Argument* out : outputs) {
    check_result_shape(*out, axes.shape);
    planner.writes_one_each(*out);
  }
  return planner;
}

// For the operators that take NULL for all axes.
inline ReducedAxes optional_axes(const Argument& self, const aclIntArray* dims, bool keepdim) {
  return dims ? ReducedAxes(self, dims, keepdim) : ReducedAxes(self, Dims{}, keepdim);
}

// Calls `visit` with a value of the widest type of that kind. Integers wrap in it, as on a device.
template <class Visit>
LineFunction with_widest(aclDataType dtype, Visit visit) {
  if (kind_of(dtype) == Kind::kComplex) return visit(std::complex<double>{});
  if (kind_of(dtype) == Kind::kFloat) return visit(double{});
  return visit(int64_t{});
}

template <class T>
T times(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return uint64_t(a) * uint64_t(b);
  } else {
    return a * b;
  }
}

template <class T>
T plus(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return uint64_t(a) + uint64_t(b);
  } else {
    return a + b;
  }
}

inline void check_dtype_named(const Argument& out, aclDataType dtype) {
  if (out.layout().dtype == dtype) return;
  refuse(out.name, " has dtype ", dtype_name(out.layout().dtype), ", but dtype is ",
         dtype_name(dtype), "; they must be the same");
}

}  // namespace emu
