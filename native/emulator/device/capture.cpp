#include "device/capture.h"

#include <algorithm>
#include <utility>

#include "device/event.h"
#include "device/settings.h"
#include "device/task_group.h"

namespace emu {
namespace {

using Captures = std::vector<std::shared_ptr<Capture>>;

thread_local aclmdlRICaptureMode thread_mode = ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;

Captures& active() { return immortal<Captures>(); }

bool is_default(const std::shared_ptr<Stream>& stream) {
  return stream == stream->context->streams.front();
}

void require_no_ban(aclError code, const char* what) {
  std::optional<Error> refusal;
  for (const auto& capture : active()) {
    if (!capture->bans_synchronous_copies()) continue;
    refusal = {code, concat(what,
                            " is banned during this capture. Queue it with pinned memory, or "
                            "capture in ACL_MODEL_RI_CAPTURE_MODE_RELAXED")};
    capture->spoil(*refusal);
  }
  if (refusal) throw *refusal;
}

}  // namespace

void Capture::begin(const std::shared_ptr<Stream>& stream, aclmdlRICaptureMode mode) {
  if (!chip().traits().captures_graphs) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, chip().name, " cannot capture graphs");
  }
  if (is_default(stream)) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "a default stream cannot capture; create a stream");
  }
  if (stream->capture) fail(ACL_ERROR_RT_STREAM_CAPTURED, "the stream is capturing already");
  stream->context->require_running();
  const auto capture = std::make_shared<Capture>(mode);
  capture->graph_ = std::make_shared<Graph>(stream->context);
  capture->join(stream);
  capture->graph_->handle = graphs().add(capture->graph_);
  active().push_back(capture);
}

void* Capture::end(const Stream& stream) {
  const auto capture = stream.capture;
  if (!capture) fail(ACL_ERROR_RT_STREAM_NOT_CAPTURED, "the stream is not capturing");
  if (capture->lane_of(stream) != 0) {
    fail(ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED,
         "this stream only joined the capture; end it on the stream where it began");
  }
  if (capture->mode_ != ACL_MODEL_RI_CAPTURE_MODE_RELAXED &&
      capture->thread_ != std::this_thread::get_id()) {
    fail(ACL_ERROR_RT_STREAM_CAPTURE_WRONG_THREAD,
         "only the thread that began the capture can end it, unless its mode is RELAXED");
  }
  if (const auto& cause = capture->spoiled_by_) {
    capture->abandon();
    fail(ACL_ERROR_RT_STREAM_CAPTURE_INVALIDATED, "the capture is void, since a call in it was ",
         "refused with ", cause->code, ": ", cause->text);
  }
  if (const Stream* stray = capture->find_unjoined()) {
    capture->abandon();
    fail(ACL_ERROR_RT_STREAM_UNJOINED, "stream ", stray->handle,
         " joined the capture, so its last task must be an event record that leads back to the "
         "stream where the capture began");
  }
  capture->release_streams();
  capture->graph_->is_capturing = false;
  if (check::is_on()) check::created(capture->graph_->handle, "graph");
  return capture->graph_->handle;
}

void Capture::add(const Stream& stream, Task task) {
  if (stream.open_group) require_groupable(task);
  const size_t lane = lane_of(stream);
  Graph::Lane& captured = graph_->lanes[lane];
  if (std::holds_alternative<std::shared_ptr<Work>>(task)) {
    captured.latest_work = Graph::work_number(lane, captured.tasks.size());
  }
  captured.tasks.push_back(std::move(task));
  members_[lane].last_record = nullptr;
}

CapturedRecord Capture::add_record(const Stream& stream) {
  const auto signal = graph_->signals.emplace_back(std::make_shared<Signal>());
  add(stream, Marker([signal](bool) { scheduler().set(*signal); }));
  members_[lane_of(stream)].last_record = signal;
  return {weak_from_this(), signal};
}

