// System variables.
#include <chrono>
#include <ctime>

#include "aicore/ub.h"
#include "device/settings.h"
#include "pyacl/simd/runtime/control.h"
#include "pyacl/simd/runtime/conversion.h"
#include "pyacl/simd/runtime/copies.h"
#include "pyacl/simd/runtime/mask.h"
#include "pyacl/simd/runtime/system.h"
#include "simd/state.h"

namespace pyacl::simd {

void init_soc_state() {
  reset_vector_mask();
  reset_copy_modes();
  if (this_block().arch == 2201) return;
  const uint64_t kept = control_bits(kKeepsInfinities, kKeepsInfinities) << kKeepsInfinities;
  set_control_bits("InitSocState", 0, 63, kResetControl | kept);
  set_deq_scale(half(1));
  store_atomic_config() = {};
}

int64_t system_cycle() {
  const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
  return this_block().arch == 2201 ? now.count() / 20 : now.count();  // 50 MHz, and 1 GHz.
}

int64_t program_counter() {
  return reinterpret_cast<intptr_t>(__builtin_return_address(0)) & 0xffffffffffff;
}

int64_t core_id() { return this_block().index % emu::chip().vector_cores; }

uint32_t arch_version() { return this_block().arch == 2201 ? 0x220 : 0x351; }

// Whether a kernel uses SIMT shows only when it does. But then its launch has asked for its UB.
uint32_t runtime_ub_bytes() {
  const Block& block = this_block();
  const size_t asked = block.dynamic_ub_bytes + block.static_ub_bytes;
  const bool may_use_simt = block.dynamic_ub_bytes && asked <= emu::ub_capacity(block.arch, true);
  return uint32_t(may_use_simt ? asked : block.ub_bytes);
}

uint8_t*& system_workspace() {
  struct Workspace {
    uint8_t* start;
  };
  return per_block<Workspace>().start;
}

uint64_t& ffts_base() {
  struct FftsBase {
    uint64_t address;
  };
  return per_block<FftsBase>().address;
}

}  // namespace pyacl::simd

namespace pyacl {

// utils/debug/asc_time.h declares it, but would also rename the clock() below.
clock_t device_clock() noexcept { return running_block ? simd::system_cycle() : std::clock(); }

}  // namespace pyacl
