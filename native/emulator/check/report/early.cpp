#include "check/report/early.h"

#include <cstdio>
#include <deque>
#include <thread>

#include "check/session.h"
#include "device/handles.h"
#include "device/scheduler.h"

namespace emu::check {
namespace {

constexpr std::chrono::seconds kPatience{3};

struct Waiting {
  struct Entry {
    Clock::time_point due;
    std::weak_ptr<const std::string> message;
  };

  std::deque<Entry> entries;  // A thread runs while there are any.
};

void print_when_due() {
  auto& entries = immortal<Waiting>().entries;
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(250))) {
    const LockedSession state;
    for (; !entries.empty(); entries.pop_front()) {
      const auto message = entries.front().message.lock();
      if (message && entries.front().due > Clock::now()) break;
      if (message) std::fprintf(stderr, "%s\n", message->c_str());
    }
    if (entries.empty()) return;
  }
}

}  // namespace

void show_if_slow(Run& run, const Finding& finding) {
  auto& message = run.early[{finding.rule, finding.line}];
  if (message) return;
  message = std::make_shared<std::string>(
      concat(run.name, " is still running. So far the checker has found:\n", finding.message()));
  auto& entries = immortal<Waiting>().entries;
  try {
    if (entries.empty()) start_thread("acl-check", print_when_due);
  } catch (const std::exception&) {
    return;  // The finding is reported when the kernel ends, as always.
  }
  entries.push_back({Clock::now() + kPatience, message});
}

}  // namespace emu::check
