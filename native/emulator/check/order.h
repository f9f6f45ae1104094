// The order between the blocks of a launch, as vector clocks.
//
// A block's accesses to GM fall into phases. One ends when the block sends or receives a signal,
// which is a meeting, or a flag in GM. A phase has a higher number than all that are over before
// it.
#pragma once

#include <array>
#include <map>
#include <mutex>

#include "check/clock.h"
#include "check/region.h"

namespace emu::check {

class Footprint;

// What a block knows to be over, from a phase on.
struct Knowledge {
  uint32_t phase;
  SharedClock over;  // Its lines are blocks.
};

// What the blocks of a launch share.
class LaunchOrder {
 public:
  // These are for when all blocks have ended.
  bool has_any() const { return !histories_.empty(); }
  bool orders(const Span& one, const Span& other) const;
  // Blocks may all clear the workspace of a meeting.
  bool is_meeting_place(const Span& span) const;
  void clear();

 private:
  friend class BlockOrder;
  using Key = std::pair<uintptr_t, uint32_t>;

  bool is_over_before(const Span& earlier, const Span& later) const;

  std::mutex mutex_;
  std::map<Key, Knowledge> signals_;  // With the highest phase that has sent each.
  std::map<int32_t, std::vector<Knowledge>> histories_;
  std::map<uintptr_t, size_t> meeting_places_;
};

class BlockOrder {
 public:
  explicit BlockOrder(Footprint& footprint) : footprint_(footprint) {}

  // Flags in GM count only if all blocks are alive at once, as they must be to wait for each other.
  void enter_block(LaunchOrder& launch, uint32_t block, bool has_flags);
  void leave_block();

  void send(const void* signal, uint32_t round);
  void receive(const void* signal, uint32_t round);
  void add_meeting_place(pyacl::Range place);

  // Call before noting a write. A scalar atomic alone is no reason to end a phase.
  void before_write(const void* address, bool is_scalar_atomic = false) {
    if (polled_count_) receive_polled();
    if (offered_ && offered_ != line_of(address)) close_offer();
    has_accessed_ = has_accessed_since_receiving_ = true;
    has_data_ |= !is_scalar_atomic;
  }
  void before_read() { has_accessed_ = has_accessed_since_receiving_ = true; }
  // The block writes what may be a flag: for certain, or by a store like any other.
  void raise_flag(const void* address);
  void offer_flag(const void* address);
  // It is about to read one. What it learns there counts from its next write on.
  void poll(const void* address);
  // Only a loop can wait for a flag. Elsewhere a read sees another block's write by luck.
  void enter_loop() { ++loops_; }
  void leave_loop() { --loops_; }
  bool is_in_loop() const { return loops_; }
  bool has_polled() const { return has_polled_; }
  void note_polling() { has_polled_ = true; }
  void read_flag(const void* address) {
    if (loops_) poll(address);
  }
  // For the cache line of an address, or for all if it is null.
  void flush(const void* address);
  void load(const void* address) {
    if (flushed_ == kAllLines || flushed_ == line_of(address)) read_flag(address);
  }
  // A block may also copy flags into UB, and look at them there.
  void fetch(const void* dst, const void* src, size_t bytes) {
    fetched_ = {dst, bytes <= kMostFetchedFlags ? bytes : 0};
    fetched_from_ = static_cast<const char*>(src);
  }
  void load_from_ub(const void* address) {
    if (!fetched_.holds(address, 1)) return;
    read_flag(fetched_from_ + (number_of(address) - number_of(fetched_.start)));
  }

  static constexpr size_t kMostFetchedFlags = 4096;  // In bytes.

 private:
  static constexpr uintptr_t kAllLines = UINTPTR_MAX;

  static uintptr_t line_of(const void* address) { return start_of_line(number_of(address)); }
  static LaunchOrder::Key flag_at(uintptr_t line) { return {line, UINT32_MAX - 1}; }
  void publish(LaunchOrder::Key key, bool includes_this_phase);
  void take_in(LaunchOrder::Key key);
  void receive_polled();
  void close_offer();
  void start_phase(uint32_t phase);

  Footprint& footprint_;
  LaunchOrder* launch_ = nullptr;
  uint32_t block_ = 0;
  bool has_flags_ = false;

  uint32_t phase_ = 0;
  bool has_accessed_ = false;  // In this phase.
  bool has_data_ = false;
  bool has_accessed_since_receiving_ = false;
  SharedClock known_;  // With its own earlier phases.
  std::vector<Knowledge> history_;

  uint32_t loops_ = 0;
  bool has_polled_ = false;
  std::array<uintptr_t, 64> polled_{};
  size_t polled_count_ = 0;
  uintptr_t flushed_ = 0;
  pyacl::Range fetched_{};
  const char* fetched_from_ = nullptr;
  uintptr_t offered_ = 0;
  uint32_t offers_ = 0;
};

}  // namespace emu::check
