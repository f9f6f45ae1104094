#include "aicore/kernel.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>

#include "acl/error_codes/rt_error_codes.h"
#include "aicore/core.h"
#include "aicore/modules.h"
#include "aicore/pool.h"
#include "device/handles.h"
#include "device/output.h"
#include "device/scheduler.h"
#include "device/settings.h"

namespace emu {
namespace {

using namespace std::chrono_literals;
using pyacl::Style;

constexpr std::chrono::milliseconds kDefaultTimeLimit = 1091s;
// After a fault, running blocks get this long to finish, or to fault as well.
constexpr auto kGrace = 250ms;
constexpr size_t kArgumentAlignment = 512;

std::atomic<std::chrono::milliseconds> time_limit{kDefaultTimeLimit};

// A type's size is a multiple of its alignment, and a small alignment takes malloc's quick way.
void* copy_of(pyacl::Closure closure) {
  const size_t lowest_bit = closure.bytes & -closure.bytes;
  const size_t alignment = std::clamp(lowest_bit, alignof(std::max_align_t), kArgumentAlignment);
  void* copy = nullptr;
  if (posix_memalign(&copy, alignment, closure.bytes) != 0) throw std::bad_alloc();
  if (closure.bytes) std::memcpy(copy, closure.data, closure.bytes);
  return copy;
}

aclError exception_code(Style style) {
  return style == Style::kAicpu ? ACL_ERROR_RT_AICPU_EXCEPTION : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
}

// Nothing ever empties the AI CPU's buffer, of which each library has one.
std::atomic<size_t>& aicpu_bytes_printed(pyacl::Entry entry) {
  struct Libraries {
    std::mutex mutex;
    std::map<uintptr_t, std::atomic<size_t>> printed;
  };
  const uintptr_t library = module_at(reinterpret_cast<const void*>(entry)).base;
  Libraries& libraries = immortal<Libraries>();
  const std::lock_guard lock(libraries.mutex);
  return libraries.printed[library];
}

// A device has a buffer of 1 MB for the AI CPU, 2 MB for SIMT, and 32 KB for each vector core.
size_t print_buffer_bytes(Style style) { return (style == Style::kAicpu ? 1 : 2) << 20; }

}  // namespace

void limit_kernel_time(std::chrono::milliseconds limit) {
  time_limit = limit == 0ms ? kDefaultTimeLimit : limit;
}

Kernel::Kernel(KernelCall call, pyacl::Closure closure)
    : Work("kernel", exception_code(call.info.style)),
      call_(std::move(call)),
      entry_(closure.entry),
      arguments_(copy_of(closure), std::free),
      argument_bytes_(closure.bytes),
      time_limit_(time_limit) {
  rename(call_.name.c_str());
  divide(call_.blocks(), false);
}

bool Kernel::start_elsewhere(const std::shared_ptr<Stream>& stream) {
  check_memory();
  ask_plugins();
  shuffle_blocks();
  stream_ = stream;
  deadline_ = Clock::now() + time_limit_;
  core_pool().start(*this);
  return true;
}

void Kernel::ask_plugins() {
  watching_plugins_ = 0;
  instrumented_entry_ = nullptr;
  for (size_t i = 0; i < plugins().size(); ++i) {
    const Plugin& plugin = *plugins()[i];
    if (!plugin.watches(*this)) continue;
    watching_plugins_ |= 1u << i;
    if (!instrumented_entry_) instrumented_entry_ = plugin.instrumented_entry(*this);
  }
}

// A device starts a wave of one block for each core, so a block may wait for any lower one.
void Kernel::shuffle_blocks() {
  const uint32_t wave = block_scheduler_.cores();
  seed_ = checked_run ? 0 : settings().seed;  // The checker needs no luck.
  if (call_.blocks() > wave) first_wave_.shuffle(wave, seed_, 0);
  last_wave_.shuffle((call_.blocks() - 1) % wave + 1, seed_, 0);
}

// The waves between the first and the last keep their order, in which the host's memory is faster.
uint32_t Kernel::seed_for(uint32_t block) const {
  const uint32_t wave = block_scheduler_.cores();
  return block < wave || call_.blocks() - block <= wave ? seed_ : 0;
}

void Kernel::cancel() {
  block_scheduler_.stop();
  Work::cancel();
  end_by(Clock::now());
}

void Kernel::rewind() {
  Work::rewind();
  printed_bytes_ = 0;
  fault_.reset();
  end_of_needed_blocks_ = SIZE_MAX;
  block_scheduler_.rewind();
}

void Kernel::end_by(Clock::time_point deadline) {
  for (auto old = deadline_.load(); deadline < old;) deadline_.compare_exchange_weak(old, deadline);
  if (stream_) core_pool().watch(deadline);
}

void Kernel::run(size_t turn) noexcept {
  const uint32_t wave = block_scheduler_.cores(), place = turn % wave, first = turn - place;
  const bool is_last_wave = call_.blocks() - first <= wave;
  const uint32_t block = is_last_wave ? first + last_wave_[place]
                         : first      ? turn
                                      : first_wave_[place];
  if (first >= end_of_needed_blocks_) return Work::cancel();
  if (block >= end_of_needed_blocks_) return;
  const auto failure = this_core().run_block(*this, block);
  if (!failure) return;
  block_scheduler_.stop();
  end_by(Clock::now() + kGrace);
  if (failure->reason.empty()) Work::cancel();
  // The lowest block's fault is kept, so that runs agree, and so the lower ones still run. After an
  // assertion so does the first wave, which a device has started, and which may print.
  const std::lock_guard lock(mutex_);
  const size_t end = failure->is_thread_assertion ? std::max(block, wave) : block;
  end_of_needed_blocks_ = std::min(end_of_needed_blocks_.load(), end);
  if (fault_ && (failure->reason.empty() || block > faulty_block_)) return;
  faulty_block_ = block;
  fault_ = error_for(*failure);
}

Error Kernel::error_for(const BlockFailure& failure) const {
  const std::string start = concat(call_.name, ", ", failure.place, ": ");
  const std::string end = failure.lines.empty() ? "" : ". It was at " + failure.lines;
  if (!failure.reason.empty()) {
    return {exception_code(call_.info.style), start + failure.reason + end};
  }
  const bool on_aicpu = call_.info.style == Style::kAicpu;
  return {on_aicpu ? ACL_ERROR_RT_AICPU_TIMEOUT : ACL_ERROR_RT_VECTOR_CORE_TIMEOUT,
          concat(start, "still running after ", time_limit_.count(),
                 " ms, so the watchdog ended it. aclrtSetOpExecuteTimeOut sets that limit", end)};
}

void Kernel::print(uint32_t block, std::string_view text) {
  const size_t room = print_buffer_bytes(call_.info.style);
  size_t before = printed_bytes_.fetch_add(text.size());
  if (call_.info.style == Style::kAicpu)
    before = aicpu_bytes_printed(entry_).fetch_add(text.size());
  if (before + text.size() <= room) {
    kernel_output().add(this, block, text);
  } else if (before <= room) {
    kernel_output().add(this, UINT32_MAX,
                        concat("\n[", call_.name, " filled its print buffer of ", room,
                               " bytes; the rest is lost]\n"));
  }
}

void Kernel::complete() {
  if (printed_bytes_) kernel_output().publish(this);
  const auto stream = stream_;
  Lock lock = scheduler().lock();
  scheduler().complete_and_help(lock, stream);
}

}  // namespace emu
