// Atomic copies and scalars, and the data cache, in the C++ API.
#pragma once

#include "pyacl/simd/basic/tensor.h"
#include "pyacl/simd/memory_builtins.h"

namespace AscendC {

#define PYACL_SET_ATOMIC(name, op)              \
  template <class T>                            \
  void name() {                                 \
    PYACL_REQUIRE_TYPE(name, kTensor, op, T);   \
    set_atomic_operation(pyacl::simd::Op::op);  \
    set_atomic_type(pyacl::simd::type_of<T>()); \
  }
PYACL_SET_ATOMIC(SetAtomicAdd, kCopyAtomicAdd)
PYACL_SET_ATOMIC(SetAtomicMax, kCopyAtomicMax)
PYACL_SET_ATOMIC(SetAtomicMin, kCopyAtomicMin)
#undef PYACL_SET_ATOMIC

template <class T>
void SetAtomicType() {
  PYACL_REQUIRE_TYPE(SetAtomicType, kTensor, kCopyAtomicAdd, T);
  set_atomic_type(pyacl::simd::type_of<T>());
}

inline void DisableDmaAtomic() { set_atomic_none(); }
inline void SetAtomicNone() { set_atomic_none(); }

enum class AtomicDtype {
  ATOMIC_NONE,
  ATOMIC_F32,
  ATOMIC_F16,
  ATOMIC_S16,
  ATOMIC_S32,
  ATOMIC_S8,
  ATOMIC_BF16
};
enum class AtomicOp { ATOMIC_SUM };

// This register is for the device compiler's atomic stores, and changes no copy.
template <AtomicDtype type, AtomicOp op>
void SetStoreAtomicConfig() {
  pyacl::simd::store_atomic_config() = {uint16_t(type), uint16_t(op)};
}

inline void GetStoreAtomicConfig(uint16_t& atomicType, uint16_t& atomicOp) {
  atomicType = pyacl::simd::store_atomic_config().type;
  atomicOp = pyacl::simd::store_atomic_config().op;
}

// Each returns the old value.
#define PYACL_ATOMIC(name)                                                               \
  template <class T>                                                                     \
  T name(T* address, T value) {                                                          \
    PYACL_REQUIRE_TYPE(name, kTensor, k##name, T);                                       \
    update_scalar(pyacl::simd::Op::k##name, pyacl::simd::type_of<T>(), address, &value); \
    return value;                                                                        \
  }
PYACL_ATOMIC(AtomicAdd)
PYACL_ATOMIC(AtomicMax)
PYACL_ATOMIC(AtomicMin)
PYACL_ATOMIC(AtomicExch)
#undef PYACL_ATOMIC

template <class T>
T AtomicCas(T* address, T value1, T value2) {
  PYACL_REQUIRE_TYPE(AtomicCas, kTensor, kAtomicCas, T);
  update_scalar(pyacl::simd::Op::kAtomicCas, pyacl::simd::type_of<T>(), address, &value2, &value1);
  return value2;
}

template <class T>
T ReadGmByPassDCache(T* addr) {
  PYACL_REQUIRE_TYPE(ReadGmByPassDCache, kTensor, kReadPastCache, T);
  return T(read_past_cache(pyacl::simd::type_of<T>(), const_cast<std::remove_cv_t<T>*>(addr),
                           "ReadGmByPassDCache"));
}

template <class T>
void WriteGmByPassDCache(T* addr, T value) {
  PYACL_REQUIRE_TYPE(WriteGmByPassDCache, kTensor, kWritePastCache, T);
  write_past_cache(pyacl::simd::type_of<T>(), const_cast<std::remove_volatile_t<T>*>(addr),
                   uint64_t(value), "WriteGmByPassDCache");
}

enum class CacheLine : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <class T, CacheLine entireType, DcciDst dcciDst = DcciDst::CACHELINE_ALL>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& dst) {
  static_assert(dcciDst != DcciDst::CACHELINE_ATOMIC || __NPU_ARCH__ == 3510,
                "DcciDst::CACHELINE_ATOMIC needs dav-3510");
  dcci(dst.GetPhyAddr(), uint64_t(entireType), uint64_t(dcciDst));
}

// Scalars reach UB without the cache.
template <class T, CacheLine entireType, DcciDst dcciDst>
void DataCacheCleanAndInvalid(const LocalTensor<T>&) {
  if (entireType == CacheLine::ENTIRE_DATA_CACHE)
    dcci(nullptr, ENTIRE_DATA_CACHE, uint64_t(dcciDst));
}

// Hints that change no result.
template <class T>
void DataCachePreload(const GlobalTensor<uint64_t>&, T /* cacheOffset */) {
  static_assert(pyacl::simd::type_of<T>() & (pyacl::simd::kInt16 | pyacl::simd::kInt64),
                "the offset of DataCachePreload must be an int16_t or an int64_t");
}
inline void ICachePreLoad(int64_t /* units of 2 KB */) {}
inline int64_t GetICachePreloadStatus() { return 0; }

}  // namespace AscendC
