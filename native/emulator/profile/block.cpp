#include "profile/block.h"

#include "device/memory.h"
#include "profile/session.h"
#include "pyacl/annotations.h"

namespace emu::profile {
namespace {

constexpr size_t kWidestThreadAccess = 8;

// A device moves a type in pieces as wide as its alignment. The instrumented build says only that
// this is less than the size, so the next lower one is assumed.
uint32_t pieces_of(size_t bytes, bool is_loosely_aligned) {
  size_t width = std::min(bytes & -bytes, kWidestThreadAccess);
  if (is_loosely_aligned && bytes <= 2 * kWidestThreadAccess) width = std::min(width, bytes / 2);
  return bytes / std::max<size_t>(width, 1);
}

uint32_t running_thread() {
  return pyacl::index_in(pyacl::builtins::blockDim, pyacl::builtins::threadIdx);
}

}  // namespace

BlockProfiler::BlockProfiler(Core& core)
    : core_(core),
      gm_{memory().device_range().start, memory().device_range().size},
      stacks_{core.simt().stack(), check::own_stack()} {}

void BlockProfiler::on_block_start(Kernel& kernel, pyacl::Block& block) {
  launch_ = launch_of(kernel);
  block_ = &block;
  std::copy(stacks_.begin(), stacks_.end(), block.stacks);
  user_lines_.forget_unless_for(kernel.number);
  clocks_.enter_block(block.index == 0 ? &launch_->slices : nullptr);
  traffic_.enter_block(launch_->traffic, launch_->l2_bytes / launch_->active_cores);
  warps_.emplace(lines_, traffic_);
  instruction_.reset();
  operations_ = operations_before_ = pyacl::operations_done;
  ub_end_ = most_threads_ = next_repeats_ = 0;
  is_in_vector_function_ = drops_result_ = is_loosely_aligned_ = false;
  written_ = {};
}

void BlockProfiler::on_block_end(const BlockEnd&) {
  catch_up(nullptr);
  traffic_.leave_block();
  hand_in();
  lines_.clear();
  waits_.clear();
  atomics_ = {};
  instructions_ = {};
  launch_.reset();
}

void BlockProfiler::hand_in() {
  BlockProfile& own = launch_->blocks[block_->index];
  own.time = clocks_.done(Pipe::kAll);
  own.ub_peak_bytes = block_->static_ub_bytes +
                      std::max<size_t>({ub_end_, core_.ub().claimed(), block_->dynamic_ub_bytes});
  const std::lock_guard lock(launch_->mutex);
  for (const auto& [line, profile] : lines_) {
    own.counters.add(profile.counters);
    launch_->lines[line].add(profile);
  }
  for (const auto& [flag, waits] : waits_) {
    launch_->waits[flag].count += waits.count;
    launch_->waits[flag].waiting_ps += waits.waiting_ps;
  }
  for (size_t i = 0; i < instructions_.size(); ++i) {
    launch_->instructions[i].calls += instructions_[i].calls;
    launch_->instructions[i].elements += instructions_[i].elements;
  }
  for (const auto& [address, atomics] : atomics_) launch_->atomics[address].add(atomics);
  launch_->operations += operations_ - operations_before_;
  launch_->most_threads = std::max(launch_->most_threads, most_threads_);
  for (int pipe = 0; pipe < kPipes; ++pipe) {
    for (size_t cost = 0; cost < kCostCount; ++cost) {
      launch_->busy[pipe][cost] += std::llround(16 * clocks_.busy(Pipe(pipe)).amounts[cost]);
    }
  }
}

LineProfile& BlockProfiler::profile_of(const Line* line) {
  const Core::Uninterrupted guard(core_);
  return lines_[line];
}

void BlockProfiler::work(Pipe pipe, const Time& time, const Line* line, const Time* latency) {
  const double before = clocks_.busy(pipe).ns;
  clocks_.work(pipe, time, line, latency);
  profile_of(line).busy_ps[int(pipe)] += LineProfile::picoseconds(clocks_.busy(pipe).ns - before);
}

void BlockProfiler::work(Pipe pipe, Cost cost, double amount, const Line* line) {
  Time time;
  time.add(launch_->costs, cost, amount);
  work(pipe, time, line);
}

void BlockProfiler::catch_up(const Line* line) {
  if (instruction_) finish_instruction();
  const uint64_t operations =
      pyacl::operations_done - std::exchange(operations_, pyacl::operations_done);
  if (warps().has_work())
    return clocks_.work(Pipe::kVector, warps().take_time(operations), threads_line_);
  // A vector function's loops and addresses are the hardware's.
  if (operations && !is_in_vector_function_)
    work(Pipe::kScalar, Cost::scalar_operation, operations, line);
}

void BlockProfiler::on_access(pyacl::Space space, Access kind, Pipe pipe,
                              const volatile void* pointer, size_t bytes, const char*) {
  if (kind == Access::kReference) return;  // The element's own access follows.
  const void* const address = const_cast<const void*>(pointer);
  const bool is_ub = space == pyacl::Space::kUb, writes = kind != Access::kRead;
  if (is_ub) note_ub(address, bytes);
  if (pyacl::simt_threads.count) {
    return thread_access({nullptr, line_here(), kind, is_ub, uint32_t(bytes), 1, false}, address);
  }
  if (pipe == Pipe::kScalar) return scalar_access(kind, address, bytes, line_here(), true);
  // The functions in which blocks meet are no instructions.
  if (!instruction_) return;
  if (is_ub && writes) {
    auto& [begin, end] = written_[int(pipe)];
    begin = std::min(end ? begin : UINTPTR_MAX, check::number_of(address));
    end = std::max(end, check::number_of(address) + bytes);
  }
  if (is_ub && pipe == Pipe::kVector) instruction_->banks.add(address, bytes, writes);
  if (pipe != Pipe::kVector) instruction_->pipe = pipe;
  if (is_ub) return;
  instruction_->bytes += bytes;
  ++instruction_->bursts;
  instruction_->missed_bytes += traffic_.access(address, bytes, writes, false);
}

void BlockProfiler::on_operand_piece(Access, const char*, const void* start, const void*, size_t) {
  if (instruction_) instruction_->banks.name_operand(start);
}

void BlockProfiler::note_ub(const void* address, size_t bytes) {
  const size_t offset = check::number_of(address) - check::number_of(block_->ub);
  if (offset < block_->ub_bytes - block_->static_ub_bytes)
    ub_end_ = std::max(ub_end_, offset + bytes);
}

void BlockProfiler::on_raw_access(Access kind, const void* address, size_t bytes,
                                  const void* frame) {
  const bool is_loose = std::exchange(is_loosely_aligned_, false);
  const bool is_ub = core_.ub().is_near(address);
  if (!is_ub && !gm_.holds(address, 0)) return;
  if (is_ub) note_ub(address, bytes);
  const Line* const line = user_lines_.innermost(frame);
  if (!pyacl::simt_threads.count) return scalar_access(kind, address, bytes, line, false);
  const void* const code = static_cast<const check::Frame*>(frame)->return_address();
  thread_access({code, line, kind, is_ub, uint32_t(bytes), pieces_of(bytes, is_loose), false},
                address);
}

void BlockProfiler::on_raw_copy(void* dst, const void* src, size_t bytes, const void* frame) {
  on_raw_access(Access::kRead, src, bytes, frame);
  on_raw_access(Access::kWrite, dst, bytes, frame);
}

void BlockProfiler::thread_access(Warps::Place place, const void* address) {
  const bool is_atomic = place.kind == Access::kAtomic;
  const bool drops_result = is_atomic && std::exchange(drops_result_, false);
  place.is_awaited = place.kind != Access::kWrite && !drops_result;
  if (is_atomic && !place.is_ub) note_atomic(address, drops_result && place.bytes < 8, place.line);
  if (warps().is_ahead(place, running_thread())) core_.simt().let_lanes_catch_up();
  warps().access(place, running_thread(), address);
}

void BlockProfiler::note_atomic(const void* address, bool is_posted, const Line* line) {
  const Core::Uninterrupted guard(core_);
  atomics_[check::number_of(address)].add({!is_posted, is_posted, line});
}

void BlockProfiler::scalar_access(Access kind, const void* address, size_t bytes, const Line* line,
                                  bool waits) {
  catch_up(line);
  Counters& counters = profile_of(line).counters;
  work(Pipe::kScalar, Cost::scalar_access, 1, line);
  if (!core_.ub().is_near(address)) {
    ++counters.scalar_gm_accesses;
    const bool is_atomic = kind == Access::kAtomic;
    counters.gm_atomics += is_atomic;
    if (is_atomic) note_atomic(address, false, line), drops_result_ = false;
    // A store fetches its line too.
    const bool misses = traffic_.access(address, bytes, false, true);
    if (kind != Access::kRead) traffic_.access(address, bytes, true, true);
    if (misses || is_atomic) work(Pipe::kScalar, Cost::copy_latency, 1, line);
    return;
  }
  ++counters.scalar_ub_accesses;
  // The compiler makes a tensor's scalar wait for the pipe that writes it.
  for (int pipe = 1; waits && pipe < kPipes; ++pipe) {
    const auto [begin, end] = written_[pipe];
    if (check::number_of(address) - begin >= end - begin) continue;
    written_[pipe] = {};
    profile_of(line).waiting_ps +=
        LineProfile::picoseconds(clocks_.wait_for(Pipe::kScalar, clocks_.done(Pipe(pipe))));
  }
}

void BlockProfiler::on_note(pyacl::Note note, const void* address) {
  using pyacl::Note;
  if (note == Note::kDroppedResult) drops_result_ = true;
  if (note == Note::kLooseAlignment) is_loosely_aligned_ = true;
  if (note == Note::kPastL2 || note == Note::kThroughL2) {
    traffic_.set_bypass(address, note == Note::kPastL2);
  }
  if (note != Note::kVectorFunctionStart && note != Note::kVectorFunctionEnd) return;
  const Line* const line = line_here();
  catch_up(line);
  // A function that is called by asc_vf_call says so twice.
  if (std::exchange(is_in_vector_function_, note == Note::kVectorFunctionStart)) return;
  if (!is_in_vector_function_) return;
  work(Pipe::kScalar, Cost::issue, 1, line);
  work(Pipe::kVector, Cost::vector_start, 1, line);
}

void BlockProfiler::on_pipe_event(pyacl::PipeEvent event, Pipe from, Pipe to, int id) {
  using pyacl::PipeEvent;
  const Line* const line = line_here();
  catch_up(line);
  if (!is_in_vector_function_) work(Pipe::kScalar, Cost::issue, 1, line);
  const uint64_t waiting_ps = LineProfile::picoseconds(clocks_.on_event(event, from, to, id));
  if (event == PipeEvent::kSet || event == PipeEvent::kRelease) return;
  if (from == Pipe::kAll) written_ = {};
  if (from != Pipe::kAll && to == Pipe::kScalar) written_[int(from)] = {};
  LineProfile& profile = profile_of(line);
  profile.waiting_ps += waiting_ps;
  if (event == PipeEvent::kBarrier) return void(++profile.counters.barriers);
  const bool is_queues = event == PipeEvent::kWait && id >= PipeOrder::kFlagIds;
  ++(is_queues ? profile.counters.queue_waits : profile.counters.flag_waits);
  const Core::Uninterrupted guard(core_);
  Waits& waits = waits_[{event == PipeEvent::kAcquire ? Pipe::kAll : from, to, id}];
  ++waits.count;
  waits.waiting_ps += waiting_ps;
}

void BlockProfiler::on_threads_start(uint32_t count) {
  threads_line_ = core_.kernel().call().info.style == pyacl::Style::kSimt ? nullptr : line_here();
  catch_up(threads_line_);
  work(Pipe::kVector, Cost::vector_start, 1, threads_line_);
  most_threads_ = std::max(most_threads_, count);
  warps().start_threads(launch_->costs, count);
}

void BlockProfiler::on_thread_barrier(const char*, int, bool is_first) {
  if (is_first) warps().on_barrier(line_here());
}

void BlockProfiler::on_signal_sent(const void* signal, uint32_t round) {
  catch_up(line_here());
  const Core::Uninterrupted guard(core_);
  const std::lock_guard lock(launch_->mutex);
  auto& [latest, block] = launch_->meetings[{signal, round % 2}];
  const Time own = clocks_.done(Pipe::kAll);
  if (own.ns > latest.ns || (own.ns == latest.ns && block_->index < block)) {
    std::tie(latest, block) = std::tie(own, block_->index);
  }
}

void BlockProfiler::on_signal_received(const void* signal, uint32_t round) {
  const Line* const line = line_here();
  const Core::Uninterrupted guard(core_);
  std::unique_lock lock(launch_->mutex);
  Time last = launch_->meetings[{signal, round % 2}].first;
  lock.unlock();
  last.add(launch_->costs, Cost::copy_latency, 2);  // The signal goes out, and comes back.
  profile_of(line).waiting_ps += LineProfile::picoseconds(clocks_.wait_for(Pipe::kScalar, last));
}

}  // namespace emu::profile
