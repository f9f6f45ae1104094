// The C API's system variables, and its functions of bits.
#pragma once

#include "pyacl/scalar_math.h"
#include "pyacl/simd/builtins.h"
#include "pyacl/simd/runtime/system.h"
#include "utils/base/sys_constants.h"

inline void asc_init() { pyacl::simd::init_soc_state(); }

inline int64_t asc_get_block_idx() { return get_block_idx(); }
inline int64_t asc_get_block_num() { return get_block_num(); }
inline int64_t asc_get_sub_block_id() { return get_subblockid(); }
inline int64_t asc_get_sub_block_num() { return get_subblockdim(); }
inline int64_t asc_get_core_id() { return pyacl::simd::core_id(); }
inline int64_t asc_get_system_cycle() { return pyacl::simd::system_cycle(); }
inline int64_t asc_get_program_counter() { return pyacl::simd::program_counter(); }
inline void asc_get_arch_ver(uint32_t& core_version) { core_version = pyacl::simd::arch_version(); }

#if __NPU_ARCH__ == 2201
inline int64_t asc_get_ffts_base_addr() { return pyacl::simd::ffts_base(); }
inline void asc_set_ffts_base_addr(uint64_t config) { pyacl::simd::ffts_base() = config; }
#endif

inline uint64_t asc_get_phy_buf_addr(uint64_t offset) {
  if (pyacl::kIsInstrumented) tell_observers(pyacl::Note::kPlainUbAddress);
  return reinterpret_cast<uint64_t>(pyacl::this_block().ub) + offset;
}

inline int64_t asc_popc(uint64_t value) { return pyacl::simd::count_ones(value); }
inline int64_t asc_zero_bits_cnt(uint64_t value) { return pyacl::simd::count_ones(~value); }
inline int64_t asc_clz(uint64_t value_in) { return pyacl::simd::leading_zeros(value_in); }
inline int64_t asc_ffs(uint64_t value) { return pyacl::simd::lowest_one(value); }
inline int64_t asc_ffz(uint64_t value) { return pyacl::simd::lowest_one(~value); }
inline int64_t asc_sflbits(int64_t value) { return pyacl::simd::leading_sign_bits(value); }
inline uint64_t asc_set_nthbit(uint64_t bits, int64_t idx) {
  return bits | uint64_t{1} << (idx & 63);
}
inline uint64_t asc_clear_nthbit(uint64_t bits, int64_t idx) {
  return bits & ~(uint64_t{1} << (idx & 63));
}
