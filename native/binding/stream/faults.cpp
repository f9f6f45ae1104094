#include "stream/faults.h"

#include <utility>

#include "launch/index_check.h"
#include "stream/spoiling.h"

namespace pg {
namespace {

// Twice what a device's queue holds, so those that are joined to make room have completed.
constexpr size_t kMostDependencies = 4096;

// The faults that a wait has taken from one stream, in the order of their submissions.
struct Taken {
  Stream* stream;
  uint64_t number;
  std::vector<Fault> faults;
};

void on_failed_task(aclrtExceptionInfo* info) {
  if (pg_is_forked()) return;
  const int device = acl.aclrtGetDeviceIdFromExceptionInfo(info);
  const int64_t id = acl.aclrtGetStreamIdFromExceptionInfo(info);
  const int code = acl.aclrtGetErrorCodeFromExceptionInfo(info);
  Fault fault{Fault::kTask, 0, {code, "a task on the device", {}, {}}};
  fault.task = acl.aclrtGetTaskIdFromExceptionInfo(info);
  if (!is_device_fault(code)) return;

  const Context& context = Context::of(device);
  const std::lock_guard lock(state_mutex());
  const auto& streams = context.streams_while_locked();
  const bool is_ours = std::any_of(streams.begin(), streams.end(),
                                   [&](const auto& stream) { return stream->id() == id; });
  for (const auto& stream : streams) {
    Outcome& outcome = stream->outcome;
    // A device may name the stream inside a graph, which nobody knows.
    const bool may_be_graph = !is_ours && outcome.last_graph > outcome.judged;
    // The owner of a borrowed stream sees to the faults of its own work.
    const bool is_its = stream->id() == id && (stream->must_finish() || stream->is_admitting());
    fault.number = may_be_graph ? outcome.judged + 1 : 0;
    if (is_its || may_be_graph) outcome.add(fault);
  }
}

// Upstream streams come first. Needs state_mutex().
std::vector<Reach> reach_of(Stream& stream, uint64_t number) {
  std::vector<Reach> reach{{stream.shared_from_this(), number}};
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (size_t next = 0; next < reach.size(); ++next) {
      for (const Dependency& dependency : reach[next].stream->outcome.dependencies) {
        const auto& upstream = dependency.upstream;
        const uint64_t theirs = dependency.needed.last;
        if (dependency.number > reach[next].number) break;
        if (theirs <= upstream->outcome.judged) continue;
        const auto is_it = [&](const Reach& each) { return each.stream == upstream; };
        const auto known = std::find_if(reach.begin(), reach.end(), is_it);
        if (known == reach.end()) {
          reach.push_back({upstream, theirs});
        } else if (known->number < theirs) {
          known->number = theirs;
          has_grown = true;
        }
      }
    }
  }
  std::reverse(reach.begin(), reach.end());
  return reach;
}

// The rest of this namespace needs state_mutex().

std::vector<Fault> take_faults(Stream& stream, uint64_t number) {
  auto& faults = stream.outcome.faults;
  if (faults.empty()) return {};
  locate_faults(stream.outcome);
  const auto due = std::stable_partition(faults.begin(), faults.end(), [&](const Fault& fault) {
    return fault.number == 0 || fault.number > number;
  });
  std::vector<Fault> taken(std::make_move_iterator(due), std::make_move_iterator(faults.end()));
  faults.erase(due, faults.end());
  std::stable_sort(taken.begin(), taken.end(),
                   [](const Fault& a, const Fault& b) { return a.number < b.number; });
  return taken;
}

std::string list_suspects(const std::string& lines) {
  return lines.empty() ? "It came from work that was queued outside this package.\n"
                       : "Queued since the last clean synchronisation:\n" + lines;
}

bool is_from_acl(const Fault& fault) {
  return fault.source != Fault::kIndex && fault.source != Fault::kUpstream;
}

// One stream's own faults as one. ACL's words come first, and then ours.
std::optional<Failure> describe(const Taken& taken) {
  const auto& faults = taken.faults;
  const auto device = std::find_if(faults.begin(), faults.end(), is_from_acl);
  auto index = std::find_if(faults.begin(), faults.end(),
                            [](const Fault& fault) { return fault.source == Fault::kIndex; });
  if (device == faults.end() && index == faults.end()) return std::nullopt;
  // Behind failed or dropped work, a bad index is no news.
  const bool is_first = device != faults.end() && index != faults.end() &&
                        (device->failure.code == ACL_ERROR_RT_STREAM_ABORT ||
                         (device->source != Fault::kStream && device->number < index->number));
  if (is_first) index = faults.end();
  Failure failure = (device == faults.end() ? index : device)->failure;
  if (index != faults.end()) failure.note = index->failure.note;
  const Fault& first = *(index == faults.end() ? device : index);
  failure.note += taken.stream->outcome.history.describe(first.call);
  return failure;
}

// `earlier` is the first fault that has been raised before, if the work follows from one.
Failure describe(const std::vector<Taken>& all, const std::string& suspects,
                 const std::shared_ptr<const Failure>& earlier) {
  std::optional<Failure> first;
  std::string effects;
  for (const Taken& taken : all) {
    auto failure = describe(taken);
    if (failure && first) {
      effects += "The stream that relied on it failed too, with " + std::to_string(failure->code) +
                 ": " + (failure->text.empty() ? failure->note : failure->text) + "\n";
    } else if (failure) {
      first = std::move(failure);
    }
  }
  first->note += list_suspects(suspects) + effects;
  first->serial = pg_next_serial();
  if (earlier) first->cause = first_of(earlier);
  return *first;
}

// Returns the fault to raise, if there is one.
std::shared_ptr<const Failure> judge(const std::vector<Reach>& reach, Raise which) {
  std::shared_ptr<const Failure> earlier, result;
  bool is_earlier_due = false;
  std::vector<Taken> all;
  for (const auto& [stream, number] : reach) {
    Outcome& outcome = stream->outcome;
    std::vector<Fault> own;
    for (Fault& fault : take_faults(*stream, number)) {
      if (fault.source == Fault::kTask && fault.failure.call != kSynchronization) {
        outcome.raised_ahead.push_back(fault.failure.code);
      }
      if (fault.source != Fault::kUpstream) {
        own.push_back(std::move(fault));
        continue;
      }
      if (!earlier) earlier = fault.upstream;
      // A mark guards an array, but only a wait can guard pinned memory.
      is_earlier_due |= (which == Raise::kAll && !fault.is_quiet) ||
                        (fault.number <= outcome.last_download && stream == reach.back().stream);
    }
    if (!own.empty()) all.push_back({stream.get(), number, std::move(own)});
  }

  if (!all.empty()) {
    const auto fault = std::make_shared<Failure>();
    Spoiling spoiling(fault, reach);
    for (const auto& [stream, number, faults] : all) {
      const uint64_t first = faults.front().number;
      const bool spoils_all = std::exchange(stream->outcome.has_lost_faults, false);
      spoiling.spoil(*stream, std::min(stream->outcome.judged, first - 1),
                     {first, spoils_all ? UINT64_MAX : number});
    }
    *fault = describe(all, spoiling.suspects(), earlier);
    fault->has_gather = spoiling.suspects_a_gather();
    result = fault;
  } else if (is_earlier_due) {
    Failure again = repeat(first_of(earlier));
    again.note += "The work that was waited for depends on that, so its results are not valid.\n";
    result = std::make_shared<Failure>(again);
  }

  for (const auto& [stream, number] : reach) {
    Outcome& outcome = stream->outcome;
    outcome.judged = std::max(outcome.judged, std::min(number, stream->next_number() - 1));
    auto& dependencies = outcome.dependencies;
    while (!dependencies.empty() && dependencies.front().number <= outcome.judged) {
      dependencies.pop_front();
    }
  }
  return result;
}

}  // namespace

