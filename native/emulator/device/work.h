// A copy, operator or kernel: something a stream runs, in chunks.
#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "check/hooks.h"
#include "device/error.h"
#include "device/memory.h"
#include "profile/hooks.h"

namespace emu {

struct Stream;

class Work {
 public:
  Work(const char* name, aclError fault_code) : name_(name), fault_code_(fault_code) {}
  virtual ~Work() = default;

  // Null entries stand for pageable memory.
  void uses(std::vector<std::shared_ptr<Allocation>> memory) { memory_ = std::move(memory); }

  // Makes the work fault instead of running, as a device does with a bad address.
  void doom(std::string reason) {
    if (doomed_.empty()) doomed_ = std::move(reason);
    cancel();
  }

  // Any thread may take chunks, unless the work returns true here. Then it has started on threads
  // of its own, and will call Scheduler::complete_elsewhere.
  virtual bool start_elsewhere(const std::shared_ptr<Stream>&) { return false; }

  virtual void cancel() { next_chunk_ = chunks_; }

  // A graph runs the same work again and again, and calls this before each run.
  virtual void rewind() { next_chunk_ = doomed_.empty() ? 0 : chunks_; }

  // Small work is over before another thread could be woken for it.
  bool is_small() const { return small_; }
  size_t chunks_left() const { return chunks_ - std::min<size_t>(next_chunk_, chunks_); }

  // Returns whether it found a chunk to run.
  bool run_next_chunk() {
    const size_t chunk = next_chunk_++;
    if (chunk >= chunks_) return false;
    run(chunk);
    return true;
  }

  void check_memory() {
    for (const auto& allocation : memory_) {
      if (!allocation || !allocation->freed) continue;
      doom(concat("its memory at ", allocation->start,
                  " was freed while it was queued. Frees do not wait: synchronise first"));
    }
  }

  // Call when no chunk is left or running.
  std::optional<Error> finish() {
    check_memory();
    return doomed_.empty() ? failure() : fault(doomed_);
  }

  const uint64_t number = profile::is_on() ? profile::next_number() : 0;
  uint32_t submitter = 0;  // The id of the thread that queued it.

  // For the checker.

  // Says what the run that has just ended did to memory. Kernels say it while they run.
  virtual void trace(check::Footprint&) const {}
  // What it copies from pinned memory, or null.
  virtual const check::HostRows* upload() const { return nullptr; }
  const char* name() const { return name_; }
  bool is_doomed() const { return !doomed_.empty(); }
  const std::vector<std::shared_ptr<Allocation>>& held_memory() const { return memory_; }

  std::shared_ptr<const check::Origin> origin;
  check::Run* checked_run = nullptr;  // Null unless this run is checked.

 protected:
  void rename(const char* name) { name_ = name; }
  Error fault(const std::string& reason) const {
    return {fault_code_, concat(name_, ": ", reason)};
  }

  void divide(size_t chunks, bool small) {
    chunks_ = chunks;
    small_ = small;
  }

 private:
  virtual void run(size_t chunk) noexcept = 0;
  virtual std::optional<Error> failure() const { return std::nullopt; }

  const char* name_;
  aclError fault_code_;
  size_t chunks_ = 0;
  bool small_ = true;
  std::atomic<size_t> next_chunk_{0};
  std::vector<std::shared_ptr<Allocation>> memory_;
  std::string doomed_;
};

}  // namespace emu
