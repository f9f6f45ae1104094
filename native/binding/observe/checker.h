// What the emulator's checker cannot see in ACL calls. CANN has no such table, and while the
// checker is off each hook costs one load.
#pragma once

#include <cstddef>
#include <vector>

#include "pyacl_emulator.h"

namespace pg {

struct Access;

inline const pyaclEmuChecker* checker = nullptr;
inline const volatile char kNeverChecking = 0;
inline const volatile char* checker_is_on = &kNeverChecking;

inline bool is_checking() { return __atomic_load_n(checker_is_on, __ATOMIC_RELAXED); }

// Sets some of the PYACL_EMU_ modes for this thread's calls in a scope.
class CheckerMode {
 public:
  explicit CheckerMode(uint32_t modes) {
    if (is_checking()) added_ = modes & ~checker->changeModes(modes, 0);
  }
  CheckerMode(const CheckerMode&) = delete;
  ~CheckerMode() {
    if (added_) checker->changeModes(0, added_);
  }

 private:
  uint32_t added_ = 0;
};

// Says who queues the work of a scope, and which views it may touch.
class CheckedSubmission {
 public:
  // An ordered stream leaves out the waits for work that we have seen to be over.
  CheckedSubmission(const std::vector<Access>& accesses, const char* label, bool is_ordered)
      : is_told_(is_checking()), mode_(PYACL_EMU_TRACKED | (is_ordered ? PYACL_EMU_INFORMED : 0)) {
    if (is_told_) tell(accesses, label);
  }
  CheckedSubmission(const CheckedSubmission&) = delete;
  ~CheckedSubmission() {
    if (is_told_) forget();
  }

 private:
  static void tell(const std::vector<Access>& accesses, const char* label);
  static void forget();

  const bool is_told_;
  const CheckerMode mode_;
};

}  // namespace pg