void listen_for_failed_tasks() {
  // The older function has one slot for all libraries.
  if (acl.aclrtExceptionInfoCallbackRegister) {
    try_twice(acl.aclrtExceptionInfoCallbackRegister, on_failed_task);
  } else {
    try_twice(acl.aclrtSetExceptionInfoCallback, on_failed_task);
  }
}

void locate_faults(Outcome& outcome) {
  for (Fault& fault : outcome.faults) {
    const History::Entry* entry = fault.number ? nullptr : outcome.history.find(fault.task);
    if (!entry) continue;
    fault.number = entry->number;
    if (entry->task == fault.task) fault.call = entry->call;
  }
}

void note_synchronised(Stream& stream, std::optional<Failure> failure) {
  Outcome& outcome = stream.outcome;
  auto& faults = outcome.faults;
  if (!failure && faults.empty()) return outcome.raised_ahead.clear();
  const auto raised = std::exchange(outcome.raised_ahead, {});
  const auto is_unreported = [](const Fault& fault) {
    return fault.source == Fault::kTask && fault.failure.call != kSynchronization;
  };
  if (!failure && !stream.context().may_hold_faults()) {
    // Other code has taken them, by a synchronisation of its own. Their results are bad all the
    // same.
    locate_faults(outcome);
    const auto taken =
        std::stable_partition(faults.begin(), faults.end(), std::not_fn(is_unreported));
    const std::vector<Fault> all(taken, faults.end());
    faults.erase(taken, faults.end());
    for (const Fault& fault : all) {
      if (!fault.call.label) continue;
      Failure told = fault.failure;
      told.note += "It was " + std::string(fault.call.label) + ".\n";
      const std::vector<Reach> reach;
      Spoiling(std::make_shared<Failure>(told), reach)
          .spoil(stream, fault.number - 1, {fault.number, fault.number});
    }
    return;
  }
  const bool is_told = std::any_of(faults.begin(), faults.end(), is_unreported);
  if (!is_told && !failure) return;
  if (!is_told && std::count(raised.begin(), raised.end(), failure->code)) return;
  if (!is_told) return faults.push_back({Fault::kStream, stream.synchronized() + 1, *failure});
  locate_faults(outcome);
  // ACL reports only one of them. A wait for an event may have had the first one's text already.
  for (Fault& fault : faults) {
    if (!is_unreported(fault)) continue;
    if (fault.number == 0) fault.number = stream.synchronized() + 1;
    fault.failure.call = kSynchronization;
    if (failure && fault.failure.text.empty() && fault.failure.code == failure->code) {
      fault.failure.text = std::exchange(failure->text, {});
    }
  }
}

