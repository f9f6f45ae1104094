// Races between the blocks of one launch.
#include "check/races.h"

#include <algorithm>

namespace emu::check {
namespace {

// Of the spans so far: the one that reaches furthest, and the furthest of any other block.
class Frontier {
 public:
  void add(const Span& span) {
    if (!first_ || span.end > first_->end) {
      if (first_ && first_->actor.block != span.actor.block) second_ = first_;
      first_ = &span;
    } else if (span.actor.block != first_->actor.block && (!second_ || span.end > second_->end)) {
      second_ = &span;
    }
  }

  const Span* rival_of(const Span& span) const {
    const Span* other = first_ && first_->actor.block == span.actor.block ? second_ : first_;
    return other && other->end > span.begin ? other : nullptr;
  }

 private:
  const Span* first_ = nullptr;
  const Span* second_ = nullptr;
};

// Calls `meet` for overlapping spans of different blocks, one from each sorted list.
template <class Meet>
void sweep(const Spans& ones, const Spans& others, Meet meet) {
  Frontier before_ones, before_others;
  for (auto one = ones.begin(), other = others.begin();
       one != ones.end() || other != others.end();) {
    if (other == others.end() || (one != ones.end() && one->begin <= other->begin)) {
      if (const Span* rival = before_others.rival_of(*one)) meet(*one, *rival);
      before_ones.add(*one++);
    } else {
      if (const Span* rival = before_ones.rival_of(*other)) meet(*rival, *other);
      before_others.add(*other++);
    }
  }
}

template <class Predicate>
Spans those(const Spans& spans, Predicate has_it) {
  Spans found;
  std::copy_if(spans.begin(), spans.end(), std::back_inserter(found), has_it);
  return found;
}

// For each run of bytes, its last write, and each block's latest other access since.
class LastWrites {
 public:
  struct Writers {
    void add(const Span& span) {
      const auto own = std::find_if(each_block.begin(), each_block.end(), [&](const Span* s) {
        return s->actor.block == span.actor.block;
      });
      (own == each_block.end() ? each_block.emplace_back() : *own) = &span;
    }

    const Span* write = nullptr;
    std::vector<const Span*> each_block;
  };

  template <class Visit>
  void visit(uintptr_t begin, uintptr_t end, Visit each) {
    const auto last = split_at(end);
    for (auto run = split_at(begin); run != last; ++run) each(run->first, run->second);
  }

  // After a write to all of them, the visited runs are alike.
  void merge(uintptr_t begin, uintptr_t end) {
    runs_.erase(runs_.upper_bound(begin), runs_.lower_bound(end));
  }

 private:
  std::map<uintptr_t, Writers>::iterator split_at(uintptr_t address) {
    const auto next = runs_.upper_bound(address);
    return runs_.try_emplace(next, address, std::prev(next)->second);
  }

  std::map<uintptr_t, Writers> runs_{{0, {}}};  // Each ends where the next begins.
};

// The spans of both lists, each with whether it is from the second.
std::vector<std::pair<const Span*, bool>> by_phase(const Spans& first, const Spans& second) {
  std::vector<std::pair<const Span*, bool>> spans;
  for (const Span& span : first) spans.emplace_back(&span, false);
  for (const Span& span : second) spans.emplace_back(&span, true);
  std::stable_sort(spans.begin(), spans.end(),
                   [](const auto& a, const auto& b) { return a.first->phase < b.first->phase; });
  return spans;
}

constexpr const char* kLineRemedy =
    "a core writes back whole lines of 64 bytes. Give each block lines of its own, or send the "
    "values out through UB with DataCopyPad";

class BlockRaces {
 public:
  BlockRaces(Session& state, const Run& run, const Area& area)
      : state_(state), run_(run), area_(area) {}

  bool among_writes(const Spans& writes, const Spans& atomics) {
    // The last block of a counting scheme stores after all the atomics of the others.
    Frontier stores, early_stores, updates;
    auto atomic = atomics.begin();
    const auto take_atomics_before = [&](uintptr_t address) {
      for (; atomic != atomics.end() && atomic->begin < address; ++atomic) {
        clash(early_stores.rival_of(*atomic), "write", *atomic, "atomic");
        updates.add(*atomic);
      }
    };
    for (const Span& span : writes) {
      take_atomics_before(span.begin);
      clash(stores.rival_of(span), "write", span, "write");
      stores.add(span);
      if (span.actor.may_be_last) continue;
      clash(updates.rival_of(span), "atomic", span, "write");
      early_stores.add(span);
    }
    take_atomics_before(UINTPTR_MAX);
    return found_;
  }

