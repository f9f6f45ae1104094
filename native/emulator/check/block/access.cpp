// The part of BlockCheck that sorts the accesses of API functions.
#include <cstring>
#include <string_view>
#include <utility>

#include "check/block/block.h"

namespace emu::check {
namespace {

// A copy of up to a cache line may be a flag for other blocks.
constexpr size_t kLargestFlag = 64;

// An atomic copy only passes values on, like any other.
bool uses_value(Access kind, Pipe pipe, std::string_view api) {
  if (kind != Access::kAtomic) return pipe == Pipe::kScalar && api == "GetValue";
  return pipe != Pipe::kMte3 && api != "asc_atomic_exch" && api != "AtomicExch";
}

bool is_swap(std::string_view api) {
  return api == "asc_atomic_cas" || api == "asc_atomic_exch" || api == "AtomicCas" ||
         api == "AtomicExch" || api == "asc_atomic_or";
}

bool is_fill(std::string_view api) {
  return api == "InitOutput" || api == "InitGlobalMemory" || api == "Fill";
}

}  // namespace

void BlockCheck::on_access(Space space, Access kind, Pipe pipe, const volatile void* pointer,
                           size_t bytes, const char* api) {
  const void* address = const_cast<const void*>(pointer);
  const bool is_in_its_space = (space == Space::kUb) == ub_.is_near(address);
  if (kind == Access::kReference && is_in_its_space) {
    std::rotate(references_.begin(), references_.begin() + 1, references_.end());
    references_[0] = address;
    if (space == Space::kUb) return map_.expose(ub_offset(address));
    // The emulator may fault before the element is used.
    if (!gm_.holds(address, 1)) {
      footprint_.access(Access::kRead, address, bytes, actor(__builtin_frame_address(0)));
    }
    return;
  }
  Actor who = actor(__builtin_frame_address(0));
  if (!is_in_its_space) {
    // The emulator faults, which says all if the operand never was in UB.
    const bool is_mixed_up = space == Space::kGm || footprint_.reaches(address) ||
                             footprint_.is_scratch(address) || number_of(address) <= UINT32_MAX;
    if (is_mixed_up) return;
    return report_ub_bounds({pipe, kind, api, who}, ub_offset(address), bytes, nullptr);
  }
  if (space == Space::kGm) return gm_access(kind, pipe, address, bytes, api, who);
  if (pipe == Pipe::kMte3) latest_source_ = in_ub(address, bytes) == bytes ? address : nullptr;
  ub_access({pipe, kind, api, who}, address, bytes);
  if (uses_value(kind, pipe, api)) {
    ub_load(who, address, bytes);
  } else if (kind == Access::kAtomic || (pipe == Pipe::kScalar && kind == Access::kWrite)) {
    on_filled(address, bytes, true);
  }
  if (kind == Access::kAtomic) counters_.on_atomic(address, false);
}

void BlockCheck::gm_access(Access kind, Pipe pipe, const void* address, size_t bytes,
                           const char* api, Actor who) {
  const bool is_scalar = pipe == Pipe::kScalar, writes = kind != Access::kRead;
  const bool is_update = kind == Access::kAtomic && pipe != Pipe::kMte3;
  const bool is_past_cache = std::exchange(bypasses_cache_, false) || (is_update && is_scalar);
  const bool needs_value = uses_value(kind, pipe, api) || (is_past_cache && !writes);
  const bool takes_ticket = is_update && !counters_.drops_next_result();
  if (writes) order_.before_write(address, is_update);
  if (is_update) peeks_.on_atomic(address, who);
  if (!writes) gm_read(address, bytes, pipe, who);
  who.is_filling = kind == Access::kWrite && is_fill(api);
  if (is_scalar && kind == Access::kWrite) {
    who.is_scalar = !is_past_cache;
    footprint_.store(address, bytes, who);
  } else if (Area* area = footprint_.access(kind, address, bytes, who); area && needs_value) {
    footprint_.require_written(*area, number_of(address), bytes, who);
  }
  if (pipe == Pipe::kMte2 || pipe == Pipe::kMte3) {
    const void* const source = std::exchange(latest_source_, nullptr);
    // The functions in which blocks meet order their own copies.
    if ((is_fill(api) || std::strstr(api, "opy")) && footprint_.reaches(address)) {
      hazards_.copy({pipe, kind, api, who}, address, bytes, source);
    }
  } else if (!is_past_cache || who.thread != kNobody) {
    scalar_access(kind, address, bytes, who, api);
  }
  if (takes_ticket && is_swap(api)) {
    locks_.on_swap(address, who.thread);
  } else if (writes && !takes_ticket) {
    locks_.on_write(address, who.thread);
  } else if (is_update) {
    locks_.on_read(address, who.thread);
  }
  if (is_update && !needs_value) on_filled(address, bytes, true);
  if (is_update) counters_.on_atomic(address, true);

  if (is_past_cache) {
    if (writes) order_.raise_flag(address);
    if (!writes) order_.read_flag(address);
    if (takes_ticket) order_.poll(address);
  } else if (writes && pipe != Pipe::kVector && bytes <= kLargestFlag) {
    order_.offer_flag(address);
  } else if (is_scalar) {
    order_.load(address);
  }
}

void BlockCheck::gm_read(const void* address, size_t bytes, Pipe pipe, Actor& who) {
  order_.before_read();
  peeks_.on_load(address, who);
  locks_.on_read(address, who.thread);
  latest_load_ = pipe == Pipe::kMte2 ? nullptr : address;
  const bool may_poll = who.thread == kNobody && order_.is_in_loop() &&
                        (pipe == Pipe::kScalar || bytes <= BlockOrder::kMostFetchedFlags);
  who.may_have_waited |= may_poll || counters_.is_count_of_blocks(address);
}

// An access to GM by a SIMT thread, or else through the scalar cache.
void BlockCheck::scalar_access(Access kind, const void* address, size_t bytes, const Actor& who,
                               const char* api) {
  if (style_ == pyacl::Style::kAicpu || !footprint_.reaches(address)) return;
  if (who.thread != kNobody) {
    if (style_ == pyacl::Style::kSimd)
      hazards_.thread({Pipe::kVector, kind, api, who}, address, bytes);
    return thread_access(kind, address, bytes, who);
  }
  if (!pipes_.is_in_vector_function())
    hazards_.scalar({Pipe::kScalar, kind, api, who}, address, bytes);
}

void BlockCheck::thread_access(Access kind, const void* address, size_t bytes, const Actor& who) {
  if (who.thread == kNobody || !threads_.is_watching()) return;
  const bool is_atomic = kind == Access::kAtomic;
  const bool gives_value = is_atomic ? !counters_.drops_next_result() : kind == Access::kRead;
  threads_.access(kind, address, bytes, who, gives_value && threads_.may_be_waiting(who.thread));
  if (is_atomic) threads_.send(who.thread);
  if (is_atomic && gives_value) threads_.receive(who.thread);
}

}  // namespace emu::check
