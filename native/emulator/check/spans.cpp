#include "check/spans.h"

#include <algorithm>

namespace emu::check {

void sort_spans(Spans& spans) {
  const auto rank = [](const Span& span) {
    const Actor& actor = span.actor;
    return std::make_tuple(actor.block, actor.thread, actor.line ? actor.line->number : 0,
                           span.end);
  };
  std::sort(spans.begin(), spans.end(), [&](const Span& a, const Span& b) {
    return a.begin != b.begin ? a.begin < b.begin : rank(a) < rank(b);
  });
}

void make_disjoint(Spans& spans) {
  sort_spans(spans);
  size_t kept = 0;
  for (Span span : spans) {
    if (kept > 0) {
      Span& last = spans[kept - 1];
      if (span.end <= last.end) continue;
      const bool continues = span.begin <= last.end && !span.thread_bytes && !last.thread_bytes &&
                             span.phase == last.phase && span.actor.lock == last.actor.lock &&
                             span.actor.may_have_waited == last.actor.may_have_waited &&
                             std::tie(span.actor.line, span.actor.block, span.actor.thread) ==
                                 std::tie(last.actor.line, last.actor.block, last.actor.thread);
      if (continues) {
        last.end = span.end;
        continue;
      }
      span.actor = span.actor_at(last.end);
      span.begin = std::max(span.begin, last.end);
    }
    spans[kept++] = span;
  }
  spans.resize(kept);
}

std::optional<Overlap> find_overlap(const Spans& first, const Spans& second) {
  std::optional<Overlap> found;
  for (auto a = first.begin(), b = second.begin(); a != first.end() && b != second.end();) {
    const uintptr_t begin = std::max(a->begin, b->begin), end = std::min(a->end, b->end);
    if (begin < end) {
      if (!found) found = {begin, begin, 0, a->actor_at(begin), b->actor_at(begin)};
      if (found->end == begin) found->end = end;
      found->bytes += end - begin;
    }
    ++(a->end < b->end ? a : b);
  }
  return found;
}

const char* noun_of(Access kind) {
  return kind == Access::kRead ? "read" : kind == Access::kWrite ? "write" : "atomic";
}

const char* verb_of(Access kind) {
  static constexpr const char* kVerbs[] = {"reads", "writes", "updates", "refers to"};
  return kVerbs[static_cast<int>(kind)];
}

}  // namespace emu::check
