#include "aicore/simt.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "aicore/core.h"
#include "aicore/stack_switch.h"
#include "aicore/traps.h"

namespace pyacl {
PYACL_PER_CORE Threads simt_threads;
PYACL_PER_CORE Row* simt_row;
PYACL_PER_CORE WarpScope* innermost_warp_scope;
}  // namespace pyacl

namespace emu {
namespace {

using pyacl::fault;
using pyacl::innermost_warp_scope;
using pyacl::simt_threads;
using pyacl::builtins::blockDim;
using pyacl::builtins::threadIdx;

constexpr uint32_t kLanes = pyacl::builtins::warpSize;

// Growing allocates, which an interruption must not cut short.
template <class T>
void grow(std::vector<T>& items, size_t size) {
  if (items.size() >= size) return;
  const Core::Uninterrupted guard(this_core());
  items.resize(size);
}

}  // namespace

void Simt::run(dim3 shape, pyacl::Entry entry, const void* closure) {
  start(shape, entry, closure);
  finish();
}

// Runs each thread until it ends or has to wait.
void Simt::start(dim3 shape, pyacl::Entry entry, const void* closure) {
  this_core().ub().use_simt();
  count_ = shape.x * shape.y * shape.z;
  entry_ = entry;
  closure_ = closure;
  blockDim = shape;
  pyacl::simt_row = reinterpret_cast<pyacl::Row*>(row_.start());
  shares_memory_ = false;
  if (std::exchange(has_tiles_, false)) std::fill_n(tile_arrivals_, kTiles, 0);
  callers_scope_ = innermost_warp_scope;
  notify(&Observer::on_threads_start, count_);
  std::fill_n(pyacl::simt_row->progress, count_, pyacl::Progress::kRowIsFresh);
  warps_ = (count_ + kLanes - 1) / kLanes;
  started_warps_ = 0;
  const uint32_t block = pyacl::this_block().index;
  seed_ = this_core().kernel().seed_for(block);
  warp_order_.shuffle(warps_, seed_, block);
  simt_threads = {0, 0, count_};
  while (simt_threads.next < simt_threads.end || start_next_warp()) {
    innermost_warp_scope = nullptr;
    notes_.enter();
    emu_start_stack(&core_stack_pointer_, stack_.end(), fiber_main, this);
    notes_.leave();
    save_suspended();
  }
}

bool Simt::start_next_warp() {
  if (started_warps_ == warps_) return false;
  simt_threads.next = warp_order_[started_warps_++] * kLanes;
  if (!seed_) started_warps_ = warps_;
  simt_threads.end = seed_ ? std::min(simt_threads.next + kLanes, count_) : count_;
  return true;
}

void Simt::finish() {
  for (uint32_t turns_after_failure = 0; is_busy();) {
    if (!take_turn()) stall();
    if (!has_polled_) continue;
    if (has_failed_ && ++turns_after_failure > kPatience) break;
    give_way_to_blocks();
  }
  raise_failure();
  leave_threads();
}

void Simt::enter_threads() {
  callers_scope_ = innermost_warp_scope;
  simt_threads = {0, 0, count_};
}

void Simt::leave_threads() {
  simt_threads = {};
  innermost_warp_scope = callers_scope_;
}

void Simt::leave_block() {
  join();
  polling_turns_ = vain_turns_ = polls_ = 0;
}

void Simt::abandon() {
  for (Fiber& fiber : fibers_) fiber.state = State::kDone;
  waiting_ = at_barrier_ = at_warp_function_ = ahead_ = polling_ = polling_turns_ = polls_ = 0;
  has_failed_ = runs_beside_ = false;
  just_suspended_ = nullptr;
  simt_threads = {};
  innermost_warp_scope = nullptr;
}

// It never returns, so a sanitizer must not note its frame.
__attribute__((no_sanitize("address", "thread"))) void Simt::fiber_main(void* self) {
  Simt& simt = *static_cast<Simt*>(self);
  run_device_code(simt.entry_, simt.closure_);
  void* never_resumed;
  emu_switch_stack(&never_resumed, simt.core_stack_pointer_);
}

Simt::Fiber& Simt::running_fiber(const char* function) {
  if (!simt_threads.count) {
    fault("%s is for SIMT code: a __simt_vf__ function, or a kernel built with --enable-simt",
          function);
  }
  grow(fibers_, pyacl::kMostThreads);
  return fibers_[pyacl::index_in(blockDim, threadIdx)];
}

void Simt::wait_for(const pyacl::Wait& wait) {
  Fiber& fiber = running_fiber("a thread barrier");
  fiber.wait = wait;
  ++waiting_;
  suspend(fiber, State::kWaiting);
}

// The last to arrive is suspended too, so that the threads go on in order.
void Simt::wait_at_barrier(const char* file, int line) {
  if (simt_threads.count) notify(&Observer::on_thread_barrier, file, line, at_barrier_ == 0);
  barrier_file_ = file;
  barrier_line_ = line;
  const uint32_t target = barriers_passed_ + 1;
  if (++at_barrier_ == simt_threads.count) {
    at_barrier_ = 0;
    barriers_passed_ = target;
  }
  wait_for({&barriers_passed_, target, "at a thread barrier"});
}

// A tile's meetings use two sets of values by turns, as a thread may be one meeting ahead.
const uint64_t* Simt::exchange_in_tile(uint32_t threads, uint64_t value, const char* file,
                                       int line) {
  constexpr uint32_t kThreads = pyacl::kMostThreads, kSizes = 6;
  const uint32_t thread = &running_fiber("a thread_block_tile") - fibers_.data();
  grow(tile_values_, 2 * kSizes * kThreads);
  has_tiles_ = true;
  barrier_file_ = file;
  barrier_line_ = line;
  uint32_t& arrivals = tile_arrivals_[(kThreads + thread) / threads];
  const uint32_t earlier = arrivals++ / threads;
  uint64_t* values = &tile_values_[(2 * __builtin_ctz(threads / 64) + earlier % 2) * kThreads];
  values[thread] = value;
  if (arrivals % threads == 0)
    notify(&Observer::on_tile_meeting, thread / threads * threads, threads);
  wait_for({&arrivals, (earlier + 1) * threads, "for its tile"});
  return values + thread / threads * threads;
}

void Simt::note_progress(Fiber& fiber) {
  size_t depth = 0;
  for (auto* scope = innermost_warp_scope; scope; scope = scope->outer) ++depth;
  grow(fiber.progress, depth);
  fiber.progress.resize(depth);
  for (auto* scope = innermost_warp_scope; scope; scope = scope->outer) {
    fiber.progress[--depth] = uint64_t{scope->round} << 32 | scope->place;
  }
}

const pyacl::Warp& Simt::exchange(uint64_t value) {
  Fiber& fiber = running_fiber("a warp function");
  note_progress(fiber);
  fiber.value = value;
  ++at_warp_function_;
  suspend(fiber, State::kAtWarpFunction);
  return warp_;
}

void Simt::let_lanes_catch_up() {
  Fiber& fiber = running_fiber("an observer");
  ++ahead_;
  suspend(fiber, State::kAhead);
}

void Simt::release_those_ahead() {
  for (uint32_t turn = 0; turn < warps_ * kLanes; ++turn) {
    const uint32_t thread = warp_order_[turn / kLanes] * kLanes + turn % kLanes;
    if (fibers_[thread].state != State::kAhead) continue;
    --ahead_;
    resume(thread);
  }
}

void Simt::fail(const char* reason) {
  if (!std::exchange(has_failed_, true) ||
      pyacl::index_in(blockDim, threadIdx) < pyacl::index_in(blockDim, failure_.thread)) {
    failure_.thread = threadIdx;
    std::snprintf(failure_.reason, sizeof failure_.reason, "%s", reason);
  }
  StackNotes::forget_frames(stack_.start(), stack_.end());
  emu_switch_stack(&abandoned_stack_pointer_, core_stack_pointer_);
  __builtin_unreachable();
}

void Simt::raise_failure() {
  if (has_failed_) fault("%s", failure_.reason);
}

void Simt::suspend(Fiber& fiber, State state) {
  fiber.state = state;
  fiber.scope = innermost_warp_scope;
  just_suspended_ = &fiber;
  emu_switch_stack(&fiber.stack_pointer, core_stack_pointer_);
}

void Simt::save_suspended() {
  Fiber* const fiber = std::exchange(just_suspended_, nullptr);
  if (!fiber) return;
  const size_t used = stack_.end() - static_cast<uint8_t*>(fiber->stack_pointer);
  grow(fiber->stack, used);
  StackNotes::forget_frames(fiber->stack_pointer, stack_.end());
  std::memcpy(fiber->stack.data(), fiber->stack_pointer, used);
}

void Simt::resume(uint32_t thread) {
  Fiber& fiber = fibers_[thread];
  fiber.state = State::kDone;
  threadIdx = pyacl::position_in(blockDim, thread);
  innermost_warp_scope = fiber.scope;
  const size_t used = stack_.end() - static_cast<uint8_t*>(fiber.stack_pointer);
  std::memcpy(fiber.stack_pointer, fiber.stack.data(), used);
  notes_.enter();
  emu_switch_stack(&core_stack_pointer_, fiber.stack_pointer);
  notes_.leave();
  save_suspended();
}

// Lets each thread go on that can. Returns whether any may have got further.
bool Simt::take_turn() {
  bool has_moved = ahead_;
  if (ahead_) release_those_ahead();
  for (uint32_t turn = 0; at_warp_function_ && turn < warps_; ++turn) {
    while (release_lanes(warp_order_[turn] * kLanes)) has_moved = true;
  }
  if (waiting_) has_moved |= release_waiting();
  if (has_moved) vain_turns_ = 0;
  has_polled_ = polling_ > 0;
  if (polling_) has_moved |= release_polling();
  return has_moved;
}

// Lets those lanes of a warp go on that are furthest behind. Returns whether there were any.
bool Simt::release_lanes(uint32_t first) {
  const Fiber* hindmost = nullptr;
  uint32_t active = 0;
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    const Fiber& fiber = fibers_[first + lane];
    if (fiber.state == State::kAhead) return false;
    if (fiber.state != State::kAtWarpFunction) continue;
    warp_.values[lane] = fiber.value;
    if (hindmost && fiber.progress == hindmost->progress) {
      active |= 1u << lane;
    } else if (!hindmost || fiber.progress < hindmost->progress) {
      hindmost = &fiber;
      active = 1u << lane;
    }
  }
  // A lane that polls may still come to the same place.
  for (uint32_t lane = 0; polling_ && hindmost && lane < kLanes; ++lane) {
    const Fiber& fiber = fibers_[first + lane];
    if (fiber.state == State::kPolling && fiber.progress <= hindmost->progress) return false;
  }
  warp_.active = active;
  if (active) notify(&Observer::on_warp_meeting, first / kLanes);
  at_warp_function_ -= __builtin_popcount(active);
  for (uint32_t left = active; left; left &= left - 1) {
    warp_.lane = __builtin_ctz(left);
    resume(first + warp_.lane);
  }
  return active != 0;
}