  void among_cache_lines(const Spans& writes) {
    Frontier stores;
    for (const Span& span : writes) {
      if (!span.actor.is_scalar) continue;
      Span line = span;
      line.begin = start_of_line(line.begin);
      if (const Span* rival = stores.rival_of(line)) {
        clash_in_line(*rival, span, line.begin);
      }
      stores.add(span);
    }
  }

  // For launches whose blocks have met. Taken by phase, an access need only follow the last write.
  void among_ordered(const Spans& writes, const Spans& atomics) {
    const auto all = by_phase(writes, atomics);
    LastWrites last;
    for (const auto& each : all) {
      last.visit(each.first->begin, each.first->end, [&](uintptr_t, LastWrites::Writers& writers) {
        each.second ? add_atomic(*each.first, writers) : add_write(*each.first, writers);
      });
      if (!each.second) last.merge(each.first->begin, each.first->end);
    }
    if (found_) return;
    LastWrites lines;
    for (const auto& each : all) {
      const Span& span = *each.first;
      if (!span.actor.is_scalar) continue;
      const uintptr_t end = start_of_line(span.end + kCacheLine - 1);
      lines.visit(start_of_line(span.begin), end,
                  [&](uintptr_t line, LastWrites::Writers& writers) {
                    if (races(writers.write, span)) clash_in_line(*writers.write, span, line);
                    writers.write = &span;
                  });
    }
  }

  // A sweep keeps one rival for each byte, so a peek, which is excused, must not stand for others.
  void against_reads(const Spans& reads, const Spans& writes, Access kind) {
    if (kind != Access::kAtomic || run_.peeks.empty()) return compare_reads(reads, writes, kind);
    for (const bool peeks : {false, true}) {
      const auto is_wanted = [&](const Span& read) {
        const auto pair = run_.peeks.lower_bound({read.actor.line, nullptr});
        return peeks == (pair != run_.peeks.end() && pair->first == read.actor.line);
      };
      compare_reads(those(reads, is_wanted), writes, kind);
    }
  }

  void compare_reads(const Spans& all_reads, const Spans& writes, Access kind) {
    if (found_ || writes.empty()) return;
    const auto is_unwary = [](const Span& span) { return !span.actor.may_have_waited; };
    Spans reads = those(all_reads, is_unwary);
    sort_spans(reads);
    among_pairs(reads, those(writes, is_unwary), [&](const Span& read, const Span& write) {
      if (kind == Access::kAtomic && run_.peeks.count({read.actor.line, write.actor.line})) return;
      report(write, noun_of(kind), read, "read", [&](Finding& finding) {
        finding.summary =
            concat("block ", read.actor.block, " reads what block ", write.actor.block, " writes, ",
                   bytes(std::max(read.begin, write.begin), std::min(read.end, write.end)));
        finding.remedy =
            "blocks run in any order. Write to another array, use two launches, or let the blocks "
            "meet between the two accesses, as in SyncAll";
      });
    });
  }

  void among_scalars_and_copies(const Spans& writes) {
    if (found_) return;
    Spans lines = those(writes, [](const Span& span) { return span.actor.is_scalar; });
    if (lines.empty()) return;
    for (Span& span : lines) {
      span.begin = start_of_line(span.begin);
      span.end = start_of_line(span.end + kCacheLine - 1);
    }
    const auto is_copy = [](const Span& s) {
      return !s.actor.is_scalar && s.actor.thread == kNobody;
    };
    among_pairs(lines, those(writes, is_copy), [&](const Span& store, const Span& copy) {
      const uintptr_t line = start_of_line(std::max(store.begin, copy.begin));
      report(store, "scalar store", copy, "copy", [&](Finding& finding) {
        finding.summary =
            concat("block ", store.actor.block, " stores a scalar and block ", copy.actor.block,
                   " copies into one cache line, ", bytes(line, line + kCacheLine));
        finding.remedy = kLineRemedy;
      });
    });
  }