void Capture::add_wait(const std::shared_ptr<Stream>& stream,
                       const std::shared_ptr<Signal>& record) {
  if (stream->context != graph_->context) {
    fail(ACL_ERROR_RT_STREAM_CONTEXT, "the event was captured in another context");
  }
  if (is_default(stream)) {
    fail(ACL_ERROR_RT_STREAM_CAPTURE_IMPLICIT,
         "the event was captured, and a default stream cannot join a capture");
  }
  if (!stream->capture) join(stream);
  if (stream->capture.get() != this) {
    fail(ACL_ERROR_STREAM_CAPTURE_CONFLICT, "the event and the stream are in different captures");
  }
  add(*stream, record);
  members_[lane_of(*stream)].awaited.push_back(record);
}

void Capture::spoil(const Error& refusal) {
  if (!spoiled_by_) spoiled_by_ = refusal;
}

void Capture::refuse(const Error& refusal) {
  spoil(refusal);
  throw refusal;
}

void Capture::abandon() {
  graphs().erase(graph_->handle);
  release_streams();
}

bool Capture::bans_synchronous_copies() const {
  constexpr auto kGlobal = ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;
  constexpr auto kRelaxed = ACL_MODEL_RI_CAPTURE_MODE_RELAXED;
  if (mode_ == kRelaxed || thread_mode == kRelaxed) return false;
  return thread_ == std::this_thread::get_id() || (mode_ == kGlobal && thread_mode == kGlobal);
}

size_t Capture::lane_of(const Stream& stream) const {
  const auto is_it = [&](const Member& member) { return member.stream.get() == &stream; };
  return std::find_if(members_.begin(), members_.end(), is_it) - members_.begin();
}

void Capture::join(const std::shared_ptr<Stream>& stream) {
  if (stream->open_group) {
    fail(ACL_ERROR_STREAM_TASK_GROUP_STATUS, "the stream is updating tasks; end that first");
  }
  graph_->add_lane();
  members_.push_back({stream, nullptr, {}});
  stream->capture = shared_from_this();
}

void Capture::release_streams() {
  const auto self = shared_from_this();
  for (const Member& member : members_) {
    member.stream->capture = nullptr;
    member.stream->open_group = nullptr;
  }
  active().erase(std::find(active().begin(), active().end(), self));
}

const Stream* Capture::find_unjoined() const {
  std::vector<Gate> awaited = members_.front().awaited;
  std::vector<Member> strays(members_.begin() + 1, members_.end());
  const auto leads_back = [&](const Member& member) {
    return std::count(awaited.begin(), awaited.end(), member.last_record) > 0;
  };
  while (!strays.empty()) {
    const auto joined = std::find_if(strays.begin(), strays.end(), leads_back);
    if (joined == strays.end()) return strays.front().stream.get();
    awaited.insert(awaited.end(), joined->awaited.begin(), joined->awaited.end());
    strays.erase(joined);
  }
  return nullptr;
}

aclmdlRICaptureMode exchange_thread_mode(aclmdlRICaptureMode mode) {
  return std::exchange(thread_mode, mode);
}

void require_not_capturing(const Stream& stream, const char* verb) {
  if (!stream.capture) return;
  stream.capture->refuse({ACL_ERROR_RT_STREAM_CAPTURED,
                          concat("stream ", stream.handle, " is capturing, so it cannot be ", verb,
                                 "; end the capture first")});
}

void require_not_captured(const Event& event, const char* verb) {
  if (!event.captured) return;
  const Error refusal{ACL_ERROR_RT_EVENT_CAPTURED,
                      concat("the event's latest record was captured, so it cannot be ", verb,
                             "; record it again outside the capture")};
  if (const auto capture = event.captured->capture.lock()) capture->spoil(refusal);
  throw refusal;
}

void require_synchronous_copy_allowed() {
  require_no_ban(ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT, "a synchronous copy or fill");
}

void require_pageable_copy_allowed(const Stream& stream) {
  if (stream.capture) {
    stream.capture->refuse(
        {ACL_ERROR_RT_PARAM_INVALID, "the host side of a captured copy must be pinned"});
  }
  require_no_ban(ACL_ERROR_RT_CAPTURE_MODE_BLOCK_ASYNC, "a copy with pageable memory");
}

}  // namespace emu
