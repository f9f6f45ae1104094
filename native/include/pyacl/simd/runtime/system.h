// System variables, workspaces, lists of tensors, and counting bits.
#pragma once

#include "pyacl/kernel_runtime.h"

namespace pyacl::simd {

// Puts the masks and modes back to what a block starts with.
void init_soc_state();

// The host's time, in cycles of the chip's system counter.
int64_t system_cycle();
int64_t program_counter();
int64_t core_id();
uint32_t arch_version();
uint32_t runtime_ub_bytes();

// Null until the kernel sets it.
uint8_t*& system_workspace();

// Where a device keeps the flags between cores. The emulator keeps them elsewhere.
uint64_t& ffts_base();

struct TensorList {
  const uint64_t* shapes;
  const uint64_t* pointers;
  uint32_t dims;
  uint32_t count;
};

// `bytes` and `count` are what the caller expects, or ~0.
TensorList read_tensor_list(const void* data, uint32_t bytes, uint32_t count);
uint32_t listed_count(const TensorList& list);
void* listed_data(const TensorList& list, uint32_t index);
// Returns the number of elements.
uint64_t read_listed_shape(const TensorList& list, uint32_t index, uint64_t* shape);

constexpr int64_t count_ones(uint64_t bits) { return __builtin_popcountll(bits); }
constexpr int64_t leading_zeros(uint64_t bits) { return bits ? __builtin_clzll(bits) : 64; }
constexpr int64_t lowest_one(uint64_t bits) { return bits ? __builtin_ctzll(bits) : -1; }
// Those that follow the sign bit and equal it, or -1 if all do.
constexpr int64_t leading_sign_bits(int64_t value) {
  return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

}  // namespace pyacl::simd
