#include "check/block/block.h"

#include <cstring>

#include "check/plugin.h"
#include "check/session.h"

namespace emu::check {
namespace {

constexpr int kMostFrames = UserLines::kMostFrames;

pyacl::Range range_of(Arena::Pages pages) { return {pages.start, pages.size}; }

class CheckPlugin final : public Plugin {
  bool watches(const Kernel& kernel) const override { return kernel.checked_run != nullptr; }
  pyacl::Entry instrumented_entry(const Kernel& kernel) const override {
    return kernel.checked_run->instrumented;
  }
  std::unique_ptr<Observer> make_observer(Core& core) const override {
    return std::make_unique<BlockCheck>(core);
  }
};

}  // namespace

const Plugin& plugin() {
  static const CheckPlugin instance;
  return instance;
}

BlockCheck::BlockCheck(Core& core)
    : ub_(core.ub()),
      gm_(range_of(memory().device_range())),
      pinned_(range_of(memory().pinned_range())),
      scratch_{core.simt().stack(), own_stack(), {&core, sizeof core}},
      pipes_(Ub::kSpanBytes),
      map_(Ub::kMappedBytes, Ub::kSpanBytes),
      stack_(core.simt().stack()) {
  footprint_.call_chain = [this](const Line* line) { return call_chain(line); };
  threads_.gm = gm_;
  threads_.describe = [this](const void* start, size_t bytes) {
    return ub_.is_near(start) ? ub_bytes(ub_offset(start), ub_offset(start) + bytes)
                              : footprint_.describe(number_of(start), number_of(start) + bytes);
  };
}

void BlockCheck::on_block_start(Kernel& kernel, pyacl::Block& block) {
  Run& run = *kernel.checked_run;
  block_ = &block;
  std::copy_n(scratch_.begin(), 2, block.stacks);
  style_ = kernel.call().info.style;
  is_instrumented_ = run.instrumented;
  if (std::exchange(known_for_, run.serial) != run.serial) peeks_.clear();
  user_lines_.forget_unless_for(run.serial);
  peeks_.forget_loads();
  locks_.clear();
  wraps_.clear();
  footprint_.start(run);
  for (const pyacl::Range& range : scratch_) footprint_.add_scratch(range);
  footprint_.add_scratch({kernel.arguments(), kernel.argument_bytes()});
  const bool can_poll = style_ == pyacl::Style::kSimd && block.count > 1 &&
                        block.count <= kernel.block_scheduler().cores();
  order_.enter_block(run.order, block.index, can_poll);
  if (!is_instrumented_) order_.enter_loop();  // Nothing tells where its loops are.
  bypasses_cache_ = false;
  pipes_.enter_block(block.arch);
  hazards_.enter_block();
  map_.enter_block();
  registers_.clear();
  counters_ = {};
  references_ = {};
  empty_tensor_ = nullptr;
  latest_line_ = empty_line_ = nullptr;
  fault_lines_.clear();

  if (const size_t bytes = kernel.call().info.file_ub_bytes) {
    add_buffer(ub_.end() - bytes, bytes, "the file's __ubuf__ arrays");
  }
  if (is_instrumented_) return;
  // Its raw accesses go unseen, so it may have written anything.
  add_buffer(block.ub, block.ub_bytes, "UB");
  on_filled(block.ub, block.ub_bytes, true);
  for (const Area& area : run.reach) {
    area.region->marks.set_written(area.begin - area.region->begin, area.end - area.begin);
  }
}

void BlockCheck::on_fault() {
  const Shield shield;
  fault_lines_ = call_chain(actor(__builtin_frame_address(0)).line);
}

void BlockCheck::on_block_end(const BlockEnd& end) {
  // A watchdog's block was last seen in its loop.
  const bool was_interrupted = end.reason.empty() && latest_line_;
  if (end.lines) *end.lines = was_interrupted ? to_text(*latest_line_) : fault_lines_;
  threads_.end_threads(end.completed);
  if (end.completed) pipes_.report_flags_left_set(footprint_);
  const bool has_strayed = footprint_.has_left_its_memory();
  if (end.wild_access && !has_strayed) {
    Actor culprit = actor(nullptr);
    culprit.line = line_before(end.wild_access);
    footprint_.report(Rule::kOutOfBounds, culprit, "wild", [&](Finding& finding) {
      finding.summary = concat(footprint_.run().name, ": ", end.reason);
      finding.remedy = "check the pointer and the index";
    });
  }
  order_.leave_block();
  if (!peeks_.pairs.empty() || !locks_.released.empty()) {
    Run& run = footprint_.run();
    const std::lock_guard lock(run.mutex);
    run.peeks.insert(peeks_.pairs.begin(), peeks_.pairs.end());
    run.locks.merge(locks_.released);
  }
  footprint_.hand_in();
  if (has_strayed) ub_.spoil();
}

Actor BlockCheck::actor(const void* innermost) {
  using namespace pyacl::builtins;
  Actor who;
  who.line = user_lines_.innermost(is_instrumented_ ? innermost : nullptr);
  if (who.line) latest_line_ = who.line;
  if (style_ != pyacl::Style::kAicpu) who.block = block_->index;
  if (pyacl::simt_threads.count) who.thread = pyacl::index_in(blockDim, threadIdx);
  who.may_be_last = counters_.was_seen_before(who.line);
  who.may_have_waited = who.may_be_last || order_.has_polled();
  who.lock = locks_.held_by(who.thread);
  return who;
}

[[gnu::noinline]] std::string BlockCheck::call_chain(const Line* first) {
  std::string text;
  const Line* inner = nullptr;
  const auto* frame =
      static_cast<const Frame*>(first && is_instrumented_ ? __builtin_frame_address(0) : nullptr);
  for (int depth = 0; frame && depth < 2 * kMostFrames; ++depth, frame = frame->caller()) {
    if (!footprint_.is_scratch(frame)) break;  // Not all of the emulator keeps frame pointers.
    const Line* line = user_lines_.of(frame->return_address());
    if (!line || line == inner) continue;
    if (!inner && line != first) break;
    text += concat(std::exchange(inner, line) ? ", called from " : "", to_text(*line));
  }
  return text;
}

Pipe BlockCheck::raw_pipe() const {
  return pyacl::simt_threads.count || pipes_.is_in_vector_function() ? Pipe::kVector
                                                                     : Pipe::kScalar;
}

// Most accesses are to the stack, and must be turned away quickly.
void BlockCheck::on_raw_access(Access kind, const void* address, size_t bytes, const void* frame) {
  using pyacl::builtins::threadIdx;
  if (kind == Access::kWrite) footprint_.padding.is_bit_field = false;
  if (cares_about(address)) return raw_access(kind, address, bytes, frame);
  // All threads have the same arrays, so the first stands for them.
  if (kind == Access::kWrite && !(threadIdx.x | threadIdx.y | threadIdx.z)) {
    stack_store(address, bytes, frame);
  }
}

[[gnu::flatten]] void BlockCheck::raw_access(Access kind, const void* address, size_t bytes,
                                             const void* frame) {
  Actor who = actor(frame);
  const bool is_tensors =
      references_[0] && std::count(references_.begin(), references_.end(), address);
  const char* const api = is_tensors ? "operator()" : nullptr;
  if (ub_.is_near(address)) {
    const UbAccess access{raw_pipe(), kind, api, who};
    if (const UbBuffer* own = is_tensors ? nullptr : map_.strayed_from(ub_offset(address))) {
      return report_ub_bounds(access, ub_offset(address), bytes, own);
    }
    ub_access(access, address, bytes);
    return kind == Access::kRead ? ub_load(who, address, bytes) : on_filled(address, bytes, true);
  }
  if (kind == Access::kRead) {
    counters_.on_load(address, who.line);
    order_.load(address);
    gm_read(address, bytes, raw_pipe(), who);
    footprint_.load(address, bytes, who);
    return scalar_access(kind, address, bytes, who, api);
  }
  who.is_scalar = raw_pipe() == Pipe::kScalar;
  order_.before_write(address);
  footprint_.store(address, bytes, who);
  scalar_access(kind, address, bytes, who, api);
  locks_.on_write(address, who.thread);
  if (who.is_scalar) order_.offer_flag(address);
}

void BlockCheck::on_raw_copy(void* dst, const void* src, size_t bytes, const void* frame) {
  const bool to_ours = ub_.is_near(dst) || gm_.holds(dst, 1), from_ub = ub_.is_near(src);
  if (!to_ours || !(from_ub || gm_.holds(src, 1))) {
    if (cares_about(src)) raw_access(Access::kRead, src, bytes, frame);
    if (cares_about(dst)) raw_access(Access::kWrite, dst, bytes, frame);
    return;
  }
  const Shield shield;
  Actor who = actor(frame);
  if (from_ub) {
    ub_access({raw_pipe(), Access::kRead, nullptr, who}, src, bytes);
  } else {
    gm_read(src, bytes, raw_pipe(), who);
    footprint_.access(Access::kRead, src, bytes, who);
    scalar_access(Access::kRead, src, bytes, who);
  }
  // The store marks its bytes, which may be those of the source.
  const bool is_whole = is_written(src, bytes);
  raw_access(Access::kWrite, dst, bytes, frame);
  if (!is_whole) on_copied(dst, src, bytes);
}

void BlockCheck::on_pipe_event(pyacl::PipeEvent event, Pipe from, Pipe to, int id) {
  pipes_.on_event(event, from, to, id, footprint_, actor(__builtin_frame_address(0)));
}

void BlockCheck::on_note(pyacl::Note note, const void* address) {
  using namespace pyacl::builtins;
  using pyacl::Note;
  const bool is_thread = pyacl::simt_threads.count;
  const uint32_t thread = is_thread ? pyacl::index_in(blockDim, threadIdx) : 0;
  switch (note) {
    case Note::kEmptyTensor:
      empty_tensor_ = address;
      empty_tensor_line_ = actor(__builtin_frame_address(0)).line;
      return;
    case Note::kTensorAddress:
      return map_.expose(ub_offset(address));
    case Note::kTensorSize:
      return map_.round_up_at(ub_offset(address));
    case Note::kPlainUbAddress:
      return add_buffer(block_->ub, ub_capacity(block_->arch, false), "UB");
    case Note::kVectorFunctionStart:
    case Note::kVectorFunctionEnd:
      return pipes_.mark_vector_function(note == Note::kVectorFunctionStart);
    case Note::kPoll:
      pipes_.assume_flag(Pipe::kVector, Pipe::kScalar);
      return pipes_.assume_flag(Pipe::kScalar, Pipe::kVector);
    case Note::kLoopStart:
      if (is_thread) threads_.enter_loop(thread);
      return order_.enter_loop();
    case Note::kLoopEnd:
      if (is_thread) threads_.leave_loop(thread);
      return order_.leave_loop();
    case Note::kSharedLoop:
      order_.note_polling();
      if (counters_.has_result()) locks_.on_polling_loop(is_thread ? int(thread) : kNobody);
      footprint_.take_read_for_poll(std::exchange(latest_load_, nullptr));
      return is_thread ? threads_.mark_loop_as_waiting(thread) : pipes_.assume_threads_are_over();
    case Note::kNoAutoSync:
      return pipes_.turn_auto_sync_off();
    case Note::kDroppedResult:
      return counters_.drop_next_result();
    case Note::kLooseAlignment:
    case Note::kPastL2:
    case Note::kThroughL2:
      return;
    case Note::kCounting:
      return counters_.count_with_next_atomic();
    case Note::kBitFieldStore:
      return void(footprint_.padding.is_bit_field = true);
    case Note::kLongPadding:
      return void(footprint_.padding.is_long = true);
    case Note::kStoreBarrier:
      return footprint_.set_phase(++footprint_.run().store_barriers);
  }
}

void BlockCheck::on_flag_shared_with_queue(Pipe from, Pipe to, int id) {
  const Actor who = actor(__builtin_frame_address(0));
  footprint_.report(Rule::kPipeHazard, who, "queue", [&](Finding& finding) {
    finding.summary = concat("flag ", name_of(from), "_", name_of(to), " with id ", id,
                             " is set both by the kernel and by a queue, before either has waited");
    finding.remedy =
        "take the id from FetchEventID, or from AllocEventID if a queue is used before the wait. "
        "If queues hold all 8 ids, call FreeAllEvent on those that are done";
  });
}

void BlockCheck::on_truncated_copy(const char* api, size_t bytes) {
  const bool is_cut = block_->arch == 2201 || *api == 'D' || std::strstr(api, "ub2ub");
  footprint_.report(
      Rule::kTruncatedCopy, actor(__builtin_frame_address(0)), nullptr, [&](Finding& finding) {
        const size_t whole = bytes - bytes % pyacl::kUbAlignment;
        finding.summary =
            concat(api, " of ", counted(bytes, "byte"), ", which is no multiple of 32, ",
                   is_cut ? "copies " : "breaks the API's rule. On dav-2201 it copies ", whole,
                   " and drops ", byte_range(whole, bytes));
        finding.remedy = *api == 'D' ? "use DataCopyPad, which takes any size"
                                     : "use an _align copy, which takes any size";
      });
}

void BlockCheck::on_misaligned(const void* address, size_t alignment, const void* frame) {
  footprint_.report(Rule::kMisalignedAccess, actor(frame), nullptr, [&](Finding& finding) {
    finding.summary =
        concat(footprint_.run().name, " uses a type that is aligned to ", alignment, " bytes at ",
               counted(number_of(address) % alignment, "byte"), " past such an address");
    finding.remedy = "align the offset and the rows, or access the elements one by one";
  });
}

void BlockCheck::on_thread_barrier(const char* file, int line, bool is_first) {
  threads_.arrive_at_barrier();
  if (threads_.has_passed_barrier()) peeks_.forget_loads();
  const void* innermost = __builtin_frame_address(0);
  Barrier own{actor(innermost), number_of(file) + line};
  if (!own.actor.line) {
    const Shield shield;
    own.actor.line = line_at(file, line);
  }
  // The frames of the running thread end with its stack.
  const auto* frame = static_cast<const Frame*>(is_instrumented_ ? innermost : nullptr);
  for (int depth = 0; frame && depth < kMostFrames; ++depth, frame = frame->caller()) {
    const void* call = frame->return_address();
    if (user_lines_.of(call)) own.path = own.path * 31 + number_of(call);
  }
  if (is_first) barrier_ = own;
  if (own.path == barrier_.path) return;
  footprint_.report(Rule::kBarrierDivergence, own.actor, "other", [&](Finding& finding) {
    const bool is_same_line = own.actor.line == barrier_.actor.line;
    finding.summary = concat(
        "thread ", own.actor.thread,
        is_same_line ? " reaches the barrier through another call" : " takes another barrier",
        " while its block waits");
    finding.parties.push_back("waiting: " + footprint_.run().describe(barrier_.actor));
    finding.remedy = "move the barrier out of the branch, so that all threads reach the same one";
  });
}

void BlockCheck::on_missed_barrier(uint32_t waiting) {
  Actor absent = actor(nullptr);
  absent.line = barrier_.actor.line;
  footprint_.report(Rule::kBarrierDivergence, absent, "missed", [&](Finding& finding) {
    finding.summary =
        concat("thread ", absent.thread, " returns without reaching the barrier where ", waiting,
               " of the block's ", pyacl::simt_threads.count, " threads wait");
    finding.remedy =
        "let every thread reach the barrier: guard the work with `if`, and do not return early";
  });
}

}  // namespace emu::check
