// Comparisons on UB, and the compare mask register.
#include <algorithm>
#include <cstring>

#include "pyacl/simd/instructions.h"
#include "simd/comparison/sides.h"

namespace pyacl::simd {
namespace {

void require_compare_mode(const Sides& sides, Op op, CMPMODE mode) {
  if (mode > CMPMODE::NE) fault("%s: the mode is %d, which is no CMPMODE", sides.api, int(mode));
  const bool only_equal = this_block().arch == 2201 ? sides.type == kInt32
                                                    : sides.type == kDouble && op == Op::kCompares;
  if (only_equal && mode != CMPMODE::EQ) {
    fault("%s compares %s only for equality on dav-%d. Cast to float for the other modes",
          sides.api, name_of(sides.type), this_block().arch);
  }
}

// Lanes that are not enabled give 0.
EnabledLanes compare_repeat(Type type, CMPMODE mode, SideReader& a, SideReader& b, size_t repeat,
                            const EnabledLanes& enabled) {
  a.load(repeat, enabled);
  b.load(repeat, enabled);
  const uint32_t lanes = kVectorBytes / size_of(type);
  uint8_t results[kMostLanes];
  compare_lanes(type, mode, results, a.values, b.values, lanes);
  EnabledLanes bits{};
  for (uint32_t lane = 0; lane < lanes; lane += 8) {
    uint64_t eight;
    std::memcpy(&eight, results + lane, 8);
    // The product has the lowest bit of each byte in its top byte.
    bits.words[lane / 64] |=
        (eight * 0x0102040810204080 >> 56 << lane % 64) & enabled.words[lane / 64];
  }
  return bits;
}

RepeatPlan plan_comparison(const Sides& sides, Extent extent, size_t lanes) {
  // The manual asks for whole repeats on both chips, but the vendor's own operators rely on the
  // mask that dav-3510 gives the last one.
  if (!extent.repeats && extent.count % lanes && this_block().arch == 2201) {
    fault(
        "%s: the count is %u, but the elements must fill whole repeats of 256 bytes. Round it up "
        "to a multiple of %zu",
        sides.api, extent.count, lanes);
  }
  if (!extent.repeats || this_block().arch != 2201) return plan_extent(extent, lanes, sides.api);
  // That chip ignores the mask here.
  return {extent.repeats->times, EnabledLanes::first(lanes), EnabledLanes::first(lanes)};
}

void* use_cmp_mask_operand(Access kind, const void* address, const char* api) {
  if (!address) fault_on_operand(address, api, "operand");
  uint8_t* bytes = use_piece_at(kind, address, 0, sizeof(CmpMask::bytes), api);
  if (ub_offset(address) % sizeof(CmpMask::bytes)) {
    fault("%s: the operand starts at UB offset %td, but must be aligned to 16 bytes", api,
          ub_offset(address));
  }
  return bytes;
}

}  // namespace

void compare(void* dst, const Sides& sides, CMPMODE mode, Extent extent) {
  const bool has_scalar = sides.a.kind != Side::kTensor || sides.b.kind != Side::kTensor;
  const Op op = has_scalar ? Op::kCompares : Op::kCompare;
  require_compare_mode(sides, op, mode);
  const size_t size = size_of(sides.type), lanes = kVectorBytes / size, bytes = lanes / 8;
  const RepeatPlan plan = plan_comparison(sides, extent, lanes);
  if (plan.times == 0) return;
  notify(&Observer::on_instruction, op, sides.type, plan.elements());
  require_aligned(dst, sides.api, "destination");
  SideReader a(sides, sides.a, strides_in(extent, &Repeats::a));
  SideReader b(sides, sides.b, strides_in(extent, &Repeats::b));
  for (const SideReader* side : {&a, &b}) side->require_scalar_outside(dst, plan.times * bytes);
  for (const Side& side : {sides.a, sides.b}) {
    if (side.kind != Side::kTensor || extent.repeats) continue;
    require_same_or_disjoint(dst, plan.times * bytes, side.start, extent.count * size, sides.api);
  }

  for (size_t repeat = 0; repeat < plan.times; ++repeat) {
    const EnabledLanes& enabled = plan.lanes_of(repeat);
    const EnabledLanes bits = compare_repeat(sides.type, mode, a, b, repeat, enabled);
    uint8_t* results = use_piece_at(Access::kWrite, dst, repeat * bytes, bytes, sides.api);
    std::memcpy(results, bits.words, bytes);
    // Observers follow bytes, not bits. Counts are rounded up, so the last lanes of a byte are
    // often padding, and it goes by the first.
    for (size_t at = 0; is_observed() && at < bytes; ++at) {
      const size_t lane = enabled.find(8 * at, true);
      const bool has_lane = lane < 8 * at + 8;
      notify(&Observer::on_computed, results + at, 1, has_lane ? a.origin(repeat, lane) : nullptr,
             has_lane ? b.origin(repeat, lane) : nullptr, size, 1);
    }
  }
}

void compare_to_cmp_mask(const Sides& sides, CMPMODE mode, const Repeats& repeats) {
  require_compare_mode(sides, Op::kCompare, mode);
  const RepeatPlan plan =
      plan_repeats(repeats.mask, 1, kVectorBytes / size_of(sides.type), sides.api);
  const EnabledLanes& enabled = plan.lanes_of(0);
  notify(&Observer::on_instruction, Op::kCompare, sides.type, enabled.count());
  SideReader a(sides, sides.a, repeats.a), b(sides, sides.b, repeats.b);
  const EnabledLanes bits = compare_repeat(sides.type, mode, a, b, 0, enabled);

  CmpMask& mask = per_block<CmpMask>();
  uint64_t words[2] = {};
  // On dav-2201 the lanes that are not enabled keep their bits.
  if (this_block().arch == 2201) std::memcpy(words, mask.bytes, sizeof words);
  for (int i = 0; i < 2; ++i) words[i] = (words[i] & ~enabled.words[i]) | bits.words[i];
  std::memcpy(mask.bytes, words, sizeof words);
  mask.is_set = true;
}

const CmpMask& read_cmp_mask(const char* api) {
  const CmpMask& mask = per_block<CmpMask>();
  if (!mask.is_set) {
    fault(
        "%s reads the compare mask register, but nothing has set it, or a Select has used it "
        "since. First set it, or compare without a destination",
        api);
  }
  return mask;
}

void get_cmp_mask(const char* api, void* dst) {
  const CmpMask& mask = read_cmp_mask(api);
  std::memcpy(use_cmp_mask_operand(Access::kWrite, dst, api), mask.bytes, sizeof mask.bytes);
  notify(&Observer::on_filled, dst, sizeof mask.bytes, true);
}

void set_cmp_mask(const char* api, const void* src) {
  CmpMask& mask = per_block<CmpMask>();
  std::memcpy(mask.bytes, use_cmp_mask_operand(Access::kRead, src, api), sizeof mask.bytes);
  mask.is_set = true;
}

}  // namespace pyacl::simd
