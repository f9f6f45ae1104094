// Conversions in SIMT code, which are those of the vector unit but for their rules of saturation.
#include <cmath>

#include "pyacl/simd/runtime/control.h"
#include "pyacl/simd/runtime/conversion.h"
#include "pyacl/simt/runtime.h"

namespace pyacl::simt {
namespace {

using namespace simd;

bool is_set(ControlBit bit) { return control_bits(bit, bit); }

Saturation saturation_of(Type to, Type from, bool is_asked) {
  if (to & kIntegers) return Saturation::kOn;
  if (to == kFloat || !running_block) return Saturation::kOff;
  const bool narrows = to != from && from != kHiFloat8 && !(from == kHalf && to == kBFloat16);
  const bool is_on =
      narrows && !is_set(kOverridesCastTraits) ? is_asked : !is_set(kKeepsInfinities);
  if (!is_on) return Saturation::kOff;
  return to & (kE4M3 | kE5M2) && is_set(kKeepsFloat8NaN) ? Saturation::kOnExceptNaN
                                                         : Saturation::kOn;
}

}  // namespace

void rounded(Type to, void* dst, Type from, const void* src, RoundMode mode,
             bool asks_to_saturate) {
  const Saturation saturation = saturation_of(to, from, asks_to_saturate);
  if (to == from) {
    round_to_whole(to, mode, dst, src, 1);
    src = dst;
  } else if (to == kHalf && saturation == Saturation::kOff) {
    // What needs a higher exponent is infinite, even if the mode rounds towards zero.
    float value;
    simd::convert({kFloat, from, RoundMode::CAST_RINT, saturation}, &value, src, 1);
    if (std::fabs(value) >= 0x1p16f) mode = RoundMode::CAST_RINT;
  }
  simd::convert({to, from, mode, saturation}, dst, src, 1);
}

}  // namespace pyacl::simt
