// The part of Simt that looks after polling loops, and after scalar code beside a vector function.
#include <algorithm>
#include <thread>
#include <utility>

#include "aicore/core.h"

namespace emu {
namespace {

// So many polls take much longer than giving way to other blocks does.
constexpr uint32_t kPollsPerBlockTurn = 64;

// A block that has only waited for so many turns sleeps between them, to leave the CPUs to others.
constexpr uint32_t kTurnsBeforeSleep = 256;
constexpr std::chrono::milliseconds kSleep{1};

bool is_waiting(const pyacl::Poll& poll) {
  return poll.loop >= pyacl::Loop::kWait && poll.is_repeated;
}

// It has been round a loop that changes nothing.
bool is_idle(const pyacl::Poll& poll) {
  return poll.loop == pyacl::Loop::kUbWait && poll.is_repeated;
}

}  // namespace

void Simt::give_way(const pyacl::Poll& poll) {
  Fiber& fiber = running_fiber("a polling loop");
  if (pyacl::innermost_warp_scope) pyacl::reach(poll.place);
  note_progress(fiber);
  fiber.poll = poll;
  shares_memory_ |= poll.loop != pyacl::Loop::kOpen;
  ++polling_;
  ++polls_;
  suspend(fiber, State::kPolling);
}

// Returns whether any may have got further.
bool Simt::release_polling() {
  bool has_moved = false;
  for (uint32_t thread = 0, left = polling_; left; ++thread) {
    const Fiber& fiber = fibers_[thread];
    if (fiber.state != State::kPolling) continue;
    --left;
    --polling_;
    resume(thread);
    has_moved |= fiber.state != State::kPolling || !is_idle(fiber.poll);
    if (fiber.state != State::kPolling || !is_waiting(fiber.poll)) vain_turns_ = 0;
  }
  return has_moved;
}

void Simt::give_way_to_blocks() {
  ++vain_turns_;
  if (++polling_turns_ < kPatience || polls_ < kPollsPerBlockTurn) return;
  polls_ = 0;
  const bool only_waits = vain_turns_ > kTurnsBeforeSleep;
  if (only_waits) std::this_thread::sleep_for(kSleep);
  this_core().polls().yield(only_waits);
}

void Simt::fault_on_endless_poll(const pyacl::Poll& poll) {
  pyacl::fault(
      "deadlock, so a device would hang. The loop at %s:%d waits for a change in UB, but all else "
      "in its block has returned or waits too. Write the value before waiting for this code",
      poll.file, poll.line);
}

void Simt::call(dim3 shape, pyacl::Entry entry, const void* closure) {
  join();
  start(shape, entry, closure);
  for (uint32_t turns = 0; is_busy() && turns < kPatience; turns += has_polled_) {
    if (take_turn()) continue;
    if (polling_) break;
    stall();
  }
  if (!is_busy() || has_failed_) return finish();
  leave_threads();
  hand_over();
  runs_beside_ = true;
  flags_behind_.clear();
  // This sends every access to UB through check_access, which joins if it must.
  plain_ub_reads_ = std::exchange(pyacl::this_block().plain_ub_reads, {});
  plain_ub_writes_ = std::exchange(pyacl::this_block().plain_ub_writes, {});
}

void Simt::hand_over() {
  if (shares_memory_) notify(&Observer::on_note, pyacl::Note::kPoll, nullptr);
}

void Simt::join() {
  if (!runs_beside_) return;
  hand_over();
  enter_threads();
  finish();
  runs_beside_ = false;
  pyacl::this_block().plain_ub_reads = plain_ub_reads_;
  pyacl::this_block().plain_ub_writes = plain_ub_writes_;
  for (const auto& [to, id] : flags_behind_) {
    notify(&Observer::on_pipe_event, pyacl::PipeEvent::kSet, pyacl::Pipe::kVector, to, id);
  }
}

void Simt::give_way_to_threads(const pyacl::Poll& poll) {
  bool has_hope = !is_idle(poll);
  if (runs_beside_) {
    shares_memory_ |= poll.loop != pyacl::Loop::kOpen;
    hand_over();
    enter_threads();
    has_hope |= take_turn() || list_outer_waits();
    if (!has_hope || has_failed_) finish();
    leave_threads();
    hand_over();
    if (!is_busy()) join();
  }
  if (!has_hope) fault_on_endless_poll(poll);
  if (!is_waiting(poll)) vain_turns_ = 0;
  ++polls_;
  give_way_to_blocks();
}

// The other blocks may be waiting for the vector function.
void Simt::run_until(const pyacl::Wait& wait) {
  while (runs_beside_ && !wait.is_over()) {
    hand_over();
    enter_threads();
    const bool has_moved = take_turn();
    if (has_failed_) finish();
    const size_t count = has_moved ? 0 : list_outer_waits();
    leave_threads();
    if (!is_busy()) return join();
    if (has_moved) {
      give_way_to_blocks();
    } else {
      outer_waits_[count] = wait;
      this_core().suspend_block(outer_waits_.data(), count + 1);
    }
  }
}

// A flag that pipe V is told to set after the function is set when that ends.
bool Simt::holds_back(pyacl::PipeEvent event, pyacl::Pipe from, pyacl::Pipe to, int id) {
  if (from == pyacl::Pipe::kAll) join();
  // Any pipe may acquire a token, so the function must end before pipe V releases one.
  if (event == pyacl::PipeEvent::kRelease && from == pyacl::Pipe::kVector) join();
  if (from != pyacl::Pipe::kVector || event > pyacl::PipeEvent::kWait) return false;
  const std::pair flag{to, id};
  if (event == pyacl::PipeEvent::kSet) {
    const Core::Uninterrupted guard(this_core());
    flags_behind_.push_back(flag);
    return true;
  }
  if (std::count(flags_behind_.begin(), flags_behind_.end(), flag)) join();
  return false;
}

}  // namespace emu
