// Cast and Truncate on registers.
#include <algorithm>

#include "pyacl/simd/instructions.h"
#include "simd/conversion/control.h"
#include "simd/registers/lanes.h"

namespace pyacl::simd {
namespace {

// Where a register has the element of each lane, or the pair of 4-bit elements.
struct CastLanes {
  uint32_t at(uint32_t lane) const { return first + lane * step; }

  uint32_t first, step;
  uint32_t bytes;  // In each register.
};

// With a constant size, the copy is no call.
void copy_lane(uint8_t* to, const uint8_t* from, uint32_t bytes) {
  if (bytes == 1) return void(*to = *from);
  if (bytes == 2) return void(std::memcpy(to, from, 2));
  bytes == 4 ? std::memcpy(to, from, 4) : std::memcpy(to, from, 8);
}

}  // namespace

void cast_register(RegisterOperand dst, RegisterOperand src, const MaskBits& mask,
                   RegisterCast how) {
  const uint32_t values = (dst.type | src.type) & k4Bit ? 2 : 1;
  const uint32_t to_bytes = values * bits_of(dst.type) / 8 / dst.registers;
  const uint32_t from_bytes = values * bits_of(src.type) / 8 / src.registers;
  const uint32_t step = std::max(to_bytes, from_bytes), lanes = kVectorBytes / step;
  const CastLanes to{to_bytes < step ? how.part * to_bytes : 0, step, to_bytes};
  const CastLanes from{from_bytes < step ? how.part * from_bytes : 0, step, from_bytes};

  alignas(8) uint8_t sources[kMostRegisterBytes], results[kMostRegisterBytes];
  uint32_t enabled = 0;
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    enabled += mask[from.at(lane)];
    for (uint32_t k = 0; k < src.registers; ++k) {
      copy_lane(sources + (lane * src.registers + k) * from.bytes,
                register_of(src, k) + from.at(lane), from.bytes);
    }
  }
  notify(&Observer::on_instruction, Op::kCast, src.type, enabled * values);
  convert({dst.type, src.type, how.mode, cast_saturation(src.type, dst.type, how.saturates)},
          results, sources, lanes * values);

  RegisterResult result;
  for (uint32_t k = 0; k < dst.registers; ++k) {
    const uint32_t start = k * kVectorBytes;
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      if (!mask[from.at(lane)]) continue;
      copy_lane(result.bytes + start + to.at(lane), results + (lane * dst.registers + k) * to.bytes,
                to.bytes);
      for (uint32_t part = 0; is_observed() && part < src.registers; ++part) {
        result.depends(start + to.at(lane), to.bytes, register_of(src, part), from.at(lane),
                       from.bytes);
      }
    }
    for (uint32_t at = 0; how.merges && at < kVectorBytes; at += to.bytes) {
      if (!mask[at]) result.copy(start + at, register_of(dst, k), at, to.bytes);
    }
  }
  result.write(dst);
}

void round_register(RegisterOperand dst, RegisterOperand src, const MaskBits& mask,
                    RoundMode mode) {
  announce(Op::kTruncate, src, mask);
  alignas(8) uint8_t results[kVectorBytes];
  truncate_values(src.type, mode, results, src.lanes, src.count());
  write_lanes(dst, results, mask, false, {src});
}

}  // namespace pyacl::simd
