// One launch of a user's kernel, as a task of its stream.
#pragma once

#include <mutex>

#include "aicore/address_hints.h"
#include "aicore/scheduler.h"
#include "aicore/start_order.h"
#include "device/stream.h"
#include "pyacl/launch.h"

namespace emu {

// A launch that has passed its checks.
struct KernelCall {
  std::string name;
  pyacl::KernelInfo info;
  dim3 grid;
  dim3 threads;
  size_t dynamic_ub_bytes;
  bool is_operator;  // Of an operator project.

  uint32_t blocks() const { return grid.x * grid.y * grid.z; }
};

// Why a block ended early.
struct BlockFailure {
  std::string place;
  std::string reason;  // Empty if it was interrupted.
  bool is_thread_assertion = false;
  std::string lines{};  // Such as "add.asc:7, called from add.asc:20", if they are known.
};

// Its chunks are its blocks. They may never end, so they run on cores and on no other thread.
class Kernel : public Work {
 public:
  Kernel(KernelCall call, pyacl::Closure closure);

  const KernelCall& call() const { return call_; }
  pyacl::Entry entry() const { return entry_; }
  size_t argument_bytes() const { return argument_bytes_; }
  const void* arguments() const { return arguments_.get(); }

  // What the plugins asked for when it started. A bit for each that watches it.
  uint32_t watching_plugins() const { return watching_plugins_; }
  pyacl::Entry instrumented_entry() const { return instrumented_entry_; }

  // For the order of its warps.
  uint32_t seed_for(uint32_t block) const;

  BlockScheduler& block_scheduler() { return block_scheduler_; }

  bool start_elsewhere(const std::shared_ptr<Stream>& stream) override;
  void cancel() override;
  void rewind() override;

  // Once this has passed, blocks that still run are interrupted.
  Clock::time_point deadline() const { return deadline_; }
  void print(uint32_t block, std::string_view text);
  // Call when no block is left or running. This may destroy the kernel.
  void complete();

  std::vector<AddressHint> hints;

 private:
  void run(size_t turn) noexcept override;
  std::optional<Error> failure() const override { return fault_; }
  Error error_for(const BlockFailure& failure) const;
  void ask_plugins();
  void shuffle_blocks();
  void end_by(Clock::time_point deadline);

  const KernelCall call_;
  const pyacl::Entry entry_;
  const std::unique_ptr<void, void (*)(void*)> arguments_;
  const size_t argument_bytes_;
  const std::chrono::milliseconds time_limit_;
  std::shared_ptr<Stream> stream_;
  std::atomic<Clock::time_point> deadline_{Clock::time_point::max()};
  std::atomic<size_t> printed_bytes_{0};
  uint32_t watching_plugins_ = 0;
  pyacl::Entry instrumented_entry_ = nullptr;
  BlockScheduler block_scheduler_{*this};
  uint32_t seed_ = 0;
  StartOrder first_wave_, last_wave_;

  std::mutex mutex_;
  std::atomic<size_t> end_of_needed_blocks_{SIZE_MAX};  // Lower after a fault.
  size_t faulty_block_ = 0;
  std::optional<Error> fault_;
};

// Sets how long later kernels may run before the watchdog ends them. 0 restores the default.
void limit_kernel_time(std::chrono::milliseconds limit);

}  // namespace emu
