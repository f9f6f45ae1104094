// All that the checker knows while it is on.
#pragma once

#include <set>

#include "check/hooks.h"
#include "check/report/file.h"
#include "check/report/suppressions.h"
#include "check/run.h"
#include "check/uploads.h"
#include "device/error.h"

namespace emu::check {

// One `with check()`, or the whole program. A finding goes to the innermost that began before its
// task.
struct Scope {
  uint64_t first_serial;  // Also its name.
  bool prints;
  Suppressions suppressions;
  std::vector<ReportFile> files;
  Findings findings;
};

struct Object {
  const char* kind;
  size_t bytes;
  Origin origin;
  uint64_t serial;
};

class Session {
 public:
  uint64_t next_serial() { return ++serial_; }

  // Both kinds of check also follow the environment, and the suppressions of those around them.
  uint64_t open_scope(bool prints, const std::vector<std::string>& suppress = {},
                      const char* report = nullptr);
  std::vector<Finding> close_scope(uint64_t scope, bool with_leaks);
  bool is_open() const { return !scopes_.empty(); }
  bool is_suppressed(const Finding& finding, uint64_t serial) {
    return is_open() && scope_of(serial).suppressions.covers(finding);
  }
  uint64_t number() const { return number_; }

  template <class Describe>
  void report(Rule rule, const std::string& key, uint64_t serial, Describe describe, int rank = 0,
              uint64_t count = 1) {
    if (!is_open()) return;
    scope_of(serial).findings.add(name_of(rule) + key, serial, rank, count, describe);
    has_news_ = true;
  }
  // A program may crash on the wrong numbers, so it hears of findings as soon as it could see them.
  void print_news();

  // Its lock comes after the scheduler's, and before that of Memory.
  std::recursive_mutex mutex;
  Regions regions;
  std::map<const void*, Object> objects;
  std::map<uint64_t, std::shared_ptr<Run>> unfinished;  // By serial.

  std::vector<std::shared_ptr<Timeline::Line>> lines;
  Uploads uploads;

  // What the program has waited for, and what the binding has seen by looking on its own account.
  // Whether it sees anything depends on timing, so that must not order the program's tasks.
  SharedClock awaited;
  SharedClock seen;
  std::vector<SharedClock> peeks;  // The latest of those looks at each stream.

  // After a race or a fault, timing decides which bytes are unwritten, here and wherever they go.
  std::map<uint64_t, uint64_t> unreliable;                  // From which submission on.
  std::set<std::pair<uint64_t, uint64_t>> unwritten_flows;  // To a region, from another.

 private:
  void forget();
  Scope& scope_of(uint64_t serial);
  bool is_reliable(const Finding& finding) const;
  void report_leaks(Scope& scope);

  std::vector<Scope> scopes_;
  uint64_t serial_ = 0;
  uint64_t number_ = 0;
  bool has_news_ = false;
};

Session& session();

template <class T, class Predicate>
void erase_if(std::vector<T>& items, Predicate is_obsolete) {
  items.erase(std::remove_if(items.begin(), items.end(), is_obsolete), items.end());
}

class LockedSession {
 public:
  Session& operator*() const { return session(); }
  Session* operator->() const { return &session(); }

 private:
  const std::lock_guard<std::recursive_mutex> lock_{session().mutex};
};

}  // namespace emu::check