// Lets the threads go on whose waits are over. Returns whether there were any.
bool Simt::release_waiting() {
  bool has_released = false;
  for (uint32_t turn = 0; turn < warps_ * kLanes; ++turn) {
    const uint32_t thread = warp_order_[turn / kLanes] * kLanes + turn % kLanes;
    const Fiber& fiber = fibers_[thread];
    if (fiber.state != State::kWaiting || !fiber.wait.is_over()) continue;
    --waiting_;
    has_released = true;
    resume(thread);
  }
  return has_released;
}

size_t Simt::list_outer_waits() {
  grow(outer_waits_, waiting_ + 1);
  const pyacl::Range own{this, sizeof *this};
  size_t count = 0;
  for (uint32_t thread = 0; thread < count_; ++thread) {
    const Fiber& fiber = fibers_[thread];
    if (fiber.state != State::kWaiting || own.holds(fiber.wait.counter, 1)) continue;
    if (count == 0) threadIdx = pyacl::position_in(blockDim, thread);  // A fault names it.
    outer_waits_[count++] = fiber.wait;
  }
  return count;
}

// No thread can get further, so only another block can help.
void Simt::stall() {
  raise_failure();
  if (const size_t count = list_outer_waits()) {
    return this_core().suspend_block(outer_waits_.data(), count);
  }
  if (!polling_) fault_on_missed_barrier();
  uint32_t thread = 0;
  while (fibers_[thread].state != State::kPolling) ++thread;
  threadIdx = pyacl::position_in(blockDim, thread);
  fault_on_endless_poll(fibers_[thread].poll);
}

void Simt::fault_on_missed_barrier() {
  uint32_t absent = 0;
  while (absent < count_ && fibers_[absent].state == State::kWaiting) ++absent;
  if (!at_barrier_ || absent == count_) {
    fault(
        "threads wait for ever for the rest of their thread_block_tile; the last to arrive is at "
        "%s:%d. A device would hang: every thread of a tile must make the same calls",
        barrier_file_, barrier_line_);
  }
  threadIdx = pyacl::position_in(blockDim, absent);
  notify(&Observer::on_missed_barrier, at_barrier_);
  fault(
      "it returned without reaching the barrier at %s:%d, where %u of the block's %u threads "
      "wait. A device would hang: every thread must reach every barrier",
      barrier_file_, barrier_line_, at_barrier_, simt_threads.count);
}

}  // namespace emu
