// A core's unified buffer: who has which part of it, and its poison.
#pragma once

#include "aicore/kernel.h"
#include "aicore/mapping.h"

namespace emu {

// How much UB a kernel may use. SIMT keeps a part for its cache.
size_t ub_capacity(int arch, bool uses_simt);

class Ub {
 public:
  // No UB is larger.
  static constexpr size_t kMappedBytes = size_t{256} << 10;
  // The instrumented build's __ubuf__ arrays lie far apart in an annex beyond the guard, so that an
  // access which strays from one meets no other. All else is where it is in a plain run, and faults
  // alike.
  static constexpr size_t kAnnexBytes = size_t{16} << 20;
  // Offsets from the start of a block's UB stay below this.
  static constexpr size_t kSpanBytes = kMappedBytes + GuardedMapping::kGuard + kAnnexBytes;

  Ub();

  void enter_block(pyacl::Block& block, const KernelCall& call, bool with_annex);
  void leave_block();
  // After a fault, any byte may have been written.
  void spoil();

  // These fault if the block's needs no longer fit.
  void claim(size_t bytes, const char* who);
  void* static_array(const void* site, size_t bytes, size_t alignment, const char* name);
  void use_simt();

  void* dynamic_array();
  void note_write(const volatile void* address, size_t bytes);

  size_t claimed() const { return claimed_; }
  bool has_claims() const { return claimed_ > 0; }
  // How many bytes from here on may be touched. 0 outside UB.
  size_t room_at(const volatile void* address) const;
  uint8_t* end() const { return memory_.end(); }
  bool is_near(const volatile void* address) const { return memory_.is_near(address); }

 private:
  struct Array {
    const void* site;
    void* start;
  };

  void require_room(const char* who) const;
  void require_cache_untouched() const;
  void restore_poison();
  uint8_t* annex() const { return end() + GuardedMapping::kGuard; }
  uint8_t* place_in_annex(size_t bytes);

  GuardedMapping memory_;
  pyacl::Block* block_ = nullptr;
  std::vector<Array> arrays_;
  size_t claimed_ = 0;
  bool has_annex_ = false;
  size_t gap_bytes_ = 0;  // Between the arrays in the annex.
  bool uses_simt_ = false;
  bool has_dynamic_array_ = false;
  // An operator whose tiling set no size. The vendor's own allocate UB for SIMT all the same.
  bool is_unsized_ = false;
  // Only what a block may have written is poisoned again: this range, and its arrays.
  uint8_t* dirty_start_;
  uint8_t* dirty_end_;
  size_t dirty_arrays_ = 0;
};

}  // namespace emu
