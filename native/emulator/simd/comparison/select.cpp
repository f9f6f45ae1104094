// Select on UB.
#include <algorithm>
#include <cstring>

#include "pyacl/simd/instructions.h"
#include "simd/comparison/sides.h"

namespace pyacl::simd {
namespace {

constexpr size_t kSelectScratchBytes = 8 * 1024;

template <class T>
void blend_lanes(uint8_t* results, const uint8_t* bits, const uint8_t* a, const uint8_t* b) {
  static constexpr T kBits[] = {1, 2, 4, 8, 16, 32, 64, 128};
  for (size_t at = 0; at < kVectorBytes; at += sizeof kBits) {
    T x[8], y[8];
    std::memcpy(x, a + at, sizeof x);
    std::memcpy(y, b + at, sizeof y);
    const T byte = bits[at / sizeof kBits];
    for (int i = 0; i < 8; ++i) x[i] = y[i] ^ ((x[i] ^ y[i]) & -T((byte & kBits[i]) != 0));
    std::memcpy(results + at, x, sizeof x);
  }
}

struct SelectBits {
  const void* start;
  bool is_in_ub;
  bool advances;  // Otherwise every repeat has the same.
};

void select_repeats(void* destination, SelectBits source, const Sides& sides, Extent extent) {
  const char* api = sides.api;
  const size_t size = size_of(sides.type), lanes = kVectorBytes / size;
  const RepeatPlan plan = plan_extent(extent, lanes, api);
  if (!extent.repeats) end_count_form();
  if (plan.times == 0) return;
  notify(&Observer::on_instruction, Op::kSelect, sides.type, plan.elements());
  const StridedOperand dst{destination, size, strides_in(extent, &Repeats::dst)};
  require_aligned(dst.start, api, "destination");
  if (source.is_in_ub) require_aligned(source.start, api, "selMask");
  SideReader a(sides, sides.a, strides_in(extent, &Repeats::a));
  SideReader b(sides, sides.b, strides_in(extent, &Repeats::b));
  for (const SideReader* side : {&a, &b}) {
    check_overlap(api, Op::kSelect, plan, dst, side->operand);
    if (!extent.repeats) side->require_scalar_outside(destination, extent.count * size);
  }
  const auto blend = size == 1   ? blend_lanes<uint8_t>
                     : size == 2 ? blend_lanes<uint16_t>
                     : size == 4 ? blend_lanes<uint32_t>
                                 : blend_lanes<uint64_t>;

  uint8_t bits[kMostLanes / 8] = {}, results[kVectorBytes];
  for (size_t repeat = 0; repeat < plan.times; ++repeat) {
    const EnabledLanes& enabled = plan.lanes_of(repeat);
    const uint8_t* in_ub = nullptr;
    if (source.is_in_ub && (source.advances || repeat == 0)) {
      size_t end = 0;
      enabled.for_each_run(kMostLanes, [&](size_t first, size_t count) { end = first + count; });
      in_ub = use_piece_at(Access::kRead, source.start, repeat * lanes / 8, (end + 7) / 8, api);
      std::memcpy(bits, in_ub, (end + 7) / 8);
    } else if (repeat == 0) {
      std::memcpy(bits, source.start, lanes / 8);
    }
    a.load(repeat, enabled);
    b.load(repeat, enabled);
    blend(results, bits, a.values, b.values);
    store_repeat(dst, results, repeat, enabled, api);
    // An element depends on its bit, and on the side that it came from.
    for (size_t lane = 0; is_observed() && lane < lanes; ++lane) {
      if (!enabled[lane]) continue;
      notify(&Observer::on_computed, dst.at(repeat, lane), size,
             (bit_at(bits, lane) ? a : b).origin(repeat, lane), in_ub ? in_ub + lane / 8 : nullptr,
             1, 1);
    }
  }
}

void require_select_mode(const Sides& sides, SELMODE mode) {
  const bool has_scalar = sides.a.kind != Side::kTensor || sides.b.kind != Side::kTensor;
  if (mode > SELMODE::VSEL_TENSOR_TENSOR_MODE) {
    fault("%s: the mode is %d, which is no SELMODE", sides.api, int(mode));
  }
  if (has_scalar == (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE)) return;
  if (has_scalar) fault("%s with a scalar needs VSEL_TENSOR_SCALAR_MODE", sides.api);
  fault(
      "%s has two tensors, but VSEL_TENSOR_SCALAR_MODE. Use VSEL_TENSOR_TENSOR_MODE, pass a "
      "scalar, or on dav-3510 name a BinaryConfig",
      sides.api);
}

}  // namespace

void select(void* dst, const void* bits, const Sides& sides, SELMODE mode, Extent extent) {
  require_select_mode(sides, mode);
  const bool advances = mode != SELMODE::VSEL_CMPMASK_SPR;
  if (this_block().arch == 2201 && advances) {
    // That chip passes the scalar, or the bits' address, through the end of UB and the register.
    const size_t used = state().layout.bytes, most = this_block().ub_bytes - kSelectScratchBytes;
    if (used > most) {
      fault(
          "%s needs the last 8 KB of UB in this mode, but the TPipe has handed out %zu bytes. "
          "Keep its buffers within %zu",
          sides.api, used, most);
    }
    per_block<CmpMask>().is_set = false;
  } else if (this_block().arch == 2201) {
    require_aligned(bits, sides.api, "selMask");
    set_cmp_mask(sides.api, bits);
  }
  select_repeats(dst, {bits, true, advances}, sides, extent);
}

void select_by_cmp_mask(void* dst, const void* bits, Sides sides, SELMODE mode, Extent extent) {
  const CmpMask& mask = read_cmp_mask(sides.api);
  if (mode == SELMODE::VSEL_CMPMASK_SPR) {
    return select_repeats(dst, {mask.bytes, false, false}, sides, extent);
  }
  if (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE) {
    std::memcpy(&sides.b.scalar, mask.bytes, size_of(sides.type));
  } else {
    // An address in UB has 32 bits on a device, so kernels store no more of it.
    uint32_t address;
    std::memcpy(&address, mask.bytes, sizeof address);
    const uint32_t offset = address - uint32_t(reinterpret_cast<uintptr_t>(this_block().ub));
    if (offset >= this_block().ub_bytes) {
      fault(
          "%s: the compare mask register has %#x, which is no address in UB. Give SetCmpMask a "
          "tensor that holds selMask.GetPhyAddr()",
          sides.api, address);
    }
    bits = this_block().ub + offset;
  }
  select_repeats(dst, {bits, true, true}, sides, extent);
}

}  // namespace pyacl::simd
