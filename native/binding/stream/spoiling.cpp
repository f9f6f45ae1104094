#include "stream/spoiling.h"

#include "stream/graph.h"

namespace pg {
namespace {

constexpr size_t kMostSpoiled = 256;

}  // namespace

Spoiling::Spoiling(std::shared_ptr<const Failure> fault, const std::vector<Reach>& reach)
    : fault_(std::move(fault)), reach_(reach) {
  note_fault_for_graphs();
}

uint64_t Spoiling::reach_of(const Stream& stream) const {
  const auto is_it = [&](const Reach& each) { return each.stream.get() == &stream; };
  const auto found = std::find_if(reach_.begin(), reach_.end(), is_it);
  return found == reach_.end() ? 0 : found->number;
}

void Spoiling::spoil(Stream& stream, uint64_t clean, Numbers failed) {
  const bool is_done = std::any_of(done_.begin(), done_.end(), [&](const auto& each) {
    return each.first == &stream && each.second.first <= failed.first &&
           failed.last <= each.second.last;
  });
  if (is_done) return;
  done_.emplace_back(&stream, failed);
  for (const auto& [start, extent] : Extent::all()) {
    extent->spoil(stream, clean, failed, fault_);
  }

  auto& spoiled = stream.outcome.spoiled;
  if (spoiled.size() == kMostSpoiled) {
    spoiled[1].numbers.add(spoiled[0].numbers.first, spoiled[0].numbers.last);
    spoiled.erase(spoiled.begin());
  }
  spoiled.push_back({{failed.first, std::min(failed.last, stream.next_number() - 1)}, fault_});
  if (failed.last == UINT64_MAX) {
    stream.outcome.fault_since_admission = fault_;
  } else {
    spoil_later_work(stream, failed);
  }
  for (const auto& other : stream.context().streams_while_locked()) {
    spoil_dependents(stream, failed, *other);
  }
}

// A server's next step is queued by now, and is good unless it reads what this one wrote.
void Spoiling::spoil_later_work(Stream& stream, Numbers failed) {
  const Outcome& outcome = stream.outcome;
  const auto& entries = outcome.history.entries();
  const auto reader = std::find_if(entries.begin(), entries.end(), [&](const auto& entry) {
    return entry.number > failed.last && entry.reads.meet(failed.first, failed.last);
  });
  uint64_t first = reader == entries.end() ? 0 : reader->number;
  if (!first && outcome.reads.meet(failed.first, failed.last)) first = stream.next_number();
  if (failed.last < outcome.history.forgotten()) first = failed.last + 1;
  if (first) spoil_rest(stream, first - 1, first, false);
}

void Spoiling::spoil_dependents(const Stream& stream, Numbers failed, Stream& other) {
  const uint64_t reached = reach_of(other);
  uint64_t first_in_reach = 0, first_beyond = 0;
  bool is_one_launch = false;
  for (const Dependency& each : other.outcome.dependencies) {
    if (each.upstream.get() != &stream || each.needed.last <= stream.outcome.judged) continue;
    if (!failed.meet(each.needed.first, each.needed.last)) continue;
    uint64_t& first = each.number <= reached ? first_in_reach : first_beyond;
    if (!first) first = each.number;
    is_one_launch |= each.is_one_launch;
  }
  const auto clean_before = [&](uint64_t first) {
    return is_one_launch ? other.outcome.judged : first - 1;
  };
  if (first_in_reach) spoil(other, clean_before(first_in_reach), {first_in_reach, reached});
  if (first_beyond) spoil_rest(other, clean_before(first_beyond), first_beyond, is_one_launch);
}

void Spoiling::spoil_rest(Stream& stream, uint64_t clean, uint64_t first, bool is_quiet) {
  const size_t before = done_.size();
  spoil(stream, clean, {first, UINT64_MAX});
  if (done_.size() == before) return;
  stream.outcome.add({Fault::kUpstream, first, {}, {}, 0, fault_, is_quiet});
}

bool Spoiling::suspects_a_gather() const {
  return std::any_of(done_.begin(), done_.end(),
                     [](const auto& each) { return each.first->outcome.history.has_gather; });
}

std::string Spoiling::suspects() const {
  std::string lines;
  for (auto each = done_.begin(); each != done_.end(); ++each) {
    const auto is_same = [&](const auto& other) { return other.first == each->first; };
    if (std::none_of(done_.begin(), each, is_same))
      lines += each->first->outcome.history.suspects();
  }
  return lines;
}

}  // namespace pg
