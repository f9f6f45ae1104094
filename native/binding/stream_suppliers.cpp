// Streams that share faults: one computes what the other's work relies on.
#include "stream.h"

namespace pg {
namespace {

using WeakStreams = std::vector<std::weak_ptr<Stream>>;

void add_once(WeakStreams& streams, const std::shared_ptr<Stream>& added) {
  const auto is_replaced = [&](const auto& known) {
    return known.expired() || (!known.owner_before(added) && !added.owner_before(known));
  };
  streams.erase(std::remove_if(streams.begin(), streams.end(), is_replaced), streams.end());
  streams.push_back(added);
}

}  // namespace

void Stream::note_waits_for(const std::shared_ptr<Stream>& other) {
  const std::lock_guard lock(books());
  add_once(waits_for_, other);
}

void Stream::rely_on(const std::shared_ptr<Stream>& supplier, uint64_t number) {
  const std::lock_guard lock(books());
  add_once(suppliers_, supplier);
  add_once(supplier->dependents_, shared_from_this());
  // Another thread may have been told of the fault already.
  if (supplier->last_blamed_ >= number) fault_since_admission_ = supplier->last_fault_;
}

void Stream::defer(Failure fault) {
  if (!deferred_) deferred_ = std::move(fault);
}

bool Stream::finish_suppliers(const Bound& bound, Clock::time_point deadline) {
  std::unique_lock lock(books());
  const WeakStreams suppliers = suppliers_;
  lock.unlock();
  try {
    return std::all_of(suppliers.begin(), suppliers.end(), [&](const auto& weak) {
      const auto supplier = weak.lock();
      return !supplier || supplier->finish(bound, deadline);
    });
  } catch (Failure& cause) {
    if (!is_device_fault(cause.code) || context_.is_dead()) throw;
    try {
      collect_outcome(bound);
    } catch (const Failure& effect) {
      cause.note += "The stream that relied on it failed too, with " + std::to_string(effect.code) +
                    ": " + effect.text + "\n";
    }
    throw;
  }
}

std::shared_ptr<void> record_behind(const Bound& bound, Stream& stream) {
  aclrtEvent handle = nullptr;
  PG_CHECK(aclrtCreateEventExWithFlag, &handle, ACL_EVENT_SYNC);
  std::shared_ptr<void> event(handle, [](void* it) { release(acl.aclrtDestroyEvent, it); });
  try {
    stream.submit(bound, {}, nullptr, [&] {
      stream.require_no_capture("others cannot wait for its earlier work");
      PG_CHECK(aclrtRecordEvent, handle, stream.handle());
    });
  } catch (pg_status status) {
    if (status == PG_CLOSED) return nullptr;
    throw;
  }
  return event;
}

std::vector<std::shared_ptr<Stream>> with_dependents(std::vector<std::shared_ptr<Stream>> streams) {
  for (size_t next = 0; next < streams.size(); ++next) {
    for (const auto& weak : streams[next]->dependents_) {
      const auto other = weak.lock();
      if (other && !std::count(streams.begin(), streams.end(), other)) streams.push_back(other);
    }
  }
  return streams;
}

}  // namespace pg
