// The cache lines that a block has touched since its last barrier.
#pragma once

#include "aicore/mapping.h"
#include "check/spans.h"

namespace emu::check {

// The values lie side by side, and clearing costs nothing.
template <class Value, int kSizeBits>
class LineTable {
 public:
  static constexpr uint32_t kCapacity = 1 << (kSizeBits - 1);

  void clear() { count_ = 0; }

  // A new value starts as Value{}. Null if the line is new and `has_room` refuses it.
  template <class HasRoom>
  Value* find(uintptr_t line, HasRoom has_room) {
    auto* const slots = reinterpret_cast<uint32_t*>(slots_.start());
    auto* const entries = reinterpret_cast<Entry*>(entries_.start());
    // Neighbouring lines get neighbouring slots.
    const uint64_t start = (line / 1024 * 0x9e3779b97f4a7c15 >> 40) + line / kCacheLine;
    for (uint32_t slot = start % kSlots;; slot = (slot + 17) % kSlots) {
      const uint32_t place = slots[slot];
      if (place < count_ && entries[place].line == line) return &entries[place].value;
      if (place < count_ && entries[place].slot == slot) continue;
      if (count_ == kCapacity || !has_room()) return nullptr;
      slots[slot] = count_;
      return &(entries[count_++] = {line, slot, {}}).value;
    }
  }

 private:
  static constexpr uint32_t kSlots = 1 << kSizeBits;

  struct Entry {
    uintptr_t line;
    uint32_t slot;
    Value value;
  };

  GuardedMapping slots_{sizeof(uint32_t) * kSlots}, entries_{sizeof(Entry) * kCapacity};
  uint32_t count_ = 0;
};

}  // namespace emu::check
