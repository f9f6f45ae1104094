// Follows tasks through their streams: what each can reach, and what is over before it starts.
#include <algorithm>
#include <cstring>

#include "aicore/kernel.h"
#include "check/footprint.h"
#include "check/races.h"
#include "check/verdict.h"
#include "device/handles.h"

namespace emu::check {
namespace {

std::shared_ptr<Timeline::Line> free_line() {
  static uint64_t last = kHostLine;
  const LockedSession state;
  for (const auto& line : state->lines) {
    const bool is_over = !line->last_work || state->awaited.covers({line->id, line->last_work});
    if (line.use_count() > 1 || !is_over) continue;
    line->start = line->end;
    return line;
  }
  return state->lines.emplace_back(std::make_shared<Timeline::Line>(Timeline::Line{++last}));
}

Moment moment_of(Stream& stream, uint64_t position) {
  auto& line = stream.timeline.line;
  if (!line) line = free_line();
  line->end = std::max(line->end, line->start + position);
  return {line->id, line->start + position};
}

Moment moment_of_work(Stream& stream, uint64_t position) {
  const Moment moment = moment_of(stream, position);
  stream.timeline.line->last_work = moment.number;
  return moment;
}

// Returns whether the address leads to a region.
bool add_to_reach(Session& state, Run& run, uintptr_t address) {
  const auto region = state.regions.find(address, run.serial);
  if (!region) return false;
  const auto is_in_it = [&](const Area& area) { return area.region == region; };
  if (std::any_of(run.reach.begin(), run.reach.end(), is_in_it)) return true;
  for (Area& area : areas_of(region, *run.origin)) run.reach.push_back(std::move(area));
  return true;
}

// Pointers may hide in integers and packed structs, so every value among the arguments counts.
void scan_arguments(Session& state, Run& run, const Kernel& kernel) {
  const auto* bytes = static_cast<const char*>(kernel.arguments());
  for (size_t at = 0; at + sizeof(uintptr_t) <= kernel.argument_bytes(); ++at) {
    uintptr_t value;
    std::memcpy(&value, bytes + at, sizeof value);
    if (value <= UINT32_MAX || value >> 48) continue;
    if (!add_to_reach(state, run, value)) add_to_reach(state, run, value - 1);
  }
}

// A check that cannot see a kernel must not pass.
void find_instrumented_entry(Session& state, Run& run, const Kernel& kernel) {
  run.instrumented = instrumented_entry_of(kernel.entry());
  const char* failure = instrumenting_failure(kernel.entry());
  if (run.instrumented && !failure) return;
  state.report(Rule::kUncheckedKernel, run.name, run.serial, [&] {
    Finding finding = run.blame(Rule::kUncheckedKernel);
    finding.summary = concat("the accesses of ", run.name, " cannot be checked, because ",
                             failure ? failure : "its library has no instrumented build of it");
    if (run.origin->line()) finding.parties = {"queued" + run.origin->at()};
    finding.remedy = "compile it again. If that fails too, the compiler's warning says why";
    return finding;
  });
}

std::shared_ptr<Run> new_run(Session& state, const Work& work, Moment moment, uint64_t serial) {
  const auto run = std::make_shared<Run>();
  run->name = work.name();
  run->origin = work.origin ? work.origin : std::make_shared<Origin>();
  run->session = state.number();
  run->serial = serial;
  run->moment = moment;
  for (const auto& allocation : work.held_memory()) {
    if (allocation) add_to_reach(state, *run, number_of(allocation->start));
  }
  for (Area& area : run->reach) {
    Region& region = *area.region;
    // A graph's task comes here late, and is doomed if its memory has been freed since the launch.
    if (region.release && region.release->serial > serial) {
      report_use_after(state, *run, {}, area, "is given");
    }
    area.is_held = true;
    if (region.release) continue;
    erase_if(region.holders, [&](const auto& holder) {
      return holder->moment.line == moment.line || state.awaited.covers(holder->moment);
    });
    region.holders.push_back(run);
  }
  if (run->name.rfind("aclnn", 0) == 0) run->unit = Run::Unit::kAiCore;
  if (const auto* kernel = dynamic_cast<const Kernel*>(&work)) {
    const bool is_aicpu = kernel->call().info.style == pyacl::Style::kAicpu;
    run->unit = is_aicpu ? Run::Unit::kAicpu : Run::Unit::kAiCore;
    run->hints = kernel->hints;
    scan_arguments(state, *run, *kernel);
    find_instrumented_entry(state, *run, *kernel);
  }
  return run;
}

// An operator's workspace holds leftovers, whatever an earlier call has written there.
void forget_workspace(const Run& run, const Work& work) {
  const auto* kernel = dynamic_cast<const Kernel*>(&work);
  for (const Area& area : run.reach) {
    if (!kernel || !kernel->call().is_operator || area.name != "workspace") continue;
    area.region->marks.set_unwritten(area.begin - area.region->begin, area.end - area.begin);
  }
}

// Before its own copy the binding waits for the memory's users, unless it has seen them finish.
void count_skipped_waits(Session& state, const Run& copy) {
  for (const Area& area : copy.reach) {
    const bool is_overwritten = area.name.rfind("dst", 0) == 0;
    for (const Use& use : area.region->uses) {
      const bool is_obstacle = is_overwritten || use.kind != Access::kRead;
      if (!is_obstacle || state.awaited.covers(use.moment)) continue;
      for (const SharedClock& peek : state.peeks) {
        if (peek.covers(use.moment)) state.awaited.join(peek);
      }
    }
  }
}

}  // namespace

void expect(const char* user, const char* name, const void* address, size_t bytes) {
  auto& arguments = this_caller().arguments;
  arguments.push_back({name, address, bytes});
  if (!bytes || !memory().is_reserved(address)) return;
  // Work that the emulator refuses or dooms is never traced.
  const auto allocation = memory().holder(address);
  if (allocation && bytes <= number_of(allocation->start) + allocation->size - number_of(address))
    return;
  const LockedSession state;
  const auto run = std::make_shared<Run>();
  Origin origin = current_origin();
  origin.arguments = {arguments.back()};
  run->name = user;
  run->origin = std::make_shared<Origin>(std::move(origin));
  run->serial = state->next_serial();
  if (add_to_reach(*state, *run, number_of(address)) && run->reach[0].region->release) {
    report_use_after(*state, *run, {}, run->reach[0], "is given");
  } else {
    const auto footprint = std::make_unique<Footprint>();
    footprint->start(*run);
    const std::string_view role = name;
    const bool writes = role == "dst" || role == "out" || role == "workspace";
    footprint->access(writes ? Access::kWrite : Access::kRead, address, bytes, {});
    footprint->hand_in();
    file_findings(*state, *run);
  }
  state->print_news();
}

void note_origin(Work& work) {
  Origin origin = current_origin();
  const auto* kernel = dynamic_cast<const Kernel*>(&work);
  // An AI CPU kernel, or an operator's, is queued by its caller and not from its own first line.
  origin.is_launch =
      kernel && kernel->call().info.style != pyacl::Style::kAicpu && !GeneratedApiCall::caller();
  origin.arguments = std::exchange(this_caller().arguments, {});
  // The descriptors of other work say exactly what it may touch.
  if (!kernel) origin.views.clear();
  work.origin = std::make_shared<Origin>(std::move(origin));
}

void submitted(Stream& stream, Work* work) {
  const LockedSession state;
  std::shared_ptr<Run> run;
  if (work) {
    run = new_run(*state, *work, moment_of_work(stream, stream.submitted() + 1),
                  state->next_serial());
    run->stream = stream.id;
    run->host = state->awaited;
    state->unfinished[run->serial] = run;
    state->uploads.note(*state, run, work->upload());
  }
  const bool is_informed = this_caller().modes & PYACL_EMU_INFORMED;
  stream.timeline.submissions.push_back(
      {stream.submitted(), is_informed ? state->seen : state->awaited, run});
}

void reached(Stream& stream, bool cancelled) {
  Timeline& timeline = stream.timeline;
  auto& submissions = timeline.submissions;
  std::shared_ptr<Run> run;
  for (; !submissions.empty() && submissions[0].position <= stream.completed;
       submissions.pop_front()) {
    timeline.after.join(submissions[0].host);
    run = submissions[0].position == stream.completed ? submissions[0].run : nullptr;
  }
  const Task& task = stream.queue.front();
  if (const auto* gate = std::get_if<Gate>(&task); gate && (*gate)->is_set) {
    timeline.after.join((*gate)->progress);
  }
  const auto* work = std::get_if<std::shared_ptr<Work>>(&task);
  const auto launch = stream.launcher ? stream.launcher->timeline.running : nullptr;
  if (launch) timeline.after.join(launch->after);
  if (!work) return;
  if (launch) {
    const LockedSession state;
    run = new_run(*state, **work, moment_of_work(stream, stream.completed + 1), launch->serial);
    run->stream = launch->stream;
    run->graph_launch = launch->origin;
    if (!(*work)->upload()) state->uploads.note(*state, run, nullptr);
  }
  if (!run) return;
  run->after = progress_of(stream);
  timeline.running = run;
  (*work)->checked_run = run.get();
  if (!cancelled) return forget_workspace(*run, **work);
  (*work)->checked_run = nullptr;
  if (!launch) LockedSession()->unfinished.erase(run->serial);
  std::exchange(timeline.running, nullptr)->reach = {};
}

void completed(Stream& stream, Work& work, bool failed) {
  work.checked_run = nullptr;
  const auto run = std::exchange(stream.timeline.running, nullptr);
  judge(run, work, failed);
  if (!stream.launcher) return;
  stream.launcher->timeline.after.join(run->after);
  stream.launcher->timeline.after.join(SharedClock(run->moment));
}

SharedClock progress_of(Stream& stream) {
  SharedClock progress = stream.timeline.after;
  progress.join(SharedClock(moment_of(stream, stream.completed)));
  return progress;
}

void observed(const SharedClock& progress) {
  const LockedSession state;
  state->seen.join(progress);
  if (this_caller().modes & PYACL_EMU_PEEK) {
    erase_if(state->peeks, [&](const SharedClock& peek) {
      return progress.covers(peek) || state->awaited.covers(peek);
    });
    state->peeks.push_back(progress);
  } else {
    state->awaited.join(progress);
    state->uploads.compare_awaited(*state);
  }
  state->print_news();
}

void announced(Stream& stream) {
  const LockedSession state;
  for (SharedClock* clock : {&state->awaited, &state->seen}) clock->join(progress_of(stream));
}

void callback_queued() { LockedSession()->uploads.give_up(); }

void ran_on_host(Work& work) {
  if (this_caller().modes & PYACL_EMU_PEEK) return;  // The binding reads memory of its own.
  note_origin(work);
  const LockedSession state;
  const uint64_t serial = state->next_serial();
  const auto run = new_run(*state, work, {kHostLine, serial}, serial);
  run->name = "a synchronous copy";
  if (run->origin->is_from_binding) count_skipped_waits(*state, *run);
  state->uploads.compare_awaited(*state);
  if (!work.upload()) state->uploads.note(*state, run, nullptr);
  run->after = state->awaited;
  judge(run, work, false);
  for (SharedClock* clock : {&state->awaited, &state->seen}) clock->join(SharedClock(run->moment));
  state->print_news();
}

}  // namespace emu::check
