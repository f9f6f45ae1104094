// For the instructions that take a mask, repeats and strides: which lanes take part, and where
// they lie in UB.
#pragma once

#include "pyacl/simd/runtime/mask.h"
#include "simd/state.h"

namespace pyacl::simd {

// The lanes of one repeat that take part, with a bit for each lane.
struct EnabledLanes {
  static EnabledLanes first(size_t count);

  bool operator[](size_t lane) const { return words[lane / 64] >> lane % 64 & 1; }
  size_t count() const;
  // The first lane from `lane` on that is enabled, or that is not. kVectorBytes if there is none.
  size_t find(size_t lane, bool enabled) const;

  // Calls visit(first, count) for each run of enabled lanes, cut at multiples of `group`, a power
  // of 2.
  template <class Visit>
  void for_each_run(size_t group, Visit visit) const {
    for (size_t lane = find(0, true); lane < kVectorBytes; lane = find(lane, true)) {
      for (const size_t end = find(lane, false); lane < end;) {
        const size_t cut = (lane | (group - 1)) + 1, count = (cut < end ? cut : end) - lane;
        visit(lane, count);
        lane += count;
      }
    }
  }

  uint64_t words[kVectorBytes / 64];
};

// What a mask and a number of repeats amount to in the current mode.
struct RepeatPlan {
  const EnabledLanes& lanes_of(size_t repeat) const { return repeat + 1 < times ? lanes : last; }
  size_t elements() const { return times ? (times - 1) * lanes.count() + last.count() : 0; }

  size_t times;        // 0 if there is nothing to do. May exceed 255 in counter mode.
  EnabledLanes lanes;  // Of all repeats but the last, which differs only in counter mode.
  EnabledLanes last;
};

// `lanes` is the number in a repeat: kVectorBytes over the size of the widest operand's elements.
// Leaves the mask in the mask register where the device does.
RepeatPlan plan_repeats(const LaneMask& mask, size_t times, size_t lanes, const char* api);
// The repeats that cover the first `count` elements.
RepeatPlan plan_counted(uint64_t count, size_t lanes, const char* api);

// Every form that takes a count calls this. On dav-2201 those work in counter mode, and leave
// normal mode with a full mask behind.
inline void end_count_form() {
  if (this_block().arch == 2201) reset_vector_mask();
}

// An operand in UB. One with narrower elements than the others uses fewer than 8 blocks a repeat.
struct StridedOperand {
  // Null for an operand that is not there.
  uint8_t* at(size_t repeat, size_t lane) const {
    if (!start) return nullptr;
    const size_t byte = lane * size;
    const size_t block = repeat * strides.repeat + byte / kBlockBytes * strides.block;
    return static_cast<uint8_t*>(const_cast<void*>(start)) + block * kBlockBytes +
           byte % kBlockBytes;
  }
  // How many lanes lie side by side.
  size_t group() const { return !start || strides.block == 1 ? kVectorBytes : kBlockBytes / size; }

  const void* start;
  size_t size;  // Of an element.
  Strides strides;
};

// Announces a piece of the operand that begins at `start`, on the vector pipe.
inline void use_piece(Access kind, const void* start, const void* piece, size_t bytes,
                      const char* api) {
  access(Space::kUb, kind, Pipe::kVector, piece, bytes, api);
  notify(&Observer::on_operand_piece, kind, api, start, piece, bytes);
}

// These two announce their accesses, on the vector pipe, and touch only the enabled lanes. `values`
// has the lanes side by side. The caller has checked `start` with require_aligned.
void load_repeat(void* values, const StridedOperand& src, size_t repeat, const EnabledLanes& lanes,
                 const char* api);
void store_repeat(const StridedOperand& dst, const void* values, size_t repeat,
                  const EnabledLanes& lanes, const char* api);

// After store_repeat: tells observers that each lane came from the same lane of `a` and of `b`,
// which have elements of one size. Pass {} for a source that is not there.
void notify_computed(const StridedOperand& dst, const StridedOperand& a, const StridedOperand& b,
                     size_t repeat, const EnabledLanes& lanes);

}  // namespace pyacl::simd
