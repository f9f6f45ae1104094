#include "check/block/pipes.h"

#include <algorithm>

#include "device/error.h"

namespace emu::check {
namespace {

constexpr int kScalar = static_cast<int>(Pipe::kScalar);
constexpr int kVector = static_cast<int>(Pipe::kVector);

std::string flag_name(int from, int to, int id) {
  return concat("flag ", name_of(Pipe(from)), "_", name_of(Pipe(to)), " with id ", id);
}

}  // namespace

void Pipes::enter_block(int arch) {
  arch_ = arch;
  has_auto_sync_ = true;
  if (*std::max_element(issued_.begin(), issued_.end()) > kNever / 2) {
    std::fill_n(cells_, memory_.size() / sizeof(Cell), Cell{});
    std::fill_n(queue_flags_, kQueueFlags, Counts{});
    std::fill_n(tokens_, pyacl::kPipeTokens, Counts{});
    issued_ = {};
  }
  accesses_.clear();
  over_.fill(issued_);
  at_last_event_ = over_with_threads_ = issued_;
  operation_start_ = instruction_start_ = issued_[kVector];
  function_start_ = kNever;
  for (auto& from : flags_) {
    for (auto& to : from) {
      for (Flag& flag : to) flag.is_set = false;
    }
  }
}

Pipes::Counts& Pipes::over_for(Pipe pipe) {
  Counts& over = over_[static_cast<int>(pipe)];
  for (int other = kScalar + 1; other < kPipes; ++other) {
    over[other] = std::max(over[other], over_[kScalar][other]);
  }
  return over;
}

// Accesses of the same pipe up to this number need no barrier.
uint32_t Pipes::own_limit(const UbAccess& access, bool against_reads) const {
  if (access.pipe == Pipe::kScalar) return kNever;
  if (access.pipe != Pipe::kVector || arch_ == 2201) return 0;
  // On dav-3510 only a load can overtake, and only a store of its own vector function.
  return access.kind == Access::kRead && !against_reads ? function_start_ : kNever;
}

bool Pipes::is_ordered_by_compiler(const UbAccess& earlier, uint32_t number,
                                   const UbAccess& later) {
  if (earlier.pipe == later.pipe) {
    // On dav-3510 the vector pipe comes here only for a vector function's loads and stores.
    const bool is_same_instruction =
        number > instruction_start_ && later.api && earlier.api == later.api;
    return later.pipe == Pipe::kVector && arch_ == 2201 &&
           (number > operation_start_ || is_same_instruction ||
            (has_auto_sync_ && earlier.is_tensor_api() && later.is_tensor_api()));
  }
  const bool scalar_is_later = later.pipe == Pipe::kScalar;
  if (!has_auto_sync_ || (!scalar_is_later && earlier.pipe != Pipe::kScalar)) return false;
  const UbAccess &scalar = scalar_is_later ? later : earlier,
                 &other = scalar_is_later ? earlier : later;
  // The tensor API's scalars get the benefit of the doubt against SIMT threads.
  if (!scalar.is_tensor_api() || !(other.is_tensor_api() || other.actor.thread != kNobody))
    return false;
  uint32_t& over = over_[static_cast<int>(later.pipe)][static_cast<int>(earlier.pipe)];
  if (scalar_is_later) over = std::max(over, number);
  return true;
}

uint32_t Pipes::remember(const UbAccess& access) {
  for (size_t at = accesses_.size(); at-- > 0;) {
    const UbAccess& known = accesses_[at];
    if (known.actor.line == access.actor.line && known.api == access.api &&
        known.kind == access.kind && known.pipe == access.pipe) {
      return at;
    }
  }
  const Shield shield;
  accesses_.push_back(access);
  return accesses_.size() - 1;
}

std::optional<Hazard> Pipes::access(const UbAccess& access, size_t offset, size_t bytes) {
  const int pipe = static_cast<int>(access.pipe);
  const bool writes = access.kind != Access::kRead;
  const Counts& over = over_for(access.pipe);
  uint32_t limits[2 * kPipes];
  for (int other = 0; other < kPipes; ++other) {
    const auto limit = [&](bool against_reads) {
      return std::max(over[other], other == pipe ? own_limit(access, against_reads) : 0);
    };
    limits[other] = limit(false);
    limits[kPipes + other] = writes ? limit(true) : kNever;
  }

  const uint32_t number = ++issued_[pipe], identity = remember(access);
  if (access.actor.thread != kNobody) {
    over_with_threads_ = over;
    over_with_threads_[kVector] = number;
  }
  const int own = writes ? pipe : kPipes + pipe;
  std::optional<Hazard> hazard;
  for (size_t start = offset / kCell * kCell, end = offset + bytes; start < end; start += kCell) {
    Cell& cell = cells_[start / kCell];
    const uint32_t mask = (start < offset ? ~0u << (offset - start) : ~0u) &
                          (end - start < kCell ? (1u << (end - start)) - 1 : ~0u);
    int pending = 0;
    for (int at = 0; at < 2 * kPipes; ++at) pending |= cell.number[at] > limits[at];
    for (int at = 0; pending && at < 2 * kPipes; ++at) {
      const uint32_t common = cell.bytes[at] & mask;
      if (cell.number[at] <= limits[at] || !common) continue;
      const UbAccess& earlier = accesses_[cell.access[at]];
      if (is_ordered_by_compiler(earlier, cell.number[at], access)) continue;
      // A flag between two pipes is the likelier omission, and may order the pipe itself too.
      if (!hazard || (hazard->earlier.pipe == access.pipe && earlier.pipe != access.pipe)) {
        hazard = {earlier, start + __builtin_ctz(common), 0};
      }
      if (earlier.pipe == hazard->earlier.pipe) hazard->end = start + kCell - __builtin_clz(common);
    }
    // Accesses with no event between them are over together, so their bytes can be merged.
    const bool merges = cell.number[own] > at_last_event_[pipe];
    cell.bytes[own] = merges ? cell.bytes[own] | mask : mask;
    cell.number[own] = number;
    cell.access[own] = identity;
  }
  if (hazard) assume_flag(hazard->earlier.pipe, access.pipe);
  if (writes) operation_start_ = issued_[kVector];
  return hazard;
}

void Pipes::assume_flag(Pipe from, Pipe to) {
  const int source = static_cast<int>(from);
  Counts carried = over_for(from);
  at_last_event_[source] = carried[source] = issued_[source];
  take_in(to, carried);
}

void Pipes::assume_threads_are_over() {
  at_last_event_[kVector] = std::max(at_last_event_[kVector], over_with_threads_[kVector]);
  take_in(Pipe::kScalar, over_with_threads_);
}

void Pipes::take_in(Pipe pipe, const Counts& carried) {
  Counts& over = over_[static_cast<int>(pipe)];
  for (int other = 0; other < kPipes; ++other) over[other] = std::max(over[other], carried[other]);
}

void Pipes::on_event(pyacl::PipeEvent event, Pipe from, Pipe to, int id, Footprint& footprint,
                     const Actor& actor) {
  if (from >= Pipe::kAll) {
    at_last_event_ = issued_;
    return over_.fill(issued_);
  }
  const int source = static_cast<int>(from), target = static_cast<int>(to);
  if (event == pyacl::PipeEvent::kAcquire) return take_in(to, tokens_[id]);
  if (event != pyacl::PipeEvent::kWait) at_last_event_[source] = issued_[source];
  if (event == pyacl::PipeEvent::kRelease) {
    const Counts& over = over_for(from);
    for (int pipe = 0; pipe < kPipes; ++pipe) {
      tokens_[id][pipe] = std::max(tokens_[id][pipe], pipe == source ? issued_[pipe] : over[pipe]);
    }
    return;
  }
  if (event == pyacl::PipeEvent::kBarrier) {
    over_[source][source] = issued_[source];
    return;
  }
  Flag* const flag = id < kFlagIds ? &flags_[source][target][id] : nullptr;
  Counts& carried = flag ? flag->over : queue_flags_[id - kFlagIds];
  const bool sets = event == pyacl::PipeEvent::kSet;
  if (flag && flag->is_set == sets) {
    footprint.report(
        Rule::kPipeHazard, actor, sets ? "set twice" : "never set", [&](Finding& finding) {
          finding.summary = concat(flag_name(source, target, id),
                                   sets ? " is set again before anything has waited for it"
                                        : " is awaited, but was not set");
          finding.remedy = "a flag is one bit. Pair each set with one later wait";
        });
  }
  if (flag) flag->is_set = sets;
  if (sets) {
    if (flag) flag->setter = actor;
    carried = over_for(from);
    carried[source] = issued_[source];
    return;
  }
  take_in(to, carried);
}

void Pipes::report_flags_left_set(Footprint& footprint) {
  for (int from = 0; from < kPipes; ++from) {
    for (int to = 0; to < kPipes; ++to) {
      for (int id = 0; id < kFlagIds; ++id) {
        const Flag& flag = flags_[from][to][id];
        if (!flag.is_set) continue;
        footprint.report(Rule::kPipeHazard, flag.setter, "left set", [&](Finding& finding) {
          finding.summary = flag_name(from, to, id) + " is left set when the kernel ends";
          finding.remedy =
              "wait for it before returning, or it lets the next kernel's wait pass early";
        });
      }
    }
  }
}

void Pipes::mark_vector_function(bool is_entered) {
  function_start_ = is_entered ? issued_[kVector] : kNever;
  at_last_event_[kVector] = issued_[kVector];
}

}  // namespace emu::check