void add_dependency(Stream& stream, const std::shared_ptr<Stream>& upstream, Numbers numbers,
                    bool is_one_launch) {
  if (numbers.last <= upstream->outcome.judged || upstream.get() == &stream) return;
  auto& all = stream.outcome.dependencies;
  if (all.size() >= kMostDependencies) {
    // Of the older half, one dependency on each stream remains.
    std::deque<Dependency> joined;
    for (; all.size() > kMostDependencies / 2; all.pop_front()) {
      const auto same = std::find_if(joined.begin(), joined.end(), [&](const Dependency& each) {
        return each.upstream == all.front().upstream;
      });
      if (same == joined.end()) {
        joined.push_back(all.front());
      } else {
        same->needed.add(all.front().needed.first, all.front().needed.last);
      }
    }
    all.insert(all.begin(), joined.begin(), joined.end());
  }
  all.push_back({stream.next_number(), upstream, numbers, is_one_launch});
}

void raise_faults(const ContextGuard& guard, Stream& stream, uint64_t number, Raise which) {
  std::unique_lock lock(state_mutex());
  const auto reach = reach_of(stream, number);
  lock.unlock();
  for (const auto& [each, until] : reach) {
    if (each.get() != &stream) each->fetch_faults(guard, until);
  }
  const std::lock_guard alone(stream.context().judging);
  for (const auto& [each, until] : reach) read_index_checks(guard, *each, until);
  lock.lock();
  const auto fault = judge(reach, which);
  lock.unlock();
  if (fault) throw *fault;
}

bool has_unraised_faults(const ContextGuard& guard, Stream& stream, uint64_t number) {
  std::unique_lock lock(state_mutex());
  const auto reach = reach_of(stream, number);
  lock.unlock();
  const std::lock_guard alone(stream.context().judging);
  for (const auto& [each, until] : reach) read_index_checks(guard, *each, until);
  lock.lock();
  const auto is_new = [](const Fault& fault) { return fault.source != Fault::kUpstream; };
  const bool answer = std::any_of(reach.begin(), reach.end(), [&](const Reach& each) {
    return std::any_of(each.stream->outcome.faults.begin(), each.stream->outcome.faults.end(),
                       is_new);
  });
  lock.unlock();
  return answer;
}

std::shared_ptr<const Failure> fault_of(const Stream& stream, uint64_t number) {
  const std::lock_guard lock(state_mutex());
  for (const auto& [numbers, fault] : stream.outcome.spoiled) {
    if (numbers.meet(number, number)) return fault;
  }
  return nullptr;
}

void blame(const std::vector<std::shared_ptr<Stream>>& streams, Failure& fault) {
  const std::lock_guard lock(state_mutex());
  std::vector<Reach> reach;
  for (const auto& stream : streams) reach.push_back({stream, UINT64_MAX});
  const auto shared = std::make_shared<Failure>();
  Spoiling spoiling(shared, reach);
  for (const auto& stream : streams) {
    Outcome& outcome = stream->outcome;
    const auto is_this = [&](const Fault& each) {
      return each.source == Fault::kTask && each.failure.code == fault.code;
    };
    const auto kept = std::remove_if(outcome.faults.begin(), outcome.faults.end(), is_this);
    if (kept != outcome.faults.end()) outcome.raised_ahead.push_back(fault.code);
    outcome.faults.erase(kept, outcome.faults.end());
    spoiling.spoil(*stream, stream->synchronized(), {stream->synchronized() + 1, UINT64_MAX});
  }
  fault.note += list_suspects(spoiling.suspects());
  fault.has_gather = spoiling.suspects_a_gather();
  fault.serial = pg_next_serial();
  *shared = fault;
}

}  // namespace pg
