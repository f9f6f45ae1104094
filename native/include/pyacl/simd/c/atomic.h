// The C API's atomic copies and scalars.
#pragma once

#include "pyacl/simd/memory_builtins.h"

#if __NPU_ARCH__ == 3510
// Scalar code has the same asc_atomic_add and so on as SIMT code.
#include "pyacl/simt/atomics.h"
#endif

#define PYACL_SET_ATOMIC(op, name, type)       \
  inline void asc_set_atomic_##op##_##name() { \
    set_atomic_##op();                         \
    set_atomic_##type();                       \
  }
#define PYACL_SET_ATOMICS(op)        \
  PYACL_SET_ATOMIC(op, int8, s8)     \
  PYACL_SET_ATOMIC(op, int16, s16)   \
  PYACL_SET_ATOMIC(op, int, s32)     \
  PYACL_SET_ATOMIC(op, float16, f16) \
  PYACL_SET_ATOMIC(op, bfloat, bf16) \
  PYACL_SET_ATOMIC(op, float, f32)
PYACL_SET_ATOMICS(add)
PYACL_SET_ATOMICS(max)
PYACL_SET_ATOMICS(min)
#undef PYACL_SET_ATOMICS
#undef PYACL_SET_ATOMIC

inline void asc_set_atomic_none() { set_atomic_none(); }

constexpr uint64_t ASC_STORE_ATOMIC_DEFAULT_VALUE = 0;

union asc_store_atomic_config {
  uint64_t config = ASC_STORE_ATOMIC_DEFAULT_VALUE;
  __extension__ struct {
    uint64_t atomic_type : 3;
    uint64_t atomic_op : 2;
    uint64_t reserved1 : 59;
  };
};

// This register is for the device compiler's atomic stores, and changes no copy.
#if __NPU_ARCH__ == 3510
inline void asc_set_store_atomic_config_v2(uint16_t type, uint16_t op) {
  pyacl::simd::store_atomic_config() = {type, op};
}
#else
inline void asc_set_store_atomic_config_v1(uint16_t type, uint16_t op) {
  pyacl::simd::store_atomic_config() = {type, op};
}
#endif

inline void asc_get_store_atomic_config(asc_store_atomic_config& config) {
  const pyacl::simd::StoreAtomicConfig stored = pyacl::simd::store_atomic_config();
  config.config = (stored.type & 7) | (stored.op & 3) << 3;
}

template <class T>
void asc_store_dev(T* addr, pyacl::simd::Scalar<T> value) {
  PYACL_REQUIRE_TYPE(asc_store_dev, kPointer, kWritePastCache, T);
  write_past_cache(pyacl::simd::type_of<T>(), addr, uint64_t(value), "asc_store_dev");
}
