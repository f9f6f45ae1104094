// The checked siglongjmp takes a jump from the SIMT stack to the thread's own for an error.
#undef _FORTIFY_SOURCE

#include "aicore/core.h"

#include <signal.h>

#include <cstring>
#include <utility>

#include "aicore/modules.h"
#include "aicore/traps.h"
#include "device/memory.h"
#include "device/settings.h"

namespace pyacl {
PYACL_PER_CORE Block* running_block;
namespace builtins {
PYACL_PER_CORE int64_t block_idx, block_num;
PYACL_PER_CORE dim3 threadIdx, blockIdx, blockDim, gridDim;
}  // namespace builtins
}  // namespace pyacl

namespace emu {
namespace {

using pyacl::Style;

// A kernel that is never caught in its own code, say because it sleeps, is ended where it is.
constexpr int kPoliteInterruptions = 500;
constexpr ptrdiff_t kNearStack = 128 << 10;

thread_local Core* own_core = nullptr;

// A thread's first use of a thread_local may allocate, which a signal handler must not do.
pthread_key_t core_key() {
  static const pthread_key_t key = [] {
    pthread_key_t created;
    pthread_key_create(&created, nullptr);
    return created;
  }();
  return key;
}

std::string coordinates(dim3 shape, dim3 position) {
  if (shape.y == 1 && shape.z == 1) return concat(position.x);
  return concat("(", position.x, ", ", position.y, ", ", position.z, ")");
}

}  // namespace

Core* find_this_core() { return static_cast<Core*>(pthread_getspecific(core_key())); }

Core& this_core() { return *own_core; }

void Core::adopt_this_thread() {
  own_core = this;
  thread_ = pthread_self();
  pthread_setspecific(core_key(), this);
  stack_t stack{};
  stack.ss_sp = signal_stack_.start();
  stack.ss_size = signal_stack_.size();
  sigaltstack(&stack, nullptr);
  unblock_traps();
}

std::optional<BlockFailure> Core::run_block(Kernel& kernel, uint32_t index) {
  kernel_ = &kernel;
  enter_block(index);
  if (sigsetjmp(way_out_, 0) == 0) {
    in_block_ = true;
    execute();
    in_block_ = false;
    if (block_.observers) end_observers(nullptr);
    pyacl::running_block = nullptr;
    return std::nullopt;
  }
  simt_.note_jump();
  unblock_traps();
  const Simt::Failure* const assertion = simt_.failure();
  if (assertion) pyacl::builtins::threadIdx = assertion->thread;
  BlockFailure failure{place(), trap_ ? explain(*trap_) : reason_, assertion != nullptr};
  if (assertion) failure.reason = assertion->reason;
  if (block_.observers) end_observers(&failure);
  uninterrupted_ = 0;
  simt_.abandon();
  ub_.spoil();
  pyacl::running_block = nullptr;
  return failure;
}

void Core::enter_block(uint32_t index) {
  const KernelCall& call = kernel_->call();
  block_ = {};
  block_.index = index;
  block_.count = call.blocks();
  block_.sub_blocks = call.info.vector_cores;
  block_.has_cube_core = call.info.cube_cores;
  block_.arch = call.info.arch;
  const Arena::Pages gm = memory().device_range();
  block_.plain_gm = {gm.start, gm.size};
  ub_.enter_block(block_, call, kernel_->instrumented_entry() != nullptr);
  if (kernel_->watching_plugins()) start_observers();
  // The checker reports a missing flag with its lines, and goes on.
  if (call.info.style == Style::kSimd && !kernel_->checked_run && settings().faults_on_flags) {
    missing_flags_.enter_block();
    block_.flags = &missing_flags_;
  }
  polls_ = {};
  trap_.reset();
  interruptions_ = 0;

  pyacl::running_block = &block_;
  pyacl::builtins::block_idx = index / block_.sub_blocks;
  pyacl::builtins::block_num = block_.count / block_.sub_blocks;
  pyacl::builtins::blockIdx = pyacl::position_in(call.grid, index);
  pyacl::builtins::gridDim = call.grid;
  pyacl::builtins::threadIdx = {0, 0, 0};
  pyacl::builtins::blockDim = {1, 1, 1};
}

void Core::execute() {
  const KernelCall& call = kernel_->call();
  const pyacl::Entry instrumented = kernel_->instrumented_entry();
  const pyacl::Entry entry = instrumented ? instrumented : kernel_->entry();
  if (call.info.style == Style::kSimt) {
    simt_.run(call.threads, entry, kernel_->arguments());
  } else {
    run_device_code(entry, kernel_->arguments());
  }
  simt_.leave_block();
  ub_.leave_block();
  if (block_.flags && block_.simd_state) pyacl::require_no_flag_left_set();
}

void Core::start_observers() {
  // This sends every access through check_access, which announces it.
  block_.plain_gm = block_.plain_ub_reads = block_.plain_ub_writes = {};
  observers_.resize(plugins().size());
  for (size_t i = observers_.size(); i-- > 0;) {
    if (!(kernel_->watching_plugins() >> i & 1)) continue;
    std::unique_ptr<Observer>& observer = observers_[i];
    if (!observer) observer = plugins()[i]->make_observer(*this);
    observer->next = static_cast<Observer*>(std::exchange(block_.observers, observer.get()));
    observer->on_block_start(*kernel_, block_);
  }
}

void Core::end_observers(BlockFailure* failure) {
  const bool is_wild =
      trap_ && (trap_->signal == SIGSEGV || trap_->signal == SIGBUS) && !is_stack_overflow(*trap_);
  notify(&Observer::on_block_end,
         BlockEnd{!failure, is_wild ? trap_->instruction : nullptr, failure ? failure->reason : "",
                  failure ? &failure->lines : nullptr});
  block_.observers = nullptr;
}

void Core::suspend_block(const pyacl::Wait* waits, size_t count) {
  hold_interruptions(1);
  const auto [outcome, suspended, unstarted] =
      kernel_->block_scheduler().suspend(block_.index, waits, count);
  hold_interruptions(-1);
  using Outcome = BlockScheduler::Outcome;
  switch (outcome) {
    case Outcome::kResumed:
      return;
    case Outcome::kStopped:
      abandon_block("");
    case Outcome::kOutOfThreads:
      pyacl::fault("it has to wait for other blocks, but the host cannot start a thread for them");
    case Outcome::kDeadlock:
      pyacl::fault(
          "deadlock, so a device would hang. Of %u blocks, %u wait, %u have returned and %u find "
          "no "
          "free core. This one waits for ever %s",
          block_.count, suspended, block_.count - suspended - unstarted, unstarted, waits[0].what);
  }
}

void Core::abandon_block(const char* reason) {
  in_block_ = false;
  std::snprintf(reason_, sizeof reason_, "%s", reason);
  siglongjmp(way_out_, 1);
}

void Core::interrupt(const Kernel& kernel) {
  const auto entry = reinterpret_cast<uintptr_t>(kernel.entry());
  if (entry < code_start_ || entry >= code_end_) {
    const void* address = reinterpret_cast<const void*>(entry);
    const pyacl::Range code = module_at(address).segment_around(address);
    code_start_ = reinterpret_cast<uintptr_t>(code.start);
    code_end_ = code_start_ + code.bytes;
  }
  install_traps();
  pthread_kill(thread_, kInterruptSignal);
}

void Core::on_interruption(const void* instruction) {
  if (uninterrupted_ || Clock::now() < kernel_->deadline()) return;
  const auto address = reinterpret_cast<uintptr_t>(instruction);
  const bool in_own_code = address >= code_start_ && address < code_end_;
  if (!in_own_code && ++interruptions_ < kPoliteInterruptions) return;
  abandon_block("");
}

void Core::on_trap(const Trap& trap) {
  trap_ = trap;
  abandon_block("");
}

std::string Core::place() const {
  using namespace pyacl::builtins;
  if (kernel_->call().info.style == Style::kAicpu) return "on the AI CPU";
  const std::string block = "block " + coordinates(gridDim, blockIdx);
  return pyacl::simt_threads.count ? block + ", thread " + coordinates(blockDim, threadIdx) : block;
}

bool Core::is_stack_overflow(const Trap& trap) const {
  const ptrdiff_t from_stack = static_cast<const std::byte*>(trap.address) -
                               static_cast<const std::byte*>(trap.stack_pointer);
  return trap.has_address && from_stack > -kNearStack && from_stack < kNearStack;
}

std::string Core::explain(const Trap& trap) const {
  if (trap.signal == SIGFPE) return "an integer division overflowed, or divided by zero";
  if (trap.signal == SIGABRT) return "it called abort";
  if (trap.signal == SIGILL || trap.signal == SIGTRAP) return "it ran into a trap instruction";
  if (!trap.has_address) {
    return "it accessed an invalid address. Look for an index far out of range, or a pointer that "
           "is misaligned or was never set";
  }
  const auto* address = static_cast<const std::byte*>(trap.address);
  if (ub_.is_near(address)) return concat("it accessed ", address, ", which is outside UB");
  if (is_stack_overflow(trap)) {
    return "its stack overflowed. Look for endless recursion, or a large local array";
  }
  if (const AddressHint* hint = hint_for(kernel_->hints, address)) {
    return concat("it accessed ", hint->what, ": ", hint->cause(hint->asked));
  }
  if (memory().is_reserved(address)) {
    return concat("it accessed unmapped memory at ", address, ", ", memory().locate(address));
  }
  return concat("it accessed unmapped memory at ", address,
                ". Look for a null or stale pointer, or an index far out of range");
}

}  // namespace emu
