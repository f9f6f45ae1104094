// The checker's controls, and PYACL_GATHER_CHECK.
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "abi/guard.h"
#include "check/session.h"
#include "device/handles.h"
#include "device/settings.h"

using namespace emu;
using namespace emu::check;
using abi::non_null;

namespace {

// How long the end of the process waits for work that nobody has waited for.
constexpr auto kExitPatience = std::chrono::seconds(5);

constexpr int kBadSetting = 2;

std::atomic<void (*)()> list_arrays{nullptr};

// The binding waits for its own work, since it knows which streams it has given up on.
bool wait_for_foreign_work(Clock::time_point deadline) {
  const auto is_over = [] {
    const LockedSession state;
    const auto is_ours = [](const auto& entry) { return entry.second->origin->is_tracked; };
    return scheduler().is_idle() ||
           std::all_of(state->unfinished.begin(), state->unfinished.end(), is_ours);
  };
  Lock lock = scheduler().lock();
  return scheduler().wait(lock, is_over, deadline);
}

void append_fields(std::string& report, const Finding& finding) {
  const Line nowhere{"", 0};
  const Line& line = finding.line ? *finding.line : nowhere;
  for (const std::string& field : {concat(name_of(finding.rule)), finding.message(), finding.kernel,
                                   line.file, concat(line.number), concat(finding.block),
                                   concat(finding.thread), concat(finding.count)}) {
    report.append(field.c_str(), field.size() + 1);
  }
}

struct WholeProgram {
  WholeProgram() {
    if (!checks_whole_program()) return;
    try {
      scope = LockedSession()->open_scope(true);
    } catch (const Error& error) {
      std::fprintf(stderr, "%s\n", error.text.c_str());
      _exit(kBadSetting);
    }
    // This library loads before the program's static objects are made, so it runs after their end.
    on_exit([](int status, void* self) { static_cast<WholeProgram*>(self)->finish(status); }, this);
  }

  void finish(int status) const {
    if (getpid() != process) return;
    if (!in_callback) wait_for_foreign_work(Clock::now() + kExitPatience);
    // A program that gives up is not expected to tidy up.
    const std::vector<Finding> findings = LockedSession()->close_scope(scope, status == 0);
    if (findings.empty()) return;
    std::fflush(nullptr);
    uint64_t count = 0;
    for (const Finding& finding : findings) {
      if (!finding.was_printed) std::fprintf(stderr, "%s\n", finding.message().c_str());
      count += finding.count;
    }
    const std::string repeats =
        count > findings.size() ? concat(", seen ", count, " times in all") : "";
    std::fprintf(stderr, "PYACL_GATHER_CHECK: %s%s\n", counted(findings.size(), "finding").c_str(),
                 repeats.c_str());
    // The C library runs the remaining handlers, and takes the last status.
    if (status == 0) std::exit(EXIT_FAILURE);
  }

  uint64_t scope = 0;
  const pid_t process = getpid();
} whole_program;

}  // namespace

aclError pyaclEmuBeginCheck(const char* const* suppress, size_t count, const char* report,
                            uint64_t* check) {
  return abi::guarded(__func__, [&] {
    non_null(check, "check");
    if (count) non_null(suppress, "suppress");
    const bool was_on = is_on();
    *check = LockedSession()->open_scope(false, {suppress, suppress + count}, report);
    if (const auto list = list_arrays.load(); list && !was_on) list();
  });
}

aclError pyaclEmuAwaitCheckedWork(int32_t timeout_ms, int* is_over) {
  return abi::guarded(__func__, [&] {
    *non_null(is_over, "isOver") =
        wait_for_foreign_work(Clock::now() + std::chrono::milliseconds(timeout_ms));
  });
}

aclError pyaclEmuEndCheck(uint64_t check, int with_leaks, const char** report, size_t* bytes) {
  return abi::guarded(__func__, [&] {
    struct HandedOut : std::string {};
    std::string& text = per_thread<HandedOut>();
    non_null(report, "report");
    non_null(bytes, "bytes");
    text.clear();
    for (const Finding& finding : LockedSession()->close_scope(check, with_leaks))
      append_fields(text, finding);
    *report = text.data();
    *bytes = text.size();
  });
}

const pyaclEmuChecker* pyaclEmuGetChecker() {
  static_assert(sizeof is_checking == 1);
  // Only a lack of memory could make these throw.
  static const pyaclEmuChecker table = {
      reinterpret_cast<const volatile char*>(&is_checking),
      [](void (*list)()) noexcept {
        list_arrays = list;
        set_binding(reinterpret_cast<const void*>(list));
      },
      [](const void* start, size_t bytes, int is_written) noexcept {
        lent(start, bytes, is_written);
      },
      [](const void* start, int is_in_use) noexcept { taken_back(start, is_in_use); },
      [](const char* file, int line, size_t item_size) noexcept {
        this_caller().line = file ? line_at(file, line) : nullptr;
        this_caller().item_size = item_size;
      },
      [](const pyaclEmuRange* views, size_t count) noexcept { declared(views, count); },
      [](uint32_t set, uint32_t cleared) noexcept {
        uint32_t& modes = this_caller().modes;
        return std::exchange(modes, (modes & ~cleared) | set);
      },
      [](void* start, size_t bytes) noexcept { std::memset(start, kPoison, bytes); },
  };
  return &table;
}
