// Tells the address sanitizer about the SIMT threads' stack. Other builds have nothing to tell: to
// the thread sanitizer, a core with all its fibers is rightly one thread.
#pragma once

#include "aicore/mapping.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define PYACL_ADDRESS_SANITIZER
#endif
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(PYACL_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>

namespace emu {

class StackNotes {
 public:
  explicit StackNotes(const GuardedMapping& stack) : stack_(stack) {}

  // Call these on the core's own stack, around a fiber's turn.
  void enter() { own_ = switch_to({stack_.start(), stack_.size()}); }
  void leave() {
    switch_to(own_);
    own_ = {};
  }

  // After a long jump, which may have left a fiber and the core's frames down to `core_pointer`.
  void abandon(const void* core_pointer) {
    if (!own_.size) return;
    forget_frames(core_pointer, static_cast<const char*>(own_.bottom) + own_.size);
    forget_frames(stack_.start(), stack_.end());
    leave();
  }

  // Clears the poison between the variables of frames that are moved or left.
  static void forget_frames(const void* low, const void* high) {
    const auto bytes = static_cast<const char*>(high) - static_cast<const char*>(low);
    if (bytes > 0) __asan_unpoison_memory_region(low, bytes);
  }

 private:
  struct Bounds {
    const void* bottom;
    size_t size;
  };

  // The fibers share the core's fake stack, as they share a real one.
  static Bounds switch_to(Bounds next) {
    void* fake_stack = nullptr;
    Bounds previous{};
    __sanitizer_start_switch_fiber(&fake_stack, next.bottom, next.size);
    __sanitizer_finish_switch_fiber(fake_stack, &previous.bottom, &previous.size);
    return previous;
  }

  const GuardedMapping& stack_;
  Bounds own_{};
};

}  // namespace emu
#else
namespace emu {

struct StackNotes {
  explicit StackNotes(const GuardedMapping&) {}
  void enter() {}
  void leave() {}
  void abandon(const void*) {}
  static void forget_frames(const void*, const void*) {}
};

}  // namespace emu
#endif
