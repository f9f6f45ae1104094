#include "simd/repeats.h"

#include <algorithm>
#include <cstring>

namespace pyacl::simd {
namespace {

void require_no_negative_mask(int64_t lanes, const char* api) {
  if (lanes < 0) fault("%s: the mask is %ld, but must not be negative", api, lanes);
}

// The vendor's examples enable all lanes with the number that a repeat has of a narrower type.
void require_mask_of_one_repeat(uint64_t mask, size_t lanes, const char* api) {
  if (mask <= lanes || mask == 64 || mask == 128 || mask == 256) return;
  fault(
      "%s: the mask is %lu, but a repeat has %zu lanes. Use more repeats, or the form that takes a "
      "count",
      api, mask, lanes);
}

}  // namespace

VectorMask& vector_mask() { return per_block<VectorMask>(); }

void reset_vector_mask() { vector_mask() = {}; }

void set_vector_mask(uint64_t high, uint64_t low) {
  VectorMask& mask = vector_mask();
  mask = {low, high, mask.is_counter};
}

void set_vector_mask(int64_t lanes, const char* api) {
  require_no_negative_mask(lanes, api);
  const EnabledLanes enabled = EnabledLanes::first(lanes);
  set_vector_mask(enabled.words[1], enabled.words[0]);
}

EnabledLanes EnabledLanes::first(size_t count) {
  EnabledLanes enabled;
  for (uint64_t& word : enabled.words) {
    word = count < 64 ? (1ull << count) - 1 : ~0ull;
    count -= std::min<size_t>(count, 64);
  }
  return enabled;
}

size_t EnabledLanes::count() const {
  size_t sum = 0;
  for (uint64_t word : words) sum += word ? __builtin_popcountll(word) : 0;
  return sum;
}

size_t EnabledLanes::find(size_t lane, bool enabled) const {
  for (; lane < kVectorBytes; lane = (lane / 64 + 1) * 64) {
    const uint64_t rest = (enabled ? words[lane / 64] : ~words[lane / 64]) >> lane % 64;
    if (rest) return lane + __builtin_ctzll(rest);
  }
  return kVectorBytes;
}

RepeatPlan plan_counted(uint64_t count, size_t lanes, const char* api) {
  if (count > UINT32_MAX) {
    fault(
        "%s: in counter mode the mask is a number of elements, but it is %#lx. Call "
        "SetVectorMask<T, MaskMode::COUNTER>(count), or SetMaskNorm to leave that mode",
        api, count);
  }
  if (count == 0) return {};
  const size_t times = (count + lanes - 1) / lanes;
  return {times, EnabledLanes::first(lanes), EnabledLanes::first(count - (times - 1) * lanes)};
}

RepeatPlan plan_repeats(const LaneMask& mask, size_t times, size_t lanes, const char* api) {
  VectorMask& current = vector_mask();
  // dav-3510 has the mask register only for old code, and passes most masks by it.
  const bool is_2201 = this_block().arch == 2201;
  EnabledLanes given{};
  if (mask.is_placeholder) {
    if (current.is_counter) return plan_counted(current.low, lanes, api);
    if (lanes > 128) fault("%s: the mask register is too short for 8-bit lanes: pass a mask", api);
    given = {{current.low, current.high}};
  } else if (mask.bits) {
    std::copy_n(mask.bits, current.is_counter ? 1 : (lanes + 63) / 64, given.words);
    if (is_2201 || !current.is_counter) set_vector_mask(given.words[1], given.words[0]);
    if (current.is_counter) return plan_counted(given.words[0], lanes, api);
  } else {
    require_no_negative_mask(mask.lanes, api);
    if (current.is_counter && is_2201 && mask.lanes > 1) {
      fault(
          "%s: in counter mode, dav-2201 would take the mask %lu for a count of 2^%lu - 1. Call "
          "SetMaskNorm first, or pass the count as the array {count, 0}",
          api, mask.lanes, mask.lanes);
    }
    if (!current.is_counter && times) require_mask_of_one_repeat(mask.lanes, lanes, api);
    given = EnabledLanes::first(mask.lanes);
    if (is_2201) set_vector_mask(given.words[1], given.words[0]);
    if (current.is_counter) return plan_counted(mask.lanes, lanes, api);
  }
  const EnabledLanes all = EnabledLanes::first(lanes);
  uint64_t any = 0;
  for (size_t word = 0; word < std::size(all.words); ++word) {
    any |= given.words[word] &= all.words[word];
  }
  notify(&Observer::on_repeats, any ? times : 0);
  return {any ? times : 0, given, given};
}

void load_repeat(void* values, const StridedOperand& src, size_t repeat, const EnabledLanes& lanes,
                 const char* api) {
  lanes.for_each_run(src.group(), [&](size_t first, size_t count) {
    const uint8_t* from = src.at(repeat, first);
    const size_t bytes = count * src.size;
    use_piece(Access::kRead, src.start, from, bytes, api);
    std::memcpy(static_cast<uint8_t*>(values) + first * src.size, from, bytes);
  });
}

void store_repeat(const StridedOperand& dst, const void* values, size_t repeat,
                  const EnabledLanes& lanes, const char* api) {
  lanes.for_each_run(dst.group(), [&](size_t first, size_t count) {
    uint8_t* to = dst.at(repeat, first);
    const size_t bytes = count * dst.size;
    use_piece(Access::kWrite, dst.start, to, bytes, api);
    std::memcpy(to, static_cast<const uint8_t*>(values) + first * dst.size, bytes);
  });
}

void notify_computed(const StridedOperand& dst, const StridedOperand& a, const StridedOperand& b,
                     size_t repeat, const EnabledLanes& lanes) {
  if (!is_observed()) return;
  const size_t group = std::min({dst.group(), a.group(), b.group()});
  lanes.for_each_run(group, [&](size_t first, size_t count) {
    notify(&Observer::on_computed, dst.at(repeat, first), dst.size, a.at(repeat, first),
           b.at(repeat, first), a.start ? a.size : b.size, count);
  });
}

}  // namespace pyacl::simd
