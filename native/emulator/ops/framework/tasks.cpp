#include "ops/framework/tasks.h"

#include <thread>

#include "acl/error_codes/rt_error_codes.h"
#include "ops/framework/loops.h"

namespace emu {
namespace {

class Tasks final : public Work {
 public:
  Tasks(const char* name, int64_t count, int64_t elements, std::function<void(int64_t)> run,
        Trace trace)
      : Work(name, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION),
        run_(std::move(run)),
        trace_(std::move(trace)) {
    divide(count, elements <= kSmallElements);
  }

  void trace(check::Footprint& footprint) const override {
    if (trace_) trace_(footprint);
  }

 private:
  void run(size_t chunk) noexcept override { run_(chunk); }

  const std::function<void(int64_t)> run_;
  const Trace trace_;
};

class Steps final : public Work {
 public:
  Steps(const char* name, Works steps, bool are_ordered)
      : Work(name, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION),
        steps_(std::move(steps)),
        are_ordered_(are_ordered) {
    constexpr size_t kFewSteps = 4;
    bool is_small = steps_.size() <= kFewSteps;
    for (const auto& step : steps_) {
      starts_.push_back(starts_.back() + step->chunks_left());
      is_small &= step->is_small();
    }
    divide(starts_.back(), is_small);
  }

  void rewind() override {
    Work::rewind();
    finished_ = 0;
    for (const auto& step : steps_) step->rewind();
  }

  void trace(check::Footprint& footprint) const override {
    for (const auto& step : steps_) step->trace(footprint);
  }

 private:
  void run(size_t chunk) noexcept override {
    const size_t step =
        std::upper_bound(starts_.begin(), starts_.end(), chunk) - starts_.begin() - 1;
    // Chunks are taken in order, so those that this one waits for are running already.
    while (are_ordered_ && finished_ < starts_[step]) std::this_thread::yield();
    steps_[step]->run_next_chunk();
    ++finished_;
  }

  std::optional<Error> failure() const override {
    for (const auto& step : steps_) {
      if (auto error = step->finish()) return error;
    }
    return std::nullopt;
  }

  const Works steps_;
  const bool are_ordered_;
  std::vector<size_t> starts_{0};  // The number of each step's first chunk.
  std::atomic<size_t> finished_{0};
};

}  // namespace

std::unique_ptr<Work> new_tasks(const char* name, int64_t count, int64_t elements,
                                std::function<void(int64_t)> run, Trace trace) {
  return std::make_unique<Tasks>(name, count, elements, std::move(run), std::move(trace));
}

std::unique_ptr<Work> one_after_another(const char* name, Works steps) {
  if (steps.size() == 1) return std::move(steps[0]);
  return std::make_unique<Steps>(name, std::move(steps), true);
}

std::unique_ptr<Work> side_by_side(const char* name, Works steps) {
  return std::make_unique<Steps>(name, std::move(steps), false);
}

bool read_run(check::Footprint& footprint, const std::byte* first, int64_t item_size, int64_t count,
              int64_t step) {
  if (step == 1) item_size *= std::exchange(count, 1);
  bool is_defined = true;
  for (int64_t i = 0; i < count; ++i) {
    footprint.read(first + i * step * item_size, item_size);
    is_defined &= footprint.is_written(first + i * step * item_size, item_size);
  }
  return is_defined;
}

void write_run(check::Footprint& footprint, const std::byte* first, int64_t item_size,
               int64_t count, int64_t step, bool is_defined) {
  if (step == 1) item_size *= std::exchange(count, 1);
  for (int64_t i = 0; i < count; ++i) {
    footprint.write(first + i * step * item_size, item_size, is_defined);
  }
}

}  // namespace emu
