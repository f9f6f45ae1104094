// Capturing streams into a graph, and what that forbids. Needs the scheduler's lock.
#pragma once

#include <thread>

#include "acl/acl_rt.h"
#include "device/graph.h"

namespace emu {

struct Event;

// The latest record of an event, if that was captured.
struct CapturedRecord {
  std::weak_ptr<Capture> capture;
  std::shared_ptr<Signal> signal;
};

class Capture : public std::enable_shared_from_this<Capture> {
 public:
  static void begin(const std::shared_ptr<Stream>& stream, aclmdlRICaptureMode mode);
  // Returns the graph's handle.
  static void* end(const Stream& stream);

  explicit Capture(aclmdlRICaptureMode mode) : mode_(mode) {}

  void add(const Stream& stream, Task task);
  CapturedRecord add_record(const Stream& stream);
  // A stream that is not capturing yet joins.
  void add_wait(const std::shared_ptr<Stream>& stream, const std::shared_ptr<Signal>& record);

  // The vendor's documents say that a refused call spoils the capture, and its source does not.
  void spoil(const Error& refusal);
  [[noreturn]] void refuse(const Error& refusal);
  void abandon();

  bool bans_synchronous_copies() const;
  bool is_spoiled() const { return spoiled_by_.has_value(); }
  const std::shared_ptr<Graph>& graph() const { return graph_; }
  size_t lane_of(const Stream& stream) const;

 private:
  struct Member {
    std::shared_ptr<Stream> stream;
    Gate last_record;  // Null unless its last task is a record.
    std::vector<Gate> awaited;
  };

  void join(const std::shared_ptr<Stream>& stream);
  void release_streams();
  const Stream* find_unjoined() const;

  const aclmdlRICaptureMode mode_;
  const std::thread::id thread_ = std::this_thread::get_id();
  std::shared_ptr<Graph> graph_;
  std::vector<Member> members_;  // One for each of the graph's lanes.
  std::optional<Error> spoiled_by_;
};

aclmdlRICaptureMode exchange_thread_mode(aclmdlRICaptureMode mode);

// `verb` says what was to be done to the stream or event.
void require_not_capturing(const Stream& stream, const char* verb);
void require_not_captured(const Event& event, const char* verb);
void require_synchronous_copy_allowed();
void require_pageable_copy_allowed(const Stream& stream);

}  // namespace emu
