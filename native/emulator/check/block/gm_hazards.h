// Hazards through GM on one vector core: between its pipes, and with its scalar cache.
#pragma once

#include <map>

#include "check/block/pipes.h"

namespace emu::check {

class GmHazards {
 public:
  GmHazards(Footprint& footprint, Pipes& pipes) : footprint_(footprint), pipes_(pipes) {}

  void enter_block();
  // `source` is what a copy out takes from UB, or null.
  void copy(const UbAccess& access, const void* address, size_t bytes, const void* source);
  void scalar(const UbAccess& access, const void* address, size_t bytes);
  // One of a vector function.
  void thread(const UbAccess& access, const void* address, size_t bytes);
  // For the cache line of an address, or for all if it is null.
  void flush(const void* address);
  // Another block has answered, and may have waited for any of the copies so far.
  void forget_copies();

 private:
  struct Copy {
    uintptr_t end;
    uint32_t number;
    UbAccess access;
  };

  // The masks have a bit for each byte.
  struct CachedLine {
    uint64_t stored = 0;
    uint64_t overwritten = 0;
    Actor storer;
    Actor overwriter;
  };

  // Spans all that threads have read, or written, between two events of pipe V.
  struct ThreadUse {
    uintptr_t begin, end;
    uint32_t number;
    Access kind;
  };

  void check_copies(Pipe pipe, const UbAccess& access, uintptr_t begin, uintptr_t end,
                    const void* source = nullptr);
  void check_threads(const UbAccess& access, uintptr_t begin, uintptr_t end);
  void report_pipes(const UbAccess& earlier, const UbAccess& later, uintptr_t begin, uintptr_t end);
  void remember(const UbAccess& access, uintptr_t begin, uintptr_t end);
  void check_cache(const UbAccess& access, uintptr_t begin, uintptr_t end);
  void report_cache(const char* what, uintptr_t line, const char* first_deed, const Actor& first,
                    const char* second_deed, const Actor& second);

  Footprint& footprint_;
  Pipes& pipes_;
  std::map<uintptr_t, Copy> copies_[2];  // In, and out. Those of one pipe do not overlap.
  std::vector<ThreadUse> thread_uses_;
  std::map<uintptr_t, CachedLine> cache_;
};

}  // namespace emu::check
