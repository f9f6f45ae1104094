// What the rewriter adds to a loop that may be waiting for memory to change.
#pragma once

#include "pyacl/builtins.h"

namespace pyacl {

// What the text of a loop says about it. Each kind is a case of one before it.
enum class Loop : uint8_t {
  kOpen,      // No counter bounds it.
  kShared,    // It reads volatile memory, or uses an atomic.
  kLockstep,  // It also has a warp function, so its lanes must read the same values.
  kWait,      // It does nothing but test its condition.
  kUbWait,    // That reads only UB, which only its own block can change.
};

struct Poll {
  Loop loop;
  bool is_repeated;  // Whether this run of the loop has given way before.
  uint32_t place;    // As in WarpScope.
  const char* file;
  int line;
};

// Lets the block's other threads, its scalar code and other blocks run. Host code just goes on.
[[gnu::cold]] void give_way(Poll poll);

// Waits for the lanes of the warp that are further behind. Other code just goes on.
void keep_step(uint32_t place);

// Counts rounds and not time, so that the threads of a block take the same turns on every run.
template <Loop kLoop, uint32_t kPlace>
class Polling {
 public:
  constexpr Polling() {
    if (!kIsInstrumented || __builtin_is_constant_evaluated()) return;
    tell_observers(Note::kLoopStart);
    if (kLoop != Loop::kOpen) tell_observers(Note::kSharedLoop);
  }

  constexpr void next_round(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    if (__builtin_is_constant_evaluated()) return;
    if (++rounds_ % kTurn == 0) give_way({kLoop, rounds_ > kTurn, kPlace, file, line});
    if (kLoop == Loop::kLockstep) keep_step(kPlace);
  }

 private:
  static constexpr uint32_t kTurn = kLoop == Loop::kOpen ? 256 : kLoop == Loop::kLockstep ? 2 : 32;
  uint64_t rounds_ = 0;
};

}  // namespace pyacl

// The cleanup function of a Polling. A destructor would keep a lambda from being constant.
constexpr void pyacl_leave_loop(const void*) {
  if (pyacl::kIsInstrumented && !__builtin_is_constant_evaluated()) {
    pyacl::tell_observers(pyacl::Note::kLoopEnd);
  }
}
