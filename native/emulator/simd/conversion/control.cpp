#include "simd/conversion/control.h"

#include <algorithm>

#include "pyacl/simd/runtime/control.h"
#include "simd/copies/transfer.h"
#include "simd/state.h"

namespace pyacl::simd {
namespace {

constexpr int kCounterModeBit = 56;
// It changes how the Cube unit reads fp8, so it has no effect on a vector core.
constexpr int kCubeFloat8Bit = 45;

// Bits 6 to 8 have the type of atomic copies, and bits 9 and 10 their operation.
constexpr int kAtomicTypeBit = 6, kAtomicOpBit = 9;
constexpr uint64_t kAtomicBits = 0x1f << kAtomicTypeBit;
constexpr Type kAtomicTypes[] = {kOther, kFloat, kHalf, kInt16, kInt32, kInt8, kBFloat16};
constexpr Op kAtomicOps[] = {Op::kCopyAtomicAdd, Op::kCopyAtomicMax, Op::kCopyAtomicMin};

uint64_t atomic_bits() {
  const auto number_in = [](const auto& list, auto value) {
    return uint64_t(std::find(std::begin(list), std::end(list), value) - list);
  };
  const CopyModes& modes = per_block<CopyModes>();
  return number_in(kAtomicTypes, modes.atomic_type) << kAtomicTypeBit |
         number_in(kAtomicOps, modes.atomic_op) << kAtomicOpBit;
}

void set_atomic_bits(const char* api, uint64_t bits) {
  const size_t type = bits >> kAtomicTypeBit & 7, op = bits >> kAtomicOpBit & 3;
  if (type >= std::size(kAtomicTypes) || op >= std::size(kAtomicOps)) {
    fault("%s: the atomic type is %zu and the operation %zu, but they must be below 7 and 3", api,
          type, op);
  }
  set_atomic_type(kAtomicTypes[type]);
  set_atomic_operation(kAtomicOps[op]);
}

// Without the bits that other parts of the library keep.
struct Control {
  bool operator[](ControlBit bit) const { return bits >> bit & 1; }

  uint64_t bits = (this_block().arch == 2201 ? 0 : kResetControl) | 1ull << kKeepsInfinities;
};

uint64_t modelled_control_bits() {
  constexpr uint64_t kOnBoth = 1ull << kKeepsInfinities | 1ull << kSaturatesArithmetic |
                               1ull << kCounterModeBit | 1ull << kWrapsCasts;
  if (this_block().arch == 2201) return kOnBoth;
  return kOnBoth | kAtomicBits | 1ull << kCubeFloat8Bit | 1ull << kKeepsFloat8NaN |
         1ull << kOverridesCastTraits;
}

uint64_t field_of(int first, int last) { return ~0ull >> (63 - last + first) << first; }

bool follows_control(const Control& control) {
  return this_block().arch == 2201 || control[kOverridesCastTraits];
}

}  // namespace

uint64_t control_bits(int first, int last) {
  const uint64_t all = atomic_bits() | per_block<Control>().bits |
                       uint64_t{vector_mask().is_counter} << kCounterModeBit;
  return (all & field_of(first, last)) >> first;
}

void set_control_bits(const char* api, int first, int last, uint64_t value) {
  const uint64_t field = field_of(first, last);
  if (value > field >> first) {
    fault("%s: the value %ld does not fit in bits %d to %d", api, int64_t(value), first, last);
  }
  const uint64_t before = control_bits(0, 63), after = (before & ~field) | value << first;
  if (const uint64_t unknown = (before ^ after) & ~modelled_control_bits()) {
    fault(
        "%s changes bit %d of CTRL, which the emulator does not model on dav-%d. Read the "
        "register first, and change only the bits that you need",
        api, __builtin_ctzll(unknown), this_block().arch);
  }
  vector_mask().is_counter = after >> kCounterModeBit & 1;
  set_atomic_bits(api, after);
  per_block<Control>().bits = after & ~(kAtomicBits | 1ull << kCounterModeBit);
}

bool arithmetic_saturates(Type type) {
  const Control& control = per_block<Control>();
  if (type & kIntegers) return control[kSaturatesArithmetic];
  const int types = this_block().arch == 2201 ? kHalf | kBFloat16 : kHalf;
  return !control[kKeepsInfinities] && type & types && follows_control(control);
}

Saturation cast_saturation(Type from, Type to, bool as_asked) {
  if (to & (kFloat | kDouble | kComplex64)) return Saturation::kOff;
  const Control& control = per_block<Control>();
  if (to & (kIntegers | kInt4 | kInt4Pair)) {
    const bool widens = from & kIntegers && bits_of(to) > bits_of(from);
    const bool saturates = follows_control(control) ? !control[kWrapsCasts] : as_asked;
    return saturates || widens ? Saturation::kOn : Saturation::kOff;
  }
  if (follows_control(control) ? control[kKeepsInfinities] : !as_asked) return Saturation::kOff;
  return to & (kE4M3 | kE5M2) && control[kKeepsFloat8NaN] ? Saturation::kOnExceptNaN
                                                          : Saturation::kOn;
}

void truncate_values(Type type, RoundMode mode, void* dst, const void* src, size_t count) {
  round_to_whole(type, mode, dst, src, count);
  const Saturation saturation = cast_saturation(type, type, false);
  if (saturation != Saturation::kOff)
    convert({type, type, RoundMode::CAST_NONE, saturation}, dst, dst, count);
}

}  // namespace pyacl::simd