 private:
  // Calls `meet` for spans that overlap and are not ordered, one from each sorted list.
  template <class Meet>
  void among_pairs(const Spans& ones, const Spans& others, Meet meet) {
    if (!run_.order.has_any()) return sweep(ones, others, meet);
    bool has_overlap = false;
    sweep(ones, others, [&](const Span&, const Span&) { has_overlap = true; });
    if (!has_overlap) return;
    // Taken by phase, a span need only follow each block's latest of the other list.
    const auto all = by_phase(ones, others);
    LastWrites latest[2];
    for (const auto& each : all) {
      const Span& span = *each.first;
      if (run_.order.is_meeting_place(span)) continue;
      latest[!each.second].visit(span.begin, span.end, [&](uintptr_t, LastWrites::Writers& before) {
        for (const Span* rival : before.each_block) {
          if (races(rival, span)) each.second ? meet(*rival, span) : meet(span, *rival);
        }
      });
      latest[each.second].visit(span.begin, span.end,
                                [&](uintptr_t, LastWrites::Writers& own) { own.add(span); });
    }
  }

  bool races(const Span* earlier, const Span& span) const {
    return earlier && !run_.order.orders(*earlier, span);
  }

  void add_write(const Span& span, LastWrites::Writers& writers) {
    if (races(writers.write, span)) clash(writers.write, "write", span, "write");
    for (const Span* atomic : writers.each_block) {
      if (!span.actor.may_be_last && races(atomic, span)) clash(atomic, "atomic", span, "write");
    }
    writers = {&span, {}};
  }

  void add_atomic(const Span& span, LastWrites::Writers& writers) {
    if (races(writers.write, span) && !writers.write->actor.may_be_last) {
      clash(writers.write, "write", span, "atomic");
    }
    writers.add(span);
  }

  void clash_in_line(const Span& first, const Span& second, uintptr_t line) {
    report(first, "write", second, "write", [&](Finding& finding) {
      finding.summary =
          concat("blocks ", first.actor.block, " and ", second.actor.block,
                 " store scalars into one cache line, ", bytes(line, line + kCacheLine));
      finding.remedy = kLineRemedy;
    });
  }

  std::string bytes(uintptr_t begin, uintptr_t end) const {
    return concat(byte_range(begin - area_.begin, end - area_.begin), " of ", area_.describe());
  }

  void clash(const Span* first, const char* first_kind, const Span& second, const char* kind) {
    if (!first || (first->actor.is_filling && second.actor.is_filling)) return;
    if (run_.order.is_meeting_place(*first) || run_.order.is_meeting_place(second)) return;
    report(*first, first_kind, second, kind, [&](Finding& finding) {
      finding.summary =
          concat("blocks ", first->actor.block, " and ", second.actor.block, " both write ",
                 bytes(std::max(first->begin, second.begin), std::min(first->end, second.end)));
      finding.remedy = "blocks run in any order. Give each its own part, or use atomics in all";
    });
  }

  template <class Explain>
  void report(const Span& first, const char* first_kind, const Span& second,
              const char* second_kind, Explain explain) {
    if (first.actor.lock == second.actor.lock && run_.locks.count(first.actor.lock)) return;
    found_ = true;
    const auto [low, high] = std::minmax(first.actor.line, second.actor.line);
    state_.report(Rule::kBlockRace, concat(run_.name, low, high), run_.serial, [&] {
      const Actor a = first.actor_at(std::min(second.begin, first.end - 1)), b = second.actor;
      Finding finding = run_.blame(Rule::kBlockRace, b);
      finding.parties = {concat(first_kind, ": ", run_.describe(a)),
                         concat(second_kind, ": ", run_.describe(b))};
      explain(finding);
      return finding;
    });
  }

  Session& state_;
  const Run& run_;
  const Area& area_;
  bool found_ = false;
};

}  // namespace

void report_block_races(Session& state, const Run& run, Area& area) {
  Spans &writes = area.spans_of(Access::kWrite), &atomics = area.spans_of(Access::kAtomic);
  const Spans& either = writes.empty() ? atomics : writes;
  if (either.empty() || either[0].actor.block == kNobody) return;
  sort_spans(writes);
  sort_spans(atomics);
  BlockRaces races(state, run, area);
  if (run.order.has_any()) {
    if (!writes.empty()) races.among_ordered(writes, atomics);
  } else if (!races.among_writes(writes, atomics)) {
    races.among_cache_lines(writes);
  }
  // One bug gives one finding, so these stop once there is any.
  races.against_reads(area.spans_of(Access::kRead), writes, Access::kWrite);
  races.against_reads(area.spans_of(Access::kRead), atomics, Access::kAtomic);
  races.among_scalars_and_copies(writes);
}

}  // namespace emu::check
