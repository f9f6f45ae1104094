// A stream's outcome, and whom a fault is blamed on.
#include <utility>

#include "graph.h"
#include "stream.h"

namespace pg {

// The stream is idle, so this does not block. A query alone would not report a fault.
void Stream::collect_outcome(const Bound& bound) {
  const std::shared_lock no_device_synchronisation(context_.outcomes);
  const int code = acl.aclrtSynchronizeStream(handle_);
  if (code == ACL_SUCCESS && !deferred_) return settle();
  Failure failure = code ? Failure{code, "aclrtSynchronizeStream", take_error_text(), {}}
                         : *std::exchange(deferred_, std::nullopt);
  throw_if_stopped(bound, failure);
  if (!is_device_fault(failure.code)) throw failure;
  blame({shared_from_this()}, failure);
  settle();
  throw failure;
}

void Stream::throw_if_stopped(const Bound&, const Failure& failure) {
  // Only under stop-on-failure does a query report a fault.
  auto status = ACL_STREAM_STATUS_NOT_READY;
  const int code = acl.aclrtStreamQuery(is_capturing_ ? nullptr : handle_, &status);
  const std::string text = code ? take_error_text() : "";
  if (!is_device_fault(code)) return;
  context_.die(failure.code == code ? failure : Failure{code, "aclrtStreamQuery", text, {}});
}

void blame(const std::vector<std::shared_ptr<Stream>>& faulty, Failure& fault) {
  const std::lock_guard lock(books());
  note_fault_for_graphs();
  const auto streams = with_dependents(faulty);
  std::string suspects;
  for (const auto& stream : streams) {
    for (const auto& [label, count] : stream->launches_) {
      const std::string times = count > 1 ? " (" + std::to_string(count) + " times)" : "";
      suspects += "  " + (label + times) + "\n";
    }
    if (const uint64_t more = stream->unlisted_launches_) {
      suspects += "  and " + std::to_string(more) + " more\n";
    }
  }
  fault.note += suspects.empty() ? "It came from work that was queued outside this package.\n"
                                 : "Queued since the last clean synchronisation:\n" + suspects;
  fault.serial = pg_next_serial();
  // Work that relied on a failed supplier is blamed before its own outcome is known.
  for (const auto& stream : faulty) {
    if (!stream->has_settled(stream->last_blamed_)) fault.cause = first_of(stream->last_fault_);
  }
  const auto shared = std::make_shared<const Failure>(fault);
  for (const auto& stream : streams) {
    stream->fault_since_admission_ = stream->last_fault_ = shared;
    stream->last_blamed_ = stream->submitted_;
  }
  for (const auto& [handle, object] : objects()) {
    auto* block = dynamic_cast<Block*>(object.get());
    if (!block) continue;
    for (const auto& stream : streams) block->spoil(*stream, shared);
  }
}

}  // namespace pg
