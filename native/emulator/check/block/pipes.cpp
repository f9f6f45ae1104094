#include "check/block/pipes.h"

#include <algorithm>

#include "device/error.h"

namespace emu::check {
namespace {

std::string flag_name(int from, int to, int id) {
  return concat("flag ", name_of(Pipe(from)), "_", name_of(Pipe(to)), " with id ", id);
}

}  // namespace

void Pipes::enter_block(int arch) {
  arch_ = arch;
  has_auto_sync_ = true;
  if (order_.may_overflow()) {
    std::fill_n(cells_, memory_.size() / sizeof(Cell), Cell{});
    order_ = {};
  }
  accesses_.clear();
  order_.finish_all();
  over_with_threads_ = PipeOrder::Counts{};
  operation_start_ = instruction_start_ = order_.latest(Pipe::kVector);
  function_start_ = kNever;
  for (auto& from : flags_) {
    for (auto& to : from) {
      for (Flag& flag : to) flag.is_set = false;
    }
  }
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
  // The scalar pipe also learns what the other pipe has waited for.
  PipeOrder::Counts awaited = order_.over_for(earlier.pipe);
  awaited[static_cast<int>(earlier.pipe)] = number;
  if (scalar_is_later) order_.acquire(Pipe::kScalar, awaited);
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
  const PipeOrder::Counts over = order_.over_for(access.pipe);
  uint32_t limits[2 * kPipes];
  for (int other = 0; other < kPipes; ++other) {
    const auto limit = [&](bool against_reads) {
      return std::max<uint32_t>(over[other], other == pipe ? own_limit(access, against_reads) : 0);
    };
    limits[other] = limit(false);
    limits[kPipes + other] = writes ? limit(true) : kNever;
  }

  const uint32_t number = access.actor.thread == kNobody ? issue(access.pipe) : issue_for_thread();
  const uint32_t identity = remember(access);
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
    const bool merges = order_.is_since_last_event(access.pipe, cell.number[own]);
    cell.bytes[own] = merges ? cell.bytes[own] | mask : mask;
    cell.number[own] = number;
    cell.access[own] = identity;
  }
  if (hazard) assume_flag(hazard->earlier.pipe, access.pipe);
  if (writes) operation_start_ = order_.latest(Pipe::kVector);
  return hazard;
}

uint32_t Pipes::issue_for_thread() {
  over_with_threads_ = order_.over_for(Pipe::kVector);
  return over_with_threads_[static_cast<int>(Pipe::kVector)] = issue(Pipe::kVector);
}

void Pipes::assume_threads_are_over() {
  order_.release(Pipe::kVector);
  order_.acquire(Pipe::kScalar, over_with_threads_);
}

void Pipes::on_event(pyacl::PipeEvent event, Pipe from, Pipe to, int id, Footprint& footprint,
                     const Actor& actor) {
  order_.on_event(event, from, to, id);
  if (from >= Pipe::kAll || event > pyacl::PipeEvent::kWait || id >= kFlagIds) return;
  const int source = static_cast<int>(from), target = static_cast<int>(to);
  Flag& flag = flags_[source][target][id];
  const bool sets = event == pyacl::PipeEvent::kSet;
  if (sets) flag.setter = actor;
  if (std::exchange(flag.is_set, sets) != sets) return;
  footprint.report(
      Rule::kPipeHazard, actor, sets ? "set twice" : "never set", [&](Finding& finding) {
        finding.summary = concat(flag_name(source, target, id),
                                 sets ? " is set again before anything has waited for it"
                                      : " is awaited, but was not set");
        finding.remedy = "a flag is one bit. Pair each set with one later wait";
      });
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
  function_start_ = is_entered ? order_.latest(Pipe::kVector) : kNever;
  order_.release(Pipe::kVector);
}

}  // namespace emu::check
