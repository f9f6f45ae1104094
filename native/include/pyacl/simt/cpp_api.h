// AscendC::Simt, which comes with kernel_operator.h on dav-3510.
#pragma once

#include "pyacl/simt/atomics.h"
#include "pyacl/simt/cpp_api_math.h"
#include "pyacl/simt/warp.h"
#include "utils/debug/asc_printf.h"

namespace pyacl {

template <int32_t Dim>
uint32_t component(dim3 value) {
  static_assert(Dim >= 0 && Dim <= 2, "the dimension must be 0, 1 or 2");
  return Dim == 0 ? value.x : Dim == 1 ? value.y : value.z;
}

}  // namespace pyacl

namespace AscendC::Simt {

using Dim3 = dim3;
using AscendC::PRINTF;
using AscendC::printf;

template <auto Function, class... Arguments>
void VF_CALL(Dim3 threads, Arguments... arguments) {
  asc_vf_call<Function>(threads, arguments...);
}

template <int32_t Dim = 0>
uint32_t GetThreadIdx() {
  return pyacl::component<Dim>(pyacl::builtins::threadIdx);
}

template <int32_t Dim = 0>
uint32_t GetThreadNum() {
  return pyacl::component<Dim>(pyacl::builtins::blockDim);
}

inline uint32_t GetBlockIdx() { return pyacl::builtins::block_idx; }
inline uint32_t GetBlockNum() { return pyacl::builtins::block_num; }
constexpr int32_t GetWarpSize() { return pyacl::builtins::warpSize; }

inline void ThreadBarrier(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  asc_syncthreads(file, line);
}
inline void ThreadFence() { asc_threadfence(); }

#define PYACL_TYPED_ALIAS(name, function)                \
  template <class T, class... Values>                    \
  T name(volatile T* address, Values... values) {        \
    return function(address, static_cast<T>(values)...); \
  }
PYACL_TYPED_ALIAS(AtomicAdd, asc_atomic_add)
PYACL_TYPED_ALIAS(AtomicSub, asc_atomic_sub)
PYACL_TYPED_ALIAS(AtomicExch, asc_atomic_exch)
PYACL_TYPED_ALIAS(AtomicMax, asc_atomic_max)
PYACL_TYPED_ALIAS(AtomicMin, asc_atomic_min)
PYACL_TYPED_ALIAS(AtomicInc, asc_atomic_inc)
PYACL_TYPED_ALIAS(AtomicDec, asc_atomic_dec)
PYACL_TYPED_ALIAS(AtomicCas, asc_atomic_cas)
PYACL_TYPED_ALIAS(AtomicAnd, asc_atomic_and)
PYACL_TYPED_ALIAS(AtomicOr, asc_atomic_or)
PYACL_TYPED_ALIAS(AtomicXor, asc_atomic_xor)
#undef PYACL_TYPED_ALIAS

inline int32_t WarpAllSync(int32_t predicate) { return asc_all(predicate); }
inline int32_t WarpAnySync(int32_t predicate) { return asc_any(predicate); }
inline uint32_t WarpBallotSync(int32_t predicate) { return asc_ballot(predicate); }
inline uint32_t WarpActiveMask() { return asc_activemask(); }

// Whether the active lanes agree.
inline int32_t Uni(int32_t predicate) {
  const pyacl::Warp& warp = pyacl::vote(predicate);
  return warp.shared_result == 0 || warp.shared_result == warp.active;
}

#define PYACL_SHUFFLE(name, function, Lane)      \
  template <class T>                             \
  T name(T var, Lane lane, int32_t width = 32) { \
    return function(var, lane, width);           \
  }
PYACL_SHUFFLE(WarpShflSync, asc_shfl, int32_t)
PYACL_SHUFFLE(WarpShflUpSync, asc_shfl_up, uint32_t)
PYACL_SHUFFLE(WarpShflDownSync, asc_shfl_down, uint32_t)
PYACL_SHUFFLE(WarpShflXorSync, asc_shfl_xor, int32_t)
#undef PYACL_SHUFFLE

#define PYACL_REDUCTION(name, function) \
  template <class T>                    \
  T name(T val) {                       \
    return function(val);               \
  }
PYACL_REDUCTION(WarpReduceAddSync, asc_reduce_add)
PYACL_REDUCTION(WarpReduceMaxSync, asc_reduce_max)
PYACL_REDUCTION(WarpReduceMinSync, asc_reduce_min)
#undef PYACL_REDUCTION

}  // namespace AscendC::Simt
