// Runs of accessed bytes, with who accessed them.
#pragma once

#include <optional>
#include <vector>

#include "check/report/findings.h"

namespace emu::check {

using pyacl::Access;

constexpr uintptr_t kCacheLine = 64;
constexpr uintptr_t start_of_line(uintptr_t address) { return address - address % kCacheLine; }

// Where in a task an access is made.
struct Actor {
  const Line* line = nullptr;
  int32_t block = kNobody;
  int32_t thread = kNobody;
  bool is_scalar = false;  // It goes through the scalar cache of a vector core.
  // Its block has looked at a counter, and may know that the others are done.
  bool may_be_last = false;
  bool is_filling = false;  // Blocks may all fill the same bytes with one value.
  // It may be polling, or its block may have waited for another in a way that cannot be followed.
  bool may_have_waited = false;
  uint32_t lock = 0;  // See locks.h.
};

// One thread's bytes, or those of neighbouring threads with an item each.
struct Span {
  Actor actor_at(uintptr_t address) const {
    Actor there = actor;
    if (thread_bytes && address > begin) there.thread += (address - begin) / thread_bytes;
    return there;
  }

  uintptr_t begin;
  uintptr_t end;
  Actor actor;
  uint32_t thread_bytes = 0;  // 0 for one thread.
  uint32_t phase = 0;         // See order.h.
};

using Spans = std::vector<Span>;

// By address, and then by what does not depend on timing.
void sort_spans(Spans& spans);
// Sorts, and leaves each byte to the first span that has it.
void make_disjoint(Spans& spans);

struct Overlap {
  uintptr_t begin;
  uintptr_t end;  // Of the first run of common bytes.
  size_t bytes;   // In all.
  Actor first;
  Actor second;
};

// Both must be disjoint.
std::optional<Overlap> find_overlap(const Spans& first, const Spans& second);

// "read", "write" or "atomic"
const char* noun_of(Access kind);
// "reads", "writes" and so on
const char* verb_of(Access kind);

}  // namespace emu::check
