#include "aicore/ub.h"

#include <algorithm>
#include <cstring>

#include "aicore/observer.h"
#include "device/chip.h"
#include "pyacl/ub_arrays.h"

namespace emu {
namespace {

using pyacl::fault;

constexpr size_t kKiB = 1024;
// Each gap takes this share of the room that is left. So the first 20 are wider than any UB, and
// no round index spans one.
constexpr size_t kGapShare = 29;
constexpr size_t kSimtCache = 32 * kKiB;
constexpr size_t kLargestSimtCache = 128 * kKiB;
// This much beyond the dynamic area is checked for stray writes.
constexpr size_t kFence = 256;

bool is_written(uint8_t byte) { return byte != pyacl::kUbPoison; }

}  // namespace

size_t ub_capacity(int arch, bool uses_simt) {
  if (Arch{arch} != Arch::k950) return ub_bytes_of(Arch::kA2);
  return ub_bytes_of(Arch::k950) - (uses_simt ? kSimtCache : 0);
}

Ub::Ub() : memory_(kMappedBytes, kAnnexBytes + GuardedMapping::kGuard) {
  // Adding an array must not allocate, as a block can be interrupted at any point.
  arrays_.reserve(kMappedBytes / pyacl::kUbAlignment);
  spoil();
}

void Ub::spoil() {
  dirty_start_ = memory_.start();
  dirty_end_ = memory_.end();
}

void Ub::restore_poison() {
  // A memset of no bytes is slow at a page that is not mapped, where it makes a masked store.
  if (dirty_end_ > dirty_start_)
    std::memset(dirty_start_, pyacl::kUbPoison, dirty_end_ - dirty_start_);
  if (dirty_arrays_) std::memset(end() - dirty_arrays_, pyacl::kUbPoison, dirty_arrays_);
}

void Ub::enter_block(pyacl::Block& block, const KernelCall& call, bool with_annex) {
  restore_poison();
  block_ = &block;
  if (with_annex != has_annex_ &&
      mprotect(annex(), kAnnexBytes, with_annex ? PROT_READ | PROT_WRITE : PROT_NONE) == 0) {
    has_annex_ = with_annex;
  }
  gap_bytes_ = 0;
  block.ub_bytes = ub_capacity(block.arch, false);
  block.ub = end() - block.ub_bytes;
  block.dynamic_ub_bytes = call.dynamic_ub_bytes;
  block.static_ub_bytes = dirty_arrays_ = call.info.file_ub_bytes;
  dirty_start_ = block.ub;
  dirty_end_ = block.ub + call.dynamic_ub_bytes;
  arrays_.clear();
  claimed_ = 0;
  block.plain_ub_reads = {block.ub, block.ub_bytes};
  uses_simt_ = has_dynamic_array_ = false;
  is_unsized_ = call.is_operator && !call.dynamic_ub_bytes;
}

void Ub::leave_block() {
  if (is_unsized_ && uses_simt_) require_cache_untouched();
  if (!has_dynamic_array_) return;
  if (!uses_simt_) return spoil();
  const size_t asked = block_->dynamic_ub_bytes;
  const uint8_t* fence = block_->ub + asked;
  if (std::none_of(fence, fence + kFence, is_written)) return;
  fault(
      "it wrote past the %zu bytes of dynamic UB that the launch asked for, which corrupts a "
      "device's cache. Ask for as much as the extern __ubuf__ array needs",
      asked);
}

// The cache takes all UB that was not asked for, up to its limit.
void Ub::require_cache_untouched() const {
  const size_t rest = block_->ub_bytes - kLargestSimtCache;
  const size_t safe = rest - std::min(rest, block_->static_ub_bytes);
  const uint8_t* start = block_->ub;
  if (claimed_ <= safe || std::none_of(start + safe, start + claimed_, is_written)) return;
  fault(
      "it uses SIMT and wrote past the first %zu bytes of UB, where a device has its cache. Call "
      "SetLocalMemorySize in the tiling function with the bytes that the kernel allocates",
      safe);
}

void Ub::require_room(const char* who) const {
  const size_t asked = block_->dynamic_ub_bytes;
  const bool spares_cache = uses_simt_ && !is_unsized_;
  if (spares_cache && claimed_ > pyacl::ub_size(asked)) {
    fault(
        "%s: the kernel uses SIMT, so its launch must ask for the %zu bytes of dynamic UB that it "
        "allocates, but it asked for %zu",
        who, claimed_, asked);
  }
  const size_t capacity = ub_capacity(block_->arch, spares_cache);
  const size_t dynamic = std::max(claimed_, asked);
  if (dynamic <= capacity && block_->static_ub_bytes <= capacity - dynamic) return;
  fault("%s: UB overflows. %zu bytes of __ubuf__ arrays and %zu dynamic bytes exceed the %zu %s",
        who, block_->static_ub_bytes, dynamic, capacity,
        spares_cache ? "that a kernel with SIMT may use" : "that it has");
}

void Ub::claim(size_t bytes, const char* who) {
  if (bytes <= claimed_) return;
  claimed_ = bytes;
  require_room(who);
  dirty_end_ = std::max(dirty_end_, block_->ub + bytes);
  if (block_->plain_ub_reads.bytes) block_->plain_ub_writes = {block_->ub, bytes};
}

void* Ub::static_array(const void* site, size_t bytes, size_t alignment, const char* name) {
  for (const Array& array : arrays_) {
    if (array.site == site) return array.start;
  }
  const size_t taken = block_->static_ub_bytes + std::max<size_t>(bytes, 1);
  block_->static_ub_bytes = pyacl::ub_size(taken, alignment);
  require_room(name);
  if (!has_annex_) dirty_arrays_ = block_->static_ub_bytes;
  uint8_t* start = has_annex_ ? place_in_annex(bytes) : end() - dirty_arrays_;
  notify(&Observer::on_ub_array, start, bytes, name);
  if (has_annex_) notify(&Observer::on_filled, start, pyacl::ub_size(bytes), false);
  return arrays_.emplace_back(Array{site, start}).start;
}

uint8_t* Ub::place_in_annex(size_t bytes) {
  const size_t gap = (kAnnexBytes - kMappedBytes - gap_bytes_) / kGapShare / kKiB * kKiB;
  gap_bytes_ += gap;
  uint8_t* start = annex() + kAnnexBytes - gap_bytes_ - block_->static_ub_bytes;
  // A load of a register may read past a short array.
  std::memset(start, pyacl::kUbPoison, pyacl::ub_size(bytes) + std::min(gap, kFence));
  return start;
}

size_t Ub::room_at(const volatile void* address) const {
  const auto room_in = [&](const uint8_t* start, size_t bytes) {
    const size_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(start);
    return offset < bytes ? bytes - offset : 0;
  };
  return room_in(block_->ub, block_->ub_bytes) + room_in(annex(), has_annex_ ? kAnnexBytes : 0);
}

void Ub::use_simt() {
  uses_simt_ = true;
  require_room("asc_vf_call");
}

void* Ub::dynamic_array() {
  has_dynamic_array_ = true;
  notify(&Observer::on_dynamic_ub);
  return block_->ub;
}

void Ub::note_write(const volatile void* address, size_t bytes) {
  uint8_t* const stop = static_cast<uint8_t*>(const_cast<void*>(address)) + bytes;
  if (stop > dirty_end_ && stop <= end() - dirty_arrays_) dirty_end_ = stop;
}

}  // namespace emu
