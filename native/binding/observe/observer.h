// What benchmark() and trace() have in common: being told of work, and timing it with events.
#pragma once

#include <cmath>
#include <deque>
#include <optional>
#include <string>

#include "stream/stream.h"

namespace pg {

// Microseconds on the host's monotonic clock.
inline double microseconds(Clock::time_point time = Clock::now()) {
  return std::chrono::duration<double, std::micro>(time.time_since_epoch()).count();
}

// Guards all observers. It is taken after a stream's turn, and before state_mutex().
std::mutex& observing();

// Timing events on one stream. ACL defines elapsed time only within a stream, so each stream has
// a clock of its own, which starts at its first stamp.
class Stamps {
 public:
  static constexpr int64_t kNone = -1;

  explicit Stamps(Stream& stream);
  ~Stamps();

  // Returns the stamp's index, or kNone if ACL refuses. Needs the stream's turn.
  int64_t add(const ContextGuard& guard);
  // Reads the stamps that the device has completed, and keeps their events for later ones.
  void collect(const ContextGuard& guard);
  // Starts the clock again. Events that the device may yet reach are not reused.
  void clear();

  size_t pending() const { return pending_.size(); }
  // On the stream's clock, in microseconds. NaN if it is not known.
  double time(int64_t index) const;
  // The host's time when the stream's clock started. No stamp passes before it is recorded, and
  // one on an idle stream passes at once, so this is the earliest time that fits them all.
  double origin() const { return origin_; }

  const std::shared_ptr<Stream> stream;

 private:
  struct Pending {
    aclrtEvent event;
    double recorded_at;
  };

  void drop(aclrtEvent event) const;

  ContextUser user_;
  std::deque<Pending> pending_;
  std::vector<aclrtEvent> spare_;
  aclrtEvent latest_ = nullptr;  // The last one read. Short steps keep ACL's floats precise.
  double latest_time_ = 0;
  double origin_ = -INFINITY;
  std::vector<double> times_;
};

class Observer : public Object {
 public:
  // A runtime may open and close inside a trace.
  bool is_owned_by_host() const override { return true; }
  bool needs_safe_point() const override { return true; }

  // These are called with observing() held.
  virtual void before(const Submission& submission) = 0;
  virtual void after(const Submission& submission) = 0;
  virtual void on_host(const HostSpan& span, const Outline& outline) = 0;
  virtual void on_idle(const ContextGuard&, Stream&) {}
  virtual void on_wait(const Stream&, uint64_t, const Stream*, uint64_t) {}
  virtual std::vector<Stamps*> clocks() = 0;
  // What was seen, as JSON.
  virtual std::string report() = 0;

  // These are called without it.
  virtual void start() { listen(true); }
  virtual void stop() { listen(false); }
  void listen(bool is_on);

  // Kept while the other streams are waited for, so that none carries a fault into later work.
  std::optional<Failure> first_fault;
};

// Whether work on the stream is being captured into a graph, and so is not run.
bool is_capturing(const ContextGuard& guard, const Stream& stream);

// A JSON number, or null for NaN.
std::string json_number(double value);

std::shared_ptr<Observer> make_timer(std::shared_ptr<Stream> only);
std::shared_ptr<Observer> make_tracer();

}  // namespace pg
